import { expect, type Page } from "@playwright/test";

/** The token page's chart. */
export class History {
  readonly card;
  readonly plot;
  readonly slider;
  readonly readout;

  constructor(page: Page) {
    this.card = page.getByRole("region", { name: "Price history" });
    this.plot = this.card.getByRole("img", { name: /price/ });
    this.slider = this.card.getByRole("slider");
    this.readout = this.card.locator(".readout");
  }

  async drawn() {
    await expect(this.plot).toBeVisible({ timeout: 45_000 });
  }

  async choose(window: string) {
    await this.card.getByRole("button", { name: window }).click();
  }

  async height() {
    return (await this.card.boundingBox())?.height;
  }
}
