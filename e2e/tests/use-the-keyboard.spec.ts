import { token } from "../support/stack";
import { expect, test } from "./fixtures";

test("a token can be checked with the keyboard alone", async ({ page, shell, report }) => {
  await page.goto("/");
  await expect(shell.search).toBeVisible();

  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to content" })).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(shell.search).toBeFocused();

  await page.keyboard.type(token("tax5"));
  await page.keyboard.press("Enter");
  await report.finished();
  await expect(page.getByRole("main")).toBeFocused();

  for (const name of ["Copy address", "Copy link", "Check again"]) {
    await page.keyboard.press("Tab");
    await expect(page.getByRole("button", { name, exact: true })).toBeFocused();
    await expect(page.getByRole("button", { name, exact: true })).toHaveCSS("outline-style", "solid");
  }
  await page.keyboard.press("Enter");
  await report.finished();
  await expect(report.checkAgain).toBeFocused();
});

test("the settings panel takes the focus and gives it back", async ({ page, shell }) => {
  await page.goto("/");
  await shell.settingsButton.press("Enter");
  await expect(shell.rpcUrl).toBeFocused();

  await page.keyboard.press("Escape");
  await expect(shell.settings).toBeHidden();
  await expect(shell.settingsButton).toBeFocused();
});
