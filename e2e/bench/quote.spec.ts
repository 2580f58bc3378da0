// Times quotes in Chromium. `cargo xtask bench quote` runs it, and reads the file that it writes.

import { writeFileSync } from "node:fs";

import { type Browser, expect, test } from "@playwright/test";

import { devnet, token } from "../support/stack";

/** Sales for ETH, so that no token check runs beside the quote. */
const SALES = [
  ["50", "usdc"],
  ["150000", "usdc"],
  ["0.2", "cbbtc"],
  ["100", "dai"],
  ["5000", "tax5"],
  ["500", "honest-aero-cl"],
  ["100000", "zora-post"],
] as const;

declare global {
  var quoteMs: number | undefined;
}

/** Runs in the page. The clock goes from the quote's first request until its amount is on show. */
function watchQuote(): void {
  const send = globalThis.fetch;
  let start: number | undefined;
  globalThis.fetch = (...request) => {
    start ??= performance.now();
    return send(...request);
  };
  new MutationObserver(() => {
    if (start && document.body.textContent.includes("Simulated at block")) globalThis.quoteMs ??= performance.now() - start;
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}

/** In a new context, once the page has loaded. */
async function quote(browser: Browser, amount: string, key: string) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(`/swap?from=${token(key)}&to=ETH`, { waitUntil: "networkidle" });
  await page.evaluate(watchQuote);
  await fetch(`${devnet.rpcUrl}/stats`, { method: "DELETE" });
  await page.getByRole("textbox", { name: "You pay" }).fill(amount);
  await expect.poll(() => page.evaluate(() => globalThis.quoteMs), { intervals: [1000] }).toBeDefined();
  const milliseconds = Math.ceil((await page.evaluate(() => globalThis.quoteMs))!);
  const { roundTrips } = (await (await fetch(`${devnet.rpcUrl}/stats`)).json()) as { roundTrips: number };
  await context.close();
  return { milliseconds, roundTrips };
}

test("a cold quote", async ({ browser }) => {
  const runs = [];
  for (const [amount, key] of SALES) runs.push(await quote(browser, amount, key));
  const times = runs.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const figures = {
    milliseconds: times[times.length >> 1],
    mostMilliseconds: times.at(-1),
    mostRoundTrips: Math.max(...runs.map(({ roundTrips }) => roundTrips)),
  };
  console.log(runs, figures);
  writeFileSync(process.env.CAPO_FIGURES ?? "", JSON.stringify(figures));
});
