import { readFileSync } from "node:fs";

import { encodeDeployData, formatUnits, type Abi, type Hex } from "viem";

import { anvil, balanceOf, buy, ETHER, newAccount } from "../support/chain";
import { mintUsdc, setEther, usdc } from "../support/market";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";
import { Portfolio } from "./pages/portfolio";

/** All tests share the pools, so these purchases are small: $3. */
const wei = ETHER / 1000n;

/** A token with no pool, all of it `owner`'s. */
async function deploy(owner: string, symbol: string) {
  const artifact = readFileSync("../contracts/out/PlainToken.sol/PlainToken.json", "utf8");
  const { abi, bytecode } = JSON.parse(artifact) as { abi: Abi; bytecode: { object: Hex } };
  const data = encodeDeployData({ abi, bytecode: bytecode.object, args: [symbol, symbol, 0, 7n] });
  return (await anvil<{ contractAddress: string }>("eth_sendTransactionSync", { from: owner, data })).contractAddress;
}

test("any wallet is valued, with a tax, a honeypot and hostile names shown for what they are", async ({ page }) => {
  const portfolio = new Portfolio(page);
  const { trader } = await buy("tax5", { wei });
  await buy("honeypot", { wei, from: trader });
  const formula = await deploy(trader, "=1+1<b>");
  await setEther(trader, ETHER);
  await mintUsdc(trader, usdc(1000));

  await page.goto("/");
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Portfolio" }).click();
  await page.getByLabel("Any wallet’s address").fill(trader);
  await page.keyboard.press("Enter");
  await expect(portfolio.verified).toContainText("$4,000", { timeout: 30_000 });
  await expect(portfolio.verified.getByRole("listitem")).toHaveText(["ETH75%", "USDC25%"]);
  await expect(portfolio.verified.getByRole("link")).toHaveAttribute("href", "/yield?amount=1000");

  await portfolio.add(token("tax5"), "0x1234");
  await expect(portfolio.added.getByRole("alert")).toContainText('"0x1234" cannot be added');
  await portfolio.add(token("tax5"), token("honeypot"), token("tax5"), formula, trader);
  await expect(portfolio.added).toContainText("Added 4 tokens.");
  await expect(portfolio.row("TROLL")).toContainText("5% lost to tax", { timeout: 30_000 });
  await expect(portfolio.row("MARMOT")).toContainText("Sale fails");
  await expect(portfolio.row("=1+1<b>")).toContainText("No price");
  await expect(portfolio.added).toContainText("It is a wallet");
  await expect(portfolio.verified).toContainText("$4,000");
  await expect(portfolio.unverified).toContainText("leaves out 2 holdings");
  await expect(portfolio.row("MARMOT")).toContainText("Scam", { timeout: 60_000 });

  const held = formatUnits(await balanceOf(trader, token("tax5")), 18);
  const csv = await portfolio.exported();
  expect(csv).toMatch(/^\uFEFFsymbol,.*\r\nETH,/);
  expect(csv).toContain(`,${held},`);
  expect(csv).toContain("\r\n'=1+1<b>,'=1+1<b>,");
  expect(csv).toMatch(/\nMARMOT,.*,Sale fails,,.*,Scam,/);

  await portfolio.added.getByRole("button", { name: new RegExp(`Remove ${token("honeypot")}`, "i") }).click();
  await page.reload();
  await expect(portfolio.row("TROLL")).toBeVisible({ timeout: 30_000 });
  await expect(portfolio.row("MARMOT")).toBeHidden();
  await page.getByRole("link", { name: "Sell TROLL" }).click();
  await expect(page.getByRole("textbox", { name: "You pay" })).toHaveValue(held);
});

test("stored swaps get an entry price once, and one that cannot be read stays unknown", async ({ page, shell }) => {
  const portfolio = new Portfolio(page);
  const { trader, hash } = await buy("tax5", { wei });
  await buy("honest", { wei, from: trader });
  const lost = `0x${"12".repeat(32)}`;
  await portfolio.remember(trader, [{ hash, bought: "tax5" }, { hash: lost, bought: "honest" }]);
  await portfolio.open(trader);

  // Two taxes and two fees.
  await expect(portfolio.row("TROLL")).toContainText(/-\$0\.3\d+ \(-10\.\d+%\)entry \$0\.003/);
  await expect(page.getByText("1 swap could not be read")).toBeVisible();
  await expect(portfolio.row("LANTERN")).toContainText("Unknownno known cost");
  expect(await portfolio.exported()).toMatch(/\nTROLL,.*,3,-0\.3\d+,0x/);
  expect(JSON.parse((await shell.stored("capo.costs.v1"))!)).toMatchObject([{ hash, deals: [{ usd: "3" }] }]);

  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.postData() ?? ""));
  await page.reload();
  await expect(page.getByText("1 swap could not be read")).toBeVisible({ timeout: 30_000 });
  await expect(portfolio.row("TROLL")).toContainText("entry $0.003");
  expect([hash, lost].map((hash) => asked.some((body) => body.includes(hash)))).toEqual([false, true]);
});

test("the connected wallet shows what it has just bought", async ({ page, swap }) => {
  await swap.open("0.001", "eth", "honest");
  await swap.submit();
  await swap.finish();
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Portfolio" }).click();
  await expect(new Portfolio(page).row("LANTERN")).toContainText("entry $0.01", { timeout: 30_000 });
});

test("ten tokens are checked unasked and two at a time, and the table waits for none", async ({ page, network }) => {
  const [portfolio, owner, tokens] = [new Portfolio(page), await newAccount(), [] as string[]];
  for (let number = 1; number <= 13; number++) tokens.push(await deploy(owner, `T${number}`));
  await network.hold("/pkg/capo-simulator_bg.wasm");
  await portfolio.open(owner);
  await portfolio.add(...tokens);

  const marked = (label: string) => page.getByRole("cell", { name: label, exact: true });
  await expect(marked("Waiting")).toHaveCount(8, { timeout: 30_000 });
  await expect(marked("Checking")).toHaveCount(2);
  await page.getByRole("button", { name: "Check the other 3" }).click();
  await expect(marked("Waiting")).toHaveCount(11);
  await page.getByRole("button", { name: "Stop checking" }).click();
  await expect(marked("Not checked")).toHaveCount(11);
});
