import { expect, type Locator, type Page } from "@playwright/test";

import { token } from "../../support/stack";

/** `/token/:address` */
export class Report {
  readonly panel;
  readonly verdict;
  readonly headline;
  readonly score;
  readonly trip;
  readonly price;
  readonly powers;
  readonly gaps;
  readonly command;
  readonly size;
  readonly cancel;
  readonly checkAgain;

  constructor(private readonly page: Page) {
    this.panel = this.card("Verdict");
    this.verdict = this.panel.getByRole("heading");
    this.headline = this.panel.getByRole("status").getByRole("paragraph");
    this.score = this.panel.getByRole("paragraph").filter({ hasText: "Safety score" });
    this.trip = this.card("If you buy, then sell");
    this.price = this.card("Price");
    this.powers = this.card("Who has power over it");
    this.gaps = this.card("Not checked");
    this.command = this.card("Check it yourself").getByRole("code");
    this.size = page.getByLabel("Size in $ or ETH");
    this.cancel = page.getByRole("button", { name: "Cancel" });
    this.checkAgain = page.getByRole("button", { name: "Check again" });
  }

  /** Opens the page of one of the devnet's tokens. */
  async start(name: string, query = "") {
    await this.page.goto(`/token/${token(name)}${query}`);
  }

  /** As `start`, and waits for the check to end. */
  async open(name: string, query = "") {
    await this.start(name, query);
    await this.finished();
  }

  /** A check may have to wait out the endpoint's rate limit. */
  async finished() {
    await expect(this.checkAgain).toBeVisible({ timeout: 45_000 });
  }

  async setSize(text: string) {
    await this.size.fill(text);
    await this.size.press("Enter");
  }

  card(title: string) {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  check(id: string) {
    return this.page.locator(`[data-check~="${id}"]`);
  }

  /** A power's row, with all who hold it. */
  power(title: string) {
    return this.powers.getByRole("listitem").filter({ has: this.page.getByRole("heading", { name: title }) });
  }

  /** Opens the first proof inside `within`. */
  async openProof(within: Locator) {
    await within.getByRole("button", { name: /^Proof/ }).first().click();
    return within.locator(".proof").first();
  }

  async block() {
    return Number((await this.fact(this.card("Read at"), "Block").innerText()).replaceAll(",", ""));
  }

  /** The value beside a label. */
  fact(within: Locator, label: string) {
    return within.locator(`dt:text-is("${label}") + dd`);
  }
}
