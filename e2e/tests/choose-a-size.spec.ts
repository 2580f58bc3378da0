import { expect, test } from "./fixtures";

test("a new size is simulated, and the back button undoes it", async ({ page, report }) => {
  const paid = report.fact(report.trip, "You pay");
  await report.open("honest");
  await expect(paid).toContainText("$100.00");

  await report.setSize("0,5 eth");
  await expect(paid).toContainText(/0\.5 W?ETH/);
  await expect(report.size).toBeFocused();

  await page.goBack();
  await expect(paid).toContainText("$100.00");
  await expect(report.size).toHaveValue("$100");
});

test("the next token starts from the default size", async ({ shell, report }) => {
  await report.open("honest", "?size=500");
  await expect(report.fact(report.trip, "You pay")).toContainText("$500.00");

  await shell.searchFor("usdc");
  await expect(shell.heading).toHaveText("USDC USD Coin");
  await expect(report.fact(report.trip, "You pay")).toContainText("$100.00");
});

test("an ambiguous size is refused, and the report stays", async ({ report }) => {
  await report.open("honest");
  await report.setSize("1,000");

  await expect(report.trip.getByRole("alert")).toContainText("could mean 1000 or 1");
  await expect(report.fact(report.trip, "You pay")).toContainText("$100.00");
});

test("a link with a bad size says which size was used", async ({ report }) => {
  await report.open("honest", "?size=-5");

  await expect(report.trip.getByRole("alert")).toHaveText("An amount cannot be negative. This report is for $100.");
  await expect(report.fact(report.trip, "You pay")).toContainText("$100.00");
});
