// Gives each test its page objects, and fails any test whose page logs an error or leaves this machine.
import { test as base, expect } from "@playwright/test";

import { Market } from "../support/market";
import { appUrl } from "../support/stack";
import { TestWallet } from "../support/wallet";
import { Approvals } from "./pages/approvals";
import { Ask } from "./pages/ask";
import { Network } from "./pages/network";
import { Report } from "./pages/report";
import { Shell } from "./pages/shell";
import { Swap } from "./pages/swap";
import { Transaction } from "./pages/transaction";

interface Fixtures {
  shell: Shell;
  ask: Ask;
  report: Report;
  approvals: Approvals;
  transaction: Transaction;
  network: Network;
  swap: Swap;
  wallet: TestWallet;
  market: Market;
  /** Errors that a test causes on purpose. */
  expectedErrors: RegExp | undefined;
  watchdog: void;
}

export const test = base.extend<Fixtures>({
  shell: ({ page }, use) => use(new Shell(page)),
  ask: ({ page }, use) => use(new Ask(page)),
  report: ({ page }, use) => use(new Report(page)),
  approvals: ({ page }, use) => use(new Approvals(page)),
  transaction: ({ page }, use) => use(new Transaction(page)),
  network: ({ context }, use) => use(new Network(context)),
  swap: ({ page, wallet }, use) => use(new Swap(page, wallet)),
  wallet: ({ context }, use) => use(new TestWallet(context)),
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  market: async ({}, use) => {
    const market = new Market();
    await use(market);
    await market.settle();
  },
  expectedErrors: [undefined, { option: true }],
  watchdog: [
    async ({ context, expectedErrors }, use) => {
      const strays: string[] = [];
      const errors: string[] = [];
      context.on("request", (request) => {
        if (!["127.0.0.1", "localhost"].includes(new URL(request.url()).hostname)) strays.push(request.url());
      });
      context.on("weberror", (error) => errors.push(error.error().message));
      // Chromium reports breaches of the content security policy here too.
      context.on("console", (message) => {
        // It also logs each refusal by an RPC endpoint, though the app is meant to meet those.
        const refusal = message.text().startsWith("Failed to load") && !message.location().url.startsWith(appUrl);
        if (message.type() === "error" && !refusal) errors.push(message.text());
      });

      await use();

      expect(strays, "requests that left this machine").toEqual([]);
      expect(errors.filter((error) => !expectedErrors?.test(error)), "errors in the page").toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
