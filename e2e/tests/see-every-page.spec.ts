import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { attest, buy } from "../support/chain";
import { token } from "../support/stack";
import type { TestWallet } from "../support/wallet";
import { expect, test } from "./fixtures";
import { Approvals } from "./pages/approvals";
import { Ask } from "./pages/ask";
import { Explorer } from "./pages/explorer";
import { History } from "./pages/history";
import type { Network } from "./pages/network";
import { Portfolio } from "./pages/portfolio";
import { Records } from "./pages/records";
import type { Report } from "./pages/report";
import type { Shell } from "./pages/shell";
import { Transaction } from "./pages/transaction";
import type { Swap } from "./pages/swap";

interface App {
  page: Page;
  shell: Shell;
  report: Report;
  network: Network;
  swap: Swap;
  wallet: TestWallet;
}

type Visit = (app: App) => Promise<void>;

const STATES: Record<string, Visit> = {
  "the home page, with an error": async ({ page, shell }) => {
    await page.goto("/");
    await expect(shell.banner).toBeVisible();
    await shell.searchFor("aero");
    await expect(shell.searchError).not.toBeEmpty();
  },
  "the settings, with an error": async ({ page, shell }) => {
    await page.goto("/");
    await shell.submitRpcUrl("my node");
    await expect(shell.settings.getByRole("alert")).not.toBeEmpty();
  },
  "the model's settings, with an error": async ({ page }) => {
    const ask = new Ask(page);
    await page.goto("/");
    await ask.openModelSettings();
    await ask.submitModel("my model", "");
    await expect(ask.modelForm.getByRole("alert").first()).not.toBeEmpty();
  },
  "a question back": async ({ page }) => {
    await new Ask(page).open("buy $50 of aero");
    await expect(new Ask(page).reply).toBeVisible();
  },
  "an answer": async ({ page }) => {
    await new Ask(page).open("is it safe to sell 1 eth");
    await new Ask(page).answered();
  },
  "a check in progress": async ({ report, network }) => {
    await network.hold("/pkg/capo-simulator_bg.wasm");
    await report.start("usdc");
    await expect(report.cancel).toBeVisible();
  },
  "a safe token": ({ report }) => report.open("honest"),
  "an issuer's token": ({ report }) => report.open("usdc"),
  "a price chart": async ({ page, report }) => {
    await report.open("cbbtc");
    await new History(page).drawn();
  },
  "yields, with a market that is not recommended": async ({ page, report }) => {
    await page.goto("/yield?amount=3000000");
    await expect(report.card("Compound III")).toContainText("Not recommended");
  },
  "an impostor": ({ report }) => report.open("impostor"),
  "a power, with its proof and a step open": async ({ report }) => {
    await report.open("blacklist");
    const proof = await report.openProof(report.powers);
    await proof.getByText("Fails", { exact: true }).click();
  },
  "a scam, with its proof open": async ({ report }) => {
    await report.open("honeypot");
    await report.openProof(report.card("The trap"));
  },
  "a pool with a hook": ({ report }) => report.open("clanker"),
  "an unknown": ({ report }) => report.open("no-pool"),
  "a failed check": async ({ page, report }) => {
    await page.goto(`/token/0x${"12".repeat(20)}`);
    await report.finished();
  },
  "approvals, before a wallet": async ({ page }) => {
    await page.goto("/approvals");
    await expect(page.getByRole("button", { name: "Connect a wallet" })).toBeVisible();
  },
  "a wallet's approvals": async ({ page }) => {
    const approvals = new Approvals(page);
    await approvals.connect(await Approvals.account());
    await approvals.coverage.getByText(/\d+ spenders/).click();
  },
  "a portfolio, before a wallet": async ({ page }) => {
    await page.goto("/portfolio");
    await expect(page.getByRole("button", { name: "Connect a wallet" })).toBeVisible();
  },
  "a portfolio, with a tax, a honeypot and an address that is no token": async ({ page }) => {
    const portfolio = new Portfolio(page);
    const { trader, hash } = await buy("tax5", { wei: 10n ** 15n });
    await buy("honeypot", { wei: 10n ** 12n, from: trader });
    await portfolio.remember(trader, [{ hash, bought: "tax5" }]);
    await portfolio.open(trader);
    await portfolio.add(token("honeypot"), trader);
    await expect(portfolio.row("MARMOT")).toContainText("Scam", { timeout: 45_000 });
  },
  "a taxed swap": async ({ page }) => new Transaction(page).open((await buy("tax5")).hash),
  "a sandwiched swap": async ({ page }) => {
    await new Transaction(page).open((await new Records(page).serveSandwich()).victim);
  },
  "a bundle of swaps, on Base": async ({ page }) => {
    await new Transaction(page).open(await new Records(page).serve("base-erc4337-bundle"));
  },
  "a transaction that is not found": async ({ page }) => {
    await page.goto(`/tx/0x${"12".repeat(32)}`);
    await expect(new Transaction(page).verdict).toHaveText("Not found");
  },
  "a verified attestation": async ({ page }) => {
    const json = await attest((await buy("usdc")).hash);
    await page.goto("/verify");
    await page.getByLabel("Or paste its JSON").fill(json);
    await page.getByRole("button", { name: "Verify" }).click();
    await expect(page.getByRole("region", { name: "The file" })).toBeVisible();
  },
  "a swap of a controlled token, with its settings and routes open": async ({ swap }) => {
    await swap.open("900", "usdc", "blacklist");
    await swap.setSlippage("5");
    await swap.offers("Accept the risk to continue");
    await swap.route.getByText(/that lost/).click();
  },
  "a swap's token picker": async ({ page, swap }) => {
    await page.goto("/swap?amount=x");
    await swap.search("receive", "");
  },
  "the choice of a wallet": async ({ page, swap }) => {
    await page.goto("/swap");
    await swap.press("Connect a wallet");
    await expect(swap.walletDialog.getByRole("listitem")).toBeVisible();
  },
  "a swap under review, after a refusal": async ({ swap, wallet }) => {
    await swap.open("100", "usdc", "tax5");
    await swap.submit();
    (await wallet.prompt()).fail(4001);
    await swap.offers("Confirm in wallet");
  },
  "the demo wallet's prompt": async ({ page, swap }) => {
    await swap.visit("1", "eth", "weth");
    await swap.connect("Demo wallet");
    await swap.submit();
    await expect(page.getByRole("dialog", { name: "Demo wallet" })).toBeVisible();
  },
  "a completed swap": async ({ page, swap }) => {
    await swap.open("100", "usdc", "eth");
    await swap.submit();
    await swap.finish();
    await expect(page.getByRole("region", { name: "Check of this swap" })).toContainText("Pass");
  },
  "the explorer": ({ page }) => new Explorer(page).open(),
  "an agent's page": async ({ page }) => {
    const explorer = new Explorer(page);
    await explorer.open();
    await explorer.rows.first().getByRole("link").click();
    await explorer.orders.first().locator("summary").click();
  },
  "a missing page": async ({ page, shell }) => {
    await page.goto("/missing");
    await expect(shell.heading).toBeVisible();
  },
};

// Without transitions, axe never measures a colour on its way to the next theme.
test.use({ contextOptions: { reducedMotion: "reduce" } });

for (const [state, visit] of Object.entries(STATES)) {
  test(`${state} passes axe and fits, in both themes and on a phone`, async ({ page, shell, report, network, swap, wallet }) => {
    await visit({ page, shell, report, network, swap, wallet });

    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await shell.sidewaysScroll(), `sideways scroll at ${width} px`).toBe(0);

      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        // Preloading would fetch the stylesheets again, in ways that the page's policy forbids.
        const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
        const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
        expect(faults, `${colorScheme} at ${width} px`).toEqual([]);
      }
    }
  });
}
