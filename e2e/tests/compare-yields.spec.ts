import { approve, calldata, newAccount, send } from "../support/chain";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";

const AAVE_POOL = "0xA238Dd80C259a72e81d7e4664a9801593F98d1c5";
const USDC_MINTER = "0xde00000000000000000000000000000000000016";
const USDC = 10n ** 6n;

test("an amount is compared, corrected and kept in the address", async ({ page, report }) => {
  const amount = page.getByLabel("USDC to lend");
  const compare = async (text: string) => {
    await amount.fill(text);
    await amount.press("Enter");
  };
  await page.goto("/");
  await page.getByRole("link", { name: "Yield", exact: true }).click();
  await expect(report.headline).toContainText(/^An example of 1,000 USDC would earn \$4\d\.\d\d a year in Aave V3/);
  await expect(report.card("Aave V3")).toContainText(/APY Best after gas.*Gas is simulated/);
  await expect(report.card("Before you lend")).toContainText("exclude reward tokens");

  await compare("2 ETH");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Only USDC is compared");
  await expect(report.card("Aave V3")).toBeHidden();

  await compare("5");
  await expect(report.verdict).toHaveText("Not worth the gas");

  await compare("$3,000,000");
  await page.reload();
  await expect(amount).toHaveValue("$3,000,000");
  await expect(report.card("Compound III")).toContainText(/Not recommended.*Only 2,000,000 USDC is free to withdraw/);
  await expect(report.card("Aave V3")).toContainText("would lower its rate");
});

test("a connected wallet's idle and supplied USDC are shown", async ({ page, report }) => {
  const account = await newAccount();
  await send(USDC_MINTER, token("usdc"), calldata("0x40c10f19", account, 4_000n * USDC));
  await approve(account, token("usdc"), AAVE_POOL, 1_500n * USDC);
  await send(account, AAVE_POOL, calldata("0x617ba037", token("usdc"), 1_500n * USDC, account, 0));
  await page.addInitScript((account) => localStorage.setItem("capo.demo-account.v1", account), account);

  await page.goto("/yield");
  await page.locator(".wallet-button").click();
  await page.getByRole("button", { name: "Demo wallet" }).click();

  await expect(report.headline).toContainText(/^The wallet's idle [\d,]+ USDC would earn/);
  await expect(report.fact(report.card("Aave V3"), "You have supplied")).toContainText("1,500 USDC, earning $");
});

test("an endpoint that cannot simulate gives a stated estimate, and one that fails gives no verdict", async ({ page, report, network }) => {
  await network.refuse(({ method, params }) => method === "eth_simulateV1" || (method === "eth_call" && params.length > 2));
  await page.goto("/yield?amount=2500");
  await expect(report.card("Compound III")).toContainText("Gas is an estimate, not simulated");

  await network.refuse(({ method }) => method === "eth_call");
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(report.verdict).toHaveText("The markets could not be read");
  await expect(report.card("Compound III")).toBeHidden();
});
