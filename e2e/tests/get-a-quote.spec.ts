import { ETHER } from "../support/chain";
import { setEther } from "../support/market";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";

test("a quote needs no wallet, and shows its figures, its route and the routes that lost", async ({ page, swap }) => {
  await page.goto("/swap?from=usdc&to=ETH&amount=3000");

  await expect(swap.output).toHaveText(/^0\.99\d+$/);
  await expect(swap.fact("Rate", swap.quote)).toContainText(/1 ETH = 3,0\d\d/);
  await expect(swap.fact("Network cost", swap.quote)).toContainText("$");
  await expect(swap.fact("Against Chainlink", swap.quote)).toContainText(/You get 0\.\d+% less/);
  await expect(swap.route).toContainText(/100% USDC Uniswap V\d 0\.05% W?ETH/);
  await swap.route.getByText(/routes that lost/).click();
  await expect(swap.route.getByText(/^Aerodrome/).first()).toBeVisible();
  await swap.offers("Connect a wallet");
});

test("a large swap shows its split", async ({ swap }) => {
  await swap.visit("300", "eth", "usdc");
  await expect(swap.route.getByRole("list").first().getByRole("listitem").nth(1)).toContainText(/^\d+(\.\d+)?% W?ETH/);
});

test("a link fills in tokens and an amount in dollars, and nothing else", async ({ page, swap, wallet }) => {
  await wallet.install();
  const extras = `&recipient=0x${"12".repeat(20)}&slippage=50&acknowledged=true`;
  await page.goto(`/swap?from=ETH&to=${token("blacklist")}&amount=%2430${extras}`);
  await swap.connect();

  await expect(swap.pay).toContainText("0.01 ETH");
  await expect(swap.receive).toContainText("Name not verified");
  await expect(page.getByText("Slippage 0.5%")).toBeVisible();
  await swap.offers("Accept the risk to continue");
  await swap.acknowledgement.check();
  await swap.review();
  await expect(swap.fact("Recipient (you)")).toHaveText(wallet.account);
});

test("a link that names no token says why, and puts none in its place", async ({ page, swap }) => {
  await page.goto(`/swap?from=DEGEN&to=0x${"12".repeat(20)}&amount=1,000`);

  await expect(swap.pay).toContainText('"DEGEN" is not a token that Capo knows');
  await expect(swap.pay).toContainText("could mean 1000 or 1");
  await expect(swap.receive).toContainText("is a wallet");
  await expect(swap.output).toHaveText("0");
});

test("a token's page leads to buying and selling it, but not to buying a scam", async ({ page, report, swap }) => {
  await report.open("honest");
  await page.getByRole("link", { name: "Buy", exact: true }).click();
  await expect(swap.receive.getByRole("button")).toHaveText(/LANTERN/);

  await report.open("honeypot");
  await expect(page.getByRole("link", { name: "Buy", exact: true })).toBeHidden();
  await page.getByRole("link", { name: "Sell", exact: true }).click();
  await expect(swap.pay.getByRole("button")).toHaveText(/MARMOT/);
  await expect(swap.receive.getByRole("button")).toHaveText(/ETH/);
});

test("the picker finds a known token by name, and marks one from a link as unverified", async ({ page, swap }) => {
  await page.goto("/swap");
  await swap.choose("receive", "cbb");
  await expect(swap.receive.getByRole("button")).toHaveText(/cbBTC/);

  const picker = await swap.search("receive", `https://basescan.org/token/${token("impostor")}`);
  await expect(picker.getByRole("listitem")).toContainText(["Name not verified"]);
  await expect(picker.getByRole("listitem")).toContainText([token("impostor")], { ignoreCase: true });
  await picker.getByRole("textbox").fill("0x1234");
  await expect(picker.getByRole("status")).toContainText("An address has 40 characters");

  await picker.getByRole("textbox").fill("eth");
  await picker.getByRole("textbox").press("Enter");
  await expect(swap.pay.getByRole("button")).toHaveText(/cbBTC/);
});

test("switching the tokens keeps the size of the trade, and a reload keeps the form", async ({ page, swap }) => {
  await swap.visit("3000", "usdc", "eth");
  await expect(swap.output).toHaveText(/^0\.99/);
  await page.getByRole("button", { name: "Switch the two tokens" }).click();
  await expect(swap.output).toHaveText(/^2,99\d/);

  await page.reload();
  await expect(swap.amount).toHaveValue(/^0\.99/);
  await expect(swap.output).toHaveText(/^2,99\d/);
});

test("a quote for an earlier amount is neither shown nor signable", async ({ swap, network }) => {
  await swap.open("1", "weth", "eth");
  await swap.offers("Not enough WETH");
  await swap.choose("pay with", "eth");
  await swap.offers("Review swap");

  const held = await network.hold();
  await swap.amount.fill("2");
  await swap.offers("Finding the best route");
  await expect(swap.button).toBeDisabled();
  await expect(swap.output).toHaveText("");
  await swap.amount.fill("3");
  held.release();
  await swap.review();
  expect(await swap.minimum()).toBe(3n * ETHER);
});

test("the button is off while balances load", async ({ swap, wallet, network }) => {
  await swap.open("1", "eth", "weth");
  await swap.offers("Review swap");

  const held = await network.hold();
  await wallet.switchAccount();
  await swap.offers("Loading balances");
  await expect(swap.button).toBeDisabled();
  await expect(swap.pay).not.toContainText("Balance 10");
  held.release();
  await swap.offers("Review swap");
});

test("a wallet with tokens and too little ETH for gas is told so", async ({ swap, wallet }) => {
  await swap.open("100", "usdc", "eth");
  await swap.offers("Review swap");
  await setEther(wallet.account, 1_000n);
  await swap.offers("Not enough ETH for gas");
  await expect(swap.button).toBeDisabled();
});

test("the slippage is kept, sets the minimum, and warns when it is high", async ({ page, swap }) => {
  await swap.open("0.01", "eth", "honest");
  await swap.setSlippage("60");
  await swap.offers("Correct the slippage");
  await swap.setSlippage("10");
  await page.reload();
  await expect(page.getByText("A slippage of 10% is high")).toBeVisible();

  await swap.offers("Review swap");
  const expected = Number((await swap.output.innerText()).replaceAll(",", ""));
  await swap.review();
  expect(Number(await swap.minimum()) / 1e18 / expected).toBeCloseTo(0.9, 3);
});

test("an endpoint that fails takes the quote away, and it comes back by itself", async ({ page, swap, network }) => {
  await swap.open("1", "eth", "weth");
  await swap.offers("Review swap");
  await network.cut();
  await expect(page.getByText(/could not be reached/)).toBeVisible({ timeout: 30_000 });
  await expect(swap.button).toBeDisabled();
  await network.restore();
  await swap.offers("Review swap");
});
