import { balanceOf, buy, ETHER } from "../support/chain";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";

const SIMULATOR = "/pkg/capo-simulator_bg.wasm";
const ACCEPT = "Accept the risk to continue";

test("a purchase waits for its check, which is at the size of the trade", async ({ swap, network }) => {
  const held = await network.hold(SIMULATOR);
  await swap.open("0.1", "eth", "honest");
  await swap.offers("Checking the token");
  await expect(swap.button).toBeDisabled();
  await expect(swap.check).toContainText("buying $300");

  held.release();
  await swap.offers("Review swap");
  await expect(swap.check).toContainText("Safe");
  await swap.amount.fill("0.2");
  await expect(swap.check.getByRole("link")).toHaveAttribute("href", /size=%24600$/);
});

test("a scam cannot be bought", async ({ swap }) => {
  await swap.open("0.01", "eth", "honeypot");
  await swap.offers("Buying is blocked");
  await expect(swap.button).toBeDisabled();
  await expect(swap.check).toContainText("Scam");
  await expect(swap.acknowledgement).toHaveCount(0);
});

test("a controlled token needs an acknowledgement, which no other token inherits", async ({ swap }) => {
  await swap.open("0.01", "eth", "blacklist");
  await swap.offers(ACCEPT);
  await expect(swap.button).toBeDisabled();
  await swap.acknowledgement.check();
  await swap.offers("Review swap");

  await swap.choose("receive", token("honest-v3"));
  await expect(swap.receive).toContainText("KETTLE");
  await swap.offers(ACCEPT);
  await expect(swap.acknowledgement).not.toBeChecked();
});

test("an unknown verdict needs an acknowledgement", async ({ swap, network }) => {
  await network.rewriteReports('"verdict":"safe"', '"verdict":"unknown"');
  await swap.open("0.01", "eth", "honest");
  await swap.offers(ACCEPT);
  await expect(swap.check).toContainText("Unknown");
});

test.describe(() => {
  test.use({ expectedErrors: /Failed to (load|fetch)/ });

  test("a check that fails needs an acknowledgement, and can be run again", async ({ swap, network }) => {
    await network.cut(SIMULATOR);
    await swap.open("0.01", "eth", "honest");
    await swap.offers(ACCEPT);
    await expect(swap.check).toContainText("could not be checked");

    await network.restore();
    await swap.check.getByRole("button", { name: "Check again" }).click();
    await swap.offers("Review swap");
  });
});

test("a known token needs no acknowledgement of its issuer's powers", async ({ swap }) => {
  await swap.open("0.01", "eth", "usdc");
  await expect(swap.check).toContainText("Sellable, issuer-controlled", { timeout: 45_000 });
  await expect(swap.acknowledgement).toHaveCount(0);
  await swap.offers("Review swap");
});

test("a token that Capo calls a scam can be sold, with no wait for any check", async ({ page, swap, wallet, network }) => {
  // No scam on the devnet lets a real wallet sell, so the verdict is put on one that does.
  await network.rewriteReports('"verdict":"safe"', '"verdict":"scam"');
  await swap.open("0.01", "eth", "honest");
  await swap.offers("Buying is blocked");
  await buy("honest", { wei: ETHER / 100n, from: wallet.account });

  await network.hold(SIMULATOR);
  await page.getByRole("button", { name: "Switch the two tokens" }).click();
  await swap.choose("receive", "usdc");
  await swap.pay.getByRole("button", { name: "Max" }).click();
  await swap.submit();
  await swap.finish();
  expect(await balanceOf(wallet.account, token("honest"))).toBe(0n);
});

test("selling a honeypot fails in simulation, before any gas is spent", async ({ page, swap, wallet }) => {
  await swap.open("", "honeypot", "eth");
  await buy("honeypot", { wei: ETHER / 1_000n, from: wallet.account });
  await swap.pay.getByRole("button", { name: "Max" }).click();
  await expect(page.getByText(/reverts with "TransferHelper/)).toBeVisible();
  await expect(swap.button).toBeDisabled();
});
