import { readFile } from "node:fs/promises";

import { expect, type Locator, type Page } from "@playwright/test";

/** `/tx/:hash` */
export class Transaction {
  readonly verdict;
  readonly headline;
  readonly fills;

  constructor(private readonly page: Page) {
    this.verdict = this.card("Verdict").getByRole("heading");
    this.headline = this.card("Verdict").getByRole("paragraph");
    this.fills = page.getByRole("region", { name: /^(What moved|Fill \d+ of \d+)$/ });
  }

  /** Waits for the attestation. */
  async open(hash: string) {
    await this.page.goto(`/tx/${hash}`);
    await expect(this.card("Attestation")).toBeVisible({ timeout: 45_000 });
  }

  card(title: string) {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  check(id: string) {
    return this.page.locator(`[data-check="${id}"]`);
  }

  fact(label: string, within: Locator = this.page.getByRole("main")) {
    return within.locator(`dt:text-is("${label}") + dd`);
  }

  async download(button: string) {
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: button }).press("Enter");
    return readFile(await (await download).path(), "utf8");
  }
}
