import type { Page } from "@playwright/test";

/** `/ask`, and the settings of the model that it may use. */
export class Ask {
  readonly reply;
  readonly answer;
  readonly verdict;
  readonly block;
  readonly analyzeOnly;
  readonly modelForm;

  constructor(private readonly page: Page) {
    this.reply = page.getByRole("region", { name: "Reply" });
    this.answer = page.getByRole("region", { name: "Answer", exact: true });
    this.verdict = this.answer.getByRole("heading");
    this.block = page.getByRole("region", { name: "Read at" });
    this.analyzeOnly = page.getByRole("switch", { name: "Analyze, no trade" });
    this.modelForm = page.getByRole("form", { name: "Your own model" });
  }

  /** As someone's link would. */
  async open(words: string) {
    await this.page.goto(`/ask?q=${encodeURIComponent(words)}`);
  }

  async answered() {
    await this.block.waitFor({ timeout: 60_000 });
  }

  async openModelSettings() {
    await this.page.getByRole("button", { name: /^Settings/ }).click();
    await this.page.getByRole("button", { name: "Your own model" }).click();
  }

  async submitModel(endpoint: string, key: string, format = "OpenAI-compatible") {
    await this.modelForm.getByRole("radio", { name: format }).check();
    await this.modelForm.getByLabel("Endpoint").fill(endpoint);
    await this.modelForm.getByLabel("Model name").fill("test-model");
    await this.modelForm.getByLabel("API key").fill(key);
    await this.modelForm.getByRole("button", { name: "Test and save" }).click();
  }
}
