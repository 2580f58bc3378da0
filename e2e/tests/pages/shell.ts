import type { Page } from "@playwright/test";

/** What every page has: the search, the settings, the theme switch and the banner. */
export class Shell {
  readonly search;
  readonly searchError;
  readonly heading;
  readonly banner;
  readonly settingsButton;
  readonly themeSwitch;
  readonly settings;
  readonly rpcUrl;

  constructor(private readonly page: Page) {
    this.search = page.getByRole("textbox", { name: "Token address or link" });
    this.searchError = page.getByRole("search").getByRole("alert");
    this.heading = page.getByRole("heading", { level: 1 });
    this.banner = page.getByRole("complementary", { name: "Chain in use" });
    this.settingsButton = page.getByRole("button", { name: /^Settings/ });
    this.themeSwitch = page.getByRole("button", { name: /^Use the \w+ theme/ });
    this.settings = page.getByRole("dialog", { name: "Settings" });
    this.rpcUrl = this.settings.getByLabel("RPC URL");
  }

  async searchFor(text: string) {
    await this.search.fill(text);
    await this.search.press("Enter");
  }

  /** Leaves the panel open, on the outcome. */
  async submitRpcUrl(url: string) {
    await this.settingsButton.click();
    await this.rpcUrl.fill(url);
    await this.rpcUrl.press("Enter");
  }

  /** Puts a value in storage before each load of the app. */
  async store(key: string, value: string) {
    await this.page.addInitScript(({ key, value }) => localStorage.setItem(key, value), { key, value });
  }

  stored(key: string) {
    return this.page.evaluate((key) => localStorage.getItem(key), key);
  }

  sidewaysScroll() {
    return this.page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth);
  }
}
