import { anvil, attest, balanceOf, buy, ETHER, newAccount } from "../support/chain";
import { devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";
import { isEndpoint } from "./pages/network";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a fair swap passes, with what moved to the unit", async ({ page, transaction }) => {
  const { trader, hash } = await buy("usdc");
  await transaction.open(hash);

  await expect(transaction.verdict).toHaveText("Pass");
  await expect(page).toHaveTitle(/^Pass: 0x/);
  await expect(transaction.fact("Paid")).toHaveText("0.1 ETH");
  await expect(transaction.fact("Trader")).toHaveText(trader, { ignoreCase: true });
  const received = await balanceOf(trader, token("usdc"));
  await expect(transaction.fact("Token received")).toContainText(`${received.toLocaleString("en-US")} base units`);
  await expect(transaction.fact("Rate")).toHaveText(/^1 ETH = [\d,.]+ USDC, .*Chainlink$/);
  await expect(transaction.fact("Against Chainlink")).toHaveText(/^0\.\d+% worse/);
  await expect(transaction.fact("Chainlink")).toContainText("ETH was $3,000");
  await expect(transaction.fact("Witnesses")).toContainText(/^\d witnesses/);
  await expect(transaction.fills.getByRole("listitem")).toContainText([/Uniswap V2 pool.*Known factory/]);
  await expect(transaction.fact("Sandwich scan")).toHaveText(/^blocks \d+ to \d+$/);
  await expect(transaction.fact("Execution")).toContainText("ETH ($");
});

test("a tax is explained, and a rate with no feed is not checked", async ({ transaction }) => {
  await transaction.open((await buy("tax5")).hash);

  await expect(transaction.fills.getByRole("listitem").filter({ hasText: "Explained" })).toContainText("(5%)");
  await expect(transaction.card("Not checked")).toContainText("Chainlink has no feed");
});

test("the downloads are what the command prints", async ({ page, transaction }) => {
  const { hash } = await buy("tax5");
  await transaction.open(hash);

  const json = await transaction.download("Download JSON");
  expect(json).toBe(await attest(hash));
  await expect(transaction.card("Attestation")).toContainText((JSON.parse(json) as { hash: string }).hash);

  const markdown = await attest(hash, { format: "--markdown" });
  expect(await transaction.download("Save report")).toBe(markdown);
  await page.getByRole("button", { name: "Copy report" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(markdown);

  await expect(transaction.card("Check it yourself").getByRole("code")).toHaveText(
    `capo attest ${hash} --rpc-url '${devnet.rpcUrl}' --rpc-url '${devnet.logsUrl}'`,
  );
});

test("the scan of a fresh swap widens once the next blocks exist", async ({ page, transaction }) => {
  const { hash } = await buy("usdc");
  const block = Number((await anvil<{ blockNumber: string }>("eth_getTransactionReceipt", hash)).blockNumber);
  const later = new RegExp(`"0x(${(block + 1).toString(16)}|${(block + 2).toString(16)})"`, "g");
  await page.route(isEndpoint, (route) => route.fallback({ postData: route.request().postData()?.replace(later, '"0xffffff"') }));
  await transaction.open(hash);
  await expect(transaction.fact("Sandwich scan")).toHaveText(`blocks ${block - 2} to ${block}`);

  await page.unrouteAll({ behavior: "wait" });
  await expect(transaction.fact("Sandwich scan")).toHaveText(`blocks ${block - 2} to ${block + 2}`);
});

test("a pending transaction is looked for until it is mined", async ({ page, transaction }) => {
  // It waits for the nonce before its own.
  const from = await newAccount();
  const hash = await anvil("eth_sendTransaction", { from, to: from, nonce: "0x1", gas: "0x5208" });
  await page.goto(`/tx/${hash}`);
  await expect(transaction.verdict).toHaveText("Pending");

  await anvil("eth_sendTransaction", { from, to: from, nonce: "0x0", gas: "0x5208" });
  await expect(transaction.headline).toContainText("holds no swap");
  await expect(transaction.fills).toHaveCount(0);
});

test("a reverted, an unknown and a broken hash each get their own message", async ({ page, shell, transaction }) => {
  await page.goto(`/tx/${(await buy("usdc", { minOut: ETHER })).hash}`);
  await expect(transaction.verdict).toHaveText("Reverted");

  await shell.searchFor(`0x${"12".repeat(32)}`);
  await expect(transaction.verdict).toHaveText("Not found");
  await expect(transaction.headline).toContainText("Capo keeps looking");

  await page.goto("/tx/0x12...34");
  await expect(shell.heading).toHaveText("This link names no transaction");
});

test("a failing endpoint gives no verdict, and the check can be run again", async ({ page, transaction, network }) => {
  const { hash } = await buy("usdc");
  await network.cut();
  await page.goto(`/tx/${hash}`);
  await expect(transaction.verdict).toHaveText("Could not read the chain", { timeout: 45_000 });
  await expect(page.getByRole("button", { name: "Change the RPC URL" })).toBeVisible();

  await network.restore();
  await page.getByRole("button", { name: "Check again" }).press("Enter");
  await expect(transaction.verdict).toHaveText("Pass");
  await expect(page.getByRole("button", { name: "Check again" })).toBeFocused();
});

test("the search takes a hash or a link, and fetches no simulator for it", async ({ page, shell, transaction, network }) => {
  const { hash } = await buy("usdc");
  for (const typed of [hash, `https://basescan.org/tx/${hash}#eventlog`]) {
    await page.goto("/");
    await shell.searchFor(typed);
    await expect(page).toHaveURL(`/tx/${hash}`);
    await expect(transaction.verdict).toHaveText("Pass");
  }
  expect(network.requested.filter((url) => url.includes("simulator"))).toEqual([]);

  await shell.searchFor(hash.slice(0, -1));
  await expect(shell.searchError).toContainText("64 characters");
});

test("a bare V4 pool id still opens its token, and Back leaves it", async ({ page, shell, report }) => {
  await report.open("honest-v4");
  const id = (await report.card("Pools").locator("code").first().getAttribute("title")) ?? "";

  await page.goto("/");
  await shell.searchFor(id);
  await expect(page).toHaveURL(`/token/${id}`);
  await expect(shell.heading).toContainText("COMPASS");

  await page.goBack();
  await expect(page).toHaveURL("/");
});

test("a hash on the token page leads to the transaction's", async ({ page, transaction }) => {
  await page.goto(`/token/${(await buy("usdc")).hash}`);
  await page.getByRole("link", { name: "Check it as a transaction" }).click();

  await expect(transaction.verdict).toHaveText("Pass");
});
