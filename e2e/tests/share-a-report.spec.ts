import { token } from "../support/stack";
import { expect, test } from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("the copied link opens the same token at the same size", async ({ page, shell, report }) => {
  await report.open("tax5");
  await report.setSize("$2,500");
  await page.getByRole("button", { name: "Copy link", exact: true }).click();
  await expect(page.getByRole("status").filter({ hasText: "Copied" })).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await page.goto("/");
  await page.goto(link);
  await report.finished();
  await expect(shell.heading).toHaveText("TROLL Toll Troll");
  await expect(report.fact(report.trip, "You pay")).toContainText("$2,500");
});

test("the address is copied whole", async ({ page, report }) => {
  await report.start("usdc");
  await page.getByRole("button", { name: "Copy address" }).click();

  const copied = async () => (await page.evaluate(() => navigator.clipboard.readText())).toLowerCase();
  await expect.poll(copied).toBe(token("usdc").toLowerCase());
});
