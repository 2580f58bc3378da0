import { buy } from "../support/chain";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";

test("a trade opens its form, and a share is filled in from the wallet", async ({ page, shell, swap, wallet }) => {
  await wallet.install();
  await page.goto("/");
  await shell.searchFor("please sell all my ETH");
  await expect(page).toHaveURL(/\/swap\?from=ETH&to=0x8335\w+&amount=100%25$/);
  await expect(swap.pay).toContainText("Connect a wallet to fill in 100% of your ETH");
  await expect(swap.amount).toHaveValue("");

  await swap.connect();
  await expect(swap.pay).toContainText("with enough left for gas");
  const all = Number(await swap.amount.inputValue());
  await swap.pay.getByRole("button", { name: "Max" }).click();
  expect(Number(await swap.amount.inputValue())).toBeCloseTo(all, 3);

  await shell.searchFor("swap a quarter of my eth for dai");
  await expect(swap.pay).toContainText("25% of your ETH, with");
  expect(Number(await swap.amount.inputValue())).toBeCloseTo(all / 4, 1);

  await shell.searchFor("buy 2 eth");
  await expect(swap.pay).toContainText("About what 2 ETH costs");
  await expect(swap.pay.getByRole("button", { name: /USDC/ })).toBeVisible();
  await expect(swap.output).toHaveText("2");
  await expect(swap.panel).toBeHidden();
});

test("a question back leaves the words ready to amend, and an order is only described", async ({ page, shell, ask }) => {
  await page.goto("/");
  await shell.searchFor("sell my eth");
  await expect(ask.reply).toContainText("How much ETH?");
  await expect(shell.search).toHaveValue("sell my eth");
  await expect(shell.search).toBeFocused();

  await shell.searchFor("don’t sell 1 eth");
  await expect(ask.reply).toContainText("Nothing will be traded");
  await shell.searchFor("sell half my ETH if it drops under 2,000");
  await expect(ask.reply).toContainText("Swap 50% of your ETH for USDC if ETH is at or below $2000");
  await expect(ask.reply).toContainText("does not run conditional or recurring orders yet");
  await expect(ask.reply.getByRole("link")).toHaveCount(0);

  await page.goBack();
  await expect(shell.search).toHaveValue("don’t sell 1 eth");
});

test("what has a page of its own goes there, and Back leads home", async ({ page, shell }) => {
  const { hash } = await buy("usdc");
  const wallet = `0x${"22".repeat(20)}`;
  await page.goto("/");
  for (const [words, path] of [
    [`is ${token("tax5")} safe?`, `/token/${token("tax5")}`],
    [`was I sandwiched in ${hash}`, `/tx/${hash}`],
    [`what does ${wallet} hold`, `/portfolio/${wallet}`],
    ["what would 5k usdc earn", "/yield?amount=5000"],
  ] as const) {
    await shell.searchFor(words);
    await expect(page).toHaveURL((url) => (url.pathname + url.search).toLowerCase() === path.toLowerCase());
    await page.goBack();
    await expect(shell.heading).toContainText("Before you buy it");
  }
});

test("analysis is answered in the browser, with its sources and its block", async ({ page, shell, ask }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "what would I get for 2 ETH?" }).click();
  await ask.answered();
  await expect(ask.answer).toContainText(/2 ETH \(\$6,000\) gives 5,9\d\d\.?\d* USDC/);

  for (const [words, said] of [
    ["price of eth", "WETH is worth $3,000"],
    ["research cbbtc", "cbBTC"],
    ["how volatile was eth this week", "7 days"],
    [`should I buy $100 of ${token("honeypot")}`, /scam/i],
  ] as const) {
    await shell.searchFor(words);
    await expect(ask.answer).toContainText(said, { timeout: 60_000 });
    await expect(ask.block).toContainText("Demo chain");
    await expect(page.getByText(/^Source: /).first()).toBeVisible();
  }
});

test("Analyze, no trade is remembered, and answers a trade with its analysis", async ({ page, shell, ask }) => {
  await page.goto("/");
  await ask.analyzeOnly.click();
  expect(await shell.stored("capo.analyze-only.v1")).toBe("on");

  await ask.open(`buy $50 of ${token("honeypot")}`);
  await ask.answered();
  await expect(ask.verdict).toHaveText("No-go");
  await expect(page.getByText("Analysis only, in place of: Swap $50 of USDC")).toBeVisible();
  const form = page.getByRole("link", { name: "Open the swap form" });
  await expect(form).toHaveCount(0);

  await ask.analyzeOnly.click();
  await expect(form).toHaveAttribute("href", /amount=%2450$/);
  expect(await shell.stored("capo.analyze-only.v1")).toBeNull();
});

test("a failed endpoint gives no answer, and can be tried again", async ({ page, network, ask }) => {
  await network.cut();
  await ask.open("price of eth");
  await expect(ask.verdict).toHaveText("No answer", { timeout: 45_000 });

  await network.restore();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(ask.verdict).toHaveText("Verified price");
});
