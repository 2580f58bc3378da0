import { devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a power opens to a call that the chain accepts from its holder alone", async ({ page, report, request }) => {
  await report.open("blacklist");
  await expect(report.powers.getByRole("heading", { level: 3 })).toHaveText(["Freeze a holder"]);

  const proof = await report.openProof(report.power("Freeze a holder"));
  await expect(report.fact(proof, "Held by")).toContainText("One wallet");
  await expect(report.fact(proof, "Effect")).toContainText("sale");
  await expect(report.fact(proof, "Contract")).toHaveText(new RegExp(token("blacklist"), "i"));

  await report.fact(proof, "Calldata").getByRole("button", { name: "Copy calldata" }).click();
  await expect(proof.getByText("Copied")).toBeVisible();
  const data = await page.evaluate(() => navigator.clipboard.readText());
  await expect(report.fact(proof, "Calldata").getByRole("code")).toHaveText(data);

  const call = async (from: string) => {
    const params = [{ from, to: token("blacklist"), data }, "latest"];
    const reply = await request.post(devnet.anvilUrl, { data: { jsonrpc: "2.0", id: 1, method: "eth_call", params } });
    return (await reply.json()) as unknown;
  };
  expect(await call(await report.fact(proof, "Caller").innerText())).toHaveProperty("result");
  expect(await call(`0x${"12".repeat(20)}`)).toHaveProperty("error");
});

test("the steps tell the story, and each opens to its transaction", async ({ report }) => {
  await report.open("blacklist");
  const proof = await report.openProof(report.powers);

  await proof.getByText("Setting the scene").click();
  await expect(proof.locator("summary")).toContainText([
    /Account \d buys with WETH on Uniswap V2/,
    /The controller calls function 0x\w{8} of GOOSE/,
    /Account \d sells GOOSE on Uniswap V2.* Fails/,
  ]);
  const sale = proof.getByRole("listitem").filter({ hasText: "Fails" });
  await expect(report.fact(sale, "Gas limit")).toBeHidden();
  await sale.locator("summary").click();
  await expect(report.fact(sale, "Gas limit")).toBeVisible();

  await report.powers.getByRole("button", { expanded: true }).press("Enter");
  await expect(proof).toHaveCount(0);
});

test("a trap is proved by the sale that fails", async ({ report }) => {
  await report.open("honeypot");
  const proof = await report.openProof(report.card("The trap"));

  await expect(proof.locator("summary").last()).toHaveText(/sells MARMOT on Uniswap V2.* Fails/);
  await expect(report.fact(proof, "Held by")).toHaveCount(0);
});

test("a multisig shows its threshold, and the contract that it acts through", async ({ report, network }) => {
  const relay = `0x${"34".repeat(20)}`;
  const multisig = `"kind":"multisig","threshold":2,"signers":3,"via":["${relay}"]`;
  await network.rewriteReports('"kind":"wallet","via":[]', multisig);
  await report.open("blacklist");
  const proof = await report.openProof(report.powers);

  await expect(report.fact(proof, "Held by")).toContainText("2 of its 3 signers");
  await expect(report.fact(proof, "Through")).toHaveText(relay);
});

test("the holders of one power share a row, each with its own proof", async ({ report }) => {
  await report.open("usdc");
  const pause = report.power("Stop everyone selling");

  await expect(pause).toHaveCount(1);
  await expect(pause.getByRole("button", { name: /^Proof/ })).toHaveCount(2);
  await report.openProof(pause);
  await expect(pause.getByRole("button", { expanded: true })).toHaveCount(1);
});
