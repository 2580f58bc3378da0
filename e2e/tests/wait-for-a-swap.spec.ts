import { balanceOf, ETHER } from "../support/chain";
import { usdc } from "../support/market";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";

test.beforeEach(({ wallet }) => {
  wallet.private = true;
});

test.describe("with a swap that no endpoint can see", () => {
  test.beforeEach(async ({ swap, wallet }) => {
    await swap.open("0.01", "eth", "honest");
    await swap.submit();
    const hash = await wallet.confirm();
    await expect(swap.stage).toHaveText("Waiting for the chain");
    await expect(swap.panel).toContainText(hash);
  });

  test("a reload goes on waiting, and asks for nothing", async ({ page, shell, swap, wallet }) => {
    const minimum = await swap.minimum();
    await page.goto("/swap");
    await expect(swap.stage).toHaveText("Waiting for the chain");
    expect(await swap.minimum()).toBe(minimum);

    await wallet.release();
    await swap.completed();
    expect(wallet.asked).toBe(1);
    expect(await shell.stored("capo.pending.v1")).toBeNull();
  });

  test("speeding it up completes it under its new hash", async ({ swap, wallet }) => {
    const hash = await wallet.replace();
    await swap.completed();
    await expect(swap.panel).toContainText(hash);
    expect(await balanceOf(wallet.account, token("honest"))).toBeGreaterThan(await swap.minimum());
  });

  test("speeding it up while the page is closed is found on return", async ({ page, swap, wallet }) => {
    await page.goto("/");
    const hash = await wallet.replace();
    await page.getByRole("link", { name: "Swap", exact: true }).click();
    await swap.completed();
    await expect(swap.panel).toContainText(hash);
  });

  test("cancelling it is never taken for a swap", async ({ shell, swap, wallet }) => {
    await wallet.cancel();
    await expect(swap.panel).toContainText("You cancelled the transaction");
    expect(await shell.stored("capo.swaps.v1")).toBeNull();
    await swap.press("Get a new quote");
    await swap.offers("Review swap");
  });

  test("replacing it with another transaction says so", async ({ swap, wallet }) => {
    await wallet.replace({ to: token("weth") as `0x${string}`, data: "0x" });
    await expect(swap.panel).toContainText("took its place");
  });

  test("a price that moves past the minimum reverts it", async ({ swap, wallet, market }) => {
    await market.raise("honest", 100n);
    await wallet.release();
    await expect(swap.panel).toContainText("The transaction reverted");
    expect(await balanceOf(wallet.account, token("honest"))).toBe(0n);
  });

  test("an endpoint that fails meanwhile is named, and the wait goes on", async ({ swap, wallet, network }) => {
    await network.cut();
    await expect(swap.panel).toContainText("Capo cannot see how it stands", { timeout: 30_000 });
    await wallet.release();
    await network.restore();
    await swap.completed();
  });
});

test("if the wallet never told the nonce, a cancellation is only suspected, and the user can stop waiting", async ({ page, swap, wallet }) => {
  wallet.tellsNonce = false;
  await swap.open("1", "eth", "weth");
  await swap.submit();
  await wallet.confirm();
  await wallet.cancel();
  await expect(swap.panel).toContainText("Another transaction from your account has been mined");

  await swap.panel.getByRole("button", { name: "Stop waiting" }).click();
  await expect(swap.panel).toContainText("cancels nothing");
  await page.reload();
  await swap.offers("Review swap");
});

test("a swap that is confirmed after a reload lost its prompt is still found", async ({ page, swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  await swap.submit();
  const prompt = await wallet.prompt();
  await page.reload();
  await expect(swap.stage).toHaveText("Confirm in your wallet");

  await prompt.confirm();
  await wallet.release();
  await swap.completed();
  expect(await balanceOf(wallet.account, token("weth"))).toBe(ETHER);
});

test("after a reload during an approval, going on takes a new quote, and the approval counts", async ({ page, swap, wallet }) => {
  await swap.open("100", "usdc", "weth");
  await swap.submit();
  await wallet.confirm();
  await expect(swap.stage).toHaveText("Waiting for the chain");
  await page.reload();
  await wallet.release();
  wallet.private = false;

  await expect(swap.panel).toContainText("this page has not sent the swap");
  expect(wallet.asked).toBe(1);
  await swap.press("Get a new quote");
  await swap.submit();
  await expect(swap.panel).not.toContainText(/Let .* take/);
  await swap.finish();
  expect(await balanceOf(wallet.account, token("usdc"))).toBe(usdc(900));
});

test("a batch survives a reload, and one that reverts leaves nothing behind", async ({ page, swap, wallet, market }) => {
  wallet.atomic = "supported";
  await swap.open("100", "usdc", "honest");
  await swap.submit();
  await wallet.confirm();
  await expect(swap.stage).toHaveText("Waiting for the chain");
  await page.reload();

  await market.raise("honest", 100n);
  await wallet.release();
  await expect(swap.panel).toContainText("The transaction reverted");
  expect(await balanceOf(wallet.account, token("usdc"))).toBe(usdc(1_000));
});

test("a second tab shows the swap that is on its way, and sends no other", async ({ context, page, swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole("button", { name: "Review swap" }).click();
  await swap.submit();
  await wallet.confirm();
  await expect(swap.stage).toHaveText("Waiting for the chain");

  await other.getByRole("button", { name: "Confirm in wallet" }).click();
  await expect(other.getByRole("heading", { name: "Waiting for the chain" })).toBeVisible();
  expect(wallet.asked).toBe(1);
});

test("a second tab that watches a prompt does not bring it back once it is refused", async ({ context, shell, swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  await swap.submit();
  const prompt = await wallet.prompt();
  const other = await context.newPage();
  await other.goto("/swap");
  await expect(other.getByRole("heading", { name: "Confirm in your wallet" })).toBeVisible();

  prompt.fail(4001);
  await swap.offers("Confirm in wallet");
  for (let looks = 0; looks < 4; looks++) {
    await other.waitForRequest((request) => request.postData()?.includes("eth_getTransactionCount") === true);
  }
  expect(await shell.stored("capo.pending.v1")).toBeNull();
});

test("storage that is damaged is ignored", async ({ shell, swap }) => {
  await shell.store("capo.pending.v1", '[{"plan":7},null]');
  await shell.store("capo.tokens.v1", "{");
  await shell.store("capo.slippage.v1", "900%");
  await swap.open("1", "eth", "weth");
  await swap.review();
  expect(await swap.minimum()).toBe(ETHER);
});
