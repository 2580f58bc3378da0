import { expect, type Page } from "@playwright/test";
import { parseUnits } from "viem";

import { token } from "../../support/stack";
import type { TestWallet } from "../../support/wallet";

/** `/swap` */
export class Swap {
  readonly amount;
  readonly pay;
  readonly receive;
  readonly output;
  /** The one that leads on, whatever it says. */
  readonly button;
  readonly check;
  readonly acknowledgement;
  readonly quote;
  readonly route;
  readonly panel;
  readonly stage;
  readonly steps;
  readonly walletButton;
  readonly walletDialog;

  constructor(
    private readonly page: Page,
    private readonly wallet: TestWallet,
  ) {
    this.amount = page.getByRole("textbox", { name: "You pay" });
    this.pay = page.getByRole("group", { name: "You pay" });
    this.receive = page.getByRole("group", { name: "You receive" });
    this.output = this.receive.locator(".side-amount");
    this.button = page.locator(".swap-button");
    this.check = page.getByRole("region", { name: "Token check" });
    this.acknowledgement = this.check.getByRole("checkbox");
    this.quote = page.getByRole("region", { name: "Live quote" });
    this.route = page.getByRole("region", { name: "Route" });
    this.panel = page.getByRole("region", { name: "Review" });
    this.stage = this.panel.getByRole("heading");
    this.steps = this.panel.getByRole("list", { name: "Transactions" }).getByRole("listitem");
    this.walletButton = page.locator(".wallet-button");
    this.walletDialog = page.getByRole("dialog", { name: /^(Connect a|Your) wallet/ });
  }

  /** Opens a link to a swap of two of the devnet's tokens, or `eth`. */
  async visit(amount: string, from: string, to: string) {
    const name = (key: string) => (key === "eth" ? "ETH" : token(key));
    await this.page.goto(`/swap?from=${name(from)}&to=${name(to)}&amount=${encodeURIComponent(amount)}`);
  }

  async connect(name = "Test wallet") {
    await this.walletButton.click();
    await this.walletDialog.getByRole("button", { name }).click();
    await expect(this.walletButton).toContainText("0x");
  }

  /** As `visit`, with the test wallet installed and connected. */
  async open(amount: string, from: string, to: string) {
    await this.wallet.install();
    await this.visit(amount, from, to);
    await this.connect();
  }

  /** A token check may come first. */
  async offers(label: string) {
    await expect(this.button).toHaveText(label, { timeout: 45_000 });
  }

  async press(label: string) {
    await this.offers(label);
    await this.button.click();
  }

  async review() {
    await this.press("Review swap");
    await expect(this.stage).toHaveText("Review your swap");
  }

  /** Reviews the quote and asks the wallet. Gives the minimum that was accepted. */
  async submit(decimals = 18) {
    await this.review();
    const minimum = await this.minimum(decimals);
    await this.press("Confirm in wallet");
    return minimum;
  }

  /** Confirms every prompt that remains, however many the best route takes. */
  async finish() {
    for (let isLast = false; !isLast; ) {
      const prompt = await this.wallet.prompt();
      await expect(this.steps.filter({ hasText: "Now" })).toHaveCount(1);
      isLast = (await this.steps.last().textContent())!.includes("Now");
      await prompt.confirm();
    }
    await this.completed();
  }

  async completed() {
    await expect(this.stage).toHaveText("Swap complete");
  }

  async minimum(decimals = 18) {
    return parseUnits((await this.fact("Minimum received").locator("[title]").getAttribute("title"))!, decimals);
  }

  fact(label: string, within = this.panel) {
    return within.locator(`dt:text-is("${label}") + dd`);
  }

  /** Opens a side's picker and types in it. */
  async search(side: "pay with" | "receive", text: string) {
    await this.page.getByRole("button", { name: `Token to ${side}` }).click();
    const picker = this.page.getByRole("dialog", { name: `Token to ${side}` });
    await picker.getByRole("textbox").fill(text);
    return picker;
  }

  async choose(side: "pay with" | "receive", text: string) {
    await (await this.search(side, text)).getByRole("listitem").first().getByRole("button").click();
  }

  async setSlippage(text: string) {
    const field = this.page.getByLabel("Slippage in percent");
    if (!(await field.isVisible())) await this.page.getByText("Slippage", { exact: true }).click();
    await field.fill(text);
  }
}
