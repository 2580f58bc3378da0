import { defineConfig } from "@playwright/test";

import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../../target/e2e",
  timeout: 600_000,
  use: { ...tests.use, screenshot: "off", trace: "off" },
});
