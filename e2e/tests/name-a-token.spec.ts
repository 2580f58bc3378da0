import { token } from "../support/stack";
import { expect, test } from "./fixtures";

const pageOf = (name: string) => new RegExp(`/token/${token(name)}$`, "i");

test.beforeEach(({ page }) => page.goto("/"));

test("an address, a symbol and an explorer link each open the token", async ({ page, shell }) => {
  for (const [typed, name, heading] of [
    [`  ${token("tax5").toLowerCase()} `, "tax5", "TROLL Toll Troll"],
    ["eth", "weth", "WETH Wrapped Ether"],
    [`https://basescan.org/token/${token("usdc")}#code`, "usdc", "USDC USD Coin"],
  ] as const) {
    await shell.searchFor(typed);
    await expect(page).toHaveURL(pageOf(name));
    await expect(shell.heading).toHaveText(heading);
  }
});

test("a paste anywhere on the page lands in the search", async ({ page, context, shell }) => {
  await context.grantPermissions(["clipboard-write"]);
  await shell.heading.click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), token("honest"));

  await page.keyboard.press("ControlOrMeta+V");
  await expect(shell.search).toHaveValue(token("honest"));
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(pageOf("honest"));
});

test("bad input is explained beside the field", async ({ page, shell }) => {
  for (const [typed, cause] of [
    ["", "Paste a token's address"],
    ["0x1234", "40 characters"],
    [token("usdc").replace(/fcd/i, "FCD"), "checksum"],
    ["aero", "more than one token"],
    [`https://etherscan.io/token/${token("usdc")}`, "another chain"],
  ] as const) {
    await shell.searchFor(typed);
    await expect(shell.searchError).toContainText(cause);
    await expect(shell.search).toHaveAttribute("aria-invalid", "true");
  }
  await expect(page).toHaveURL("/");

  await shell.search.fill("0x");
  await expect(shell.searchError).toBeEmpty();
});

test("a broken link to a token says what is wrong with it", async ({ page, shell }) => {
  await page.goto("/token/0x1234");

  await expect(shell.heading).toHaveText("This link names no token");
  await expect(page.getByRole("main")).toContainText("40 characters");
});

test("a link to a pool opens its token, and says so", async ({ page, shell, report }) => {
  await report.open("tax5");
  const pool = await report.card("Pools").locator("code").getAttribute("title");

  await shell.searchFor(`https://dexscreener.com/base/${pool?.toLowerCase()}`);

  await expect(page.getByText("You named a pool")).toContainText(`${pool}`);
  await expect(shell.heading).toHaveText("TROLL Toll Troll");
  await expect(page.getByRole("main")).toContainText(token("tax5"), { ignoreCase: true });
});
