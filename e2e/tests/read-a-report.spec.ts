import { devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";

test("real USDC reads as sellable, at a verified dollar", async ({ page, report }) => {
  await report.open("usdc");

  await expect(report.verdict).toHaveText("Caution");
  await expect(report.headline).toContainText("can be sold");
  await expect(report.check("sell")).toContainText("Passed");
  await expect(report.fact(report.trip, "You get back")).toContainText("$99.");
  await expect(report.price).toContainText("$1.00 Verified");
  await expect(report.fact(report.price, "Pool against oracle")).toBeVisible();
  await expect(report.card("Findings")).toContainText("proxy");
  await expect(report.card("Not checked")).toContainText("Who can stop a sale");
  await expect(page).toHaveTitle("Caution: USDC · Capo");
});

test("a 5% tax shows each way, apart from the pool's fee", async ({ report }) => {
  await report.open("tax5");

  await expect(report.fact(report.trip, "Buy tax")).toHaveText("5%");
  await expect(report.fact(report.trip, "Sell tax")).toHaveText("5%");
  await expect(report.fact(report.trip, "Pool fee, each way")).toHaveText("0.3%");
  await expect(report.fact(report.trip, "You get back")).toContainText("$89.");
  await expect(report.price).toContainText("Unverified");
});

for (const name of ["honeypot", "sim-aware"]) {
  test(`${name} reads as a scam`, async ({ report }) => {
    await report.open(name);

    await expect(report.verdict).toHaveText("Scam");
    await expect(report.score).toHaveText("Safety score 0 / 100");
    await expect(report.check("sell")).toContainText("Failed");
    await expect(report.fact(report.trip, "You get back")).toContainText("$0.00");
  });
}

for (const name of ["weth", "honest", "honest-v3", "honest-aero", "usdc-paired", "blacklist"]) {
  test(`${name} sells with no tax, and is at best caution`, async ({ report }) => {
    await report.open(name);

    await expect(report.verdict).toHaveText("Caution");
    await expect(report.fact(report.trip, "Sell tax")).toHaveText("0%");
  });
}

for (const [name, reason] of [
  ["no-pool", /no pool/i],
  ["b20", /B20/],
] as const) {
  test(`${name} is unknown, with the reason and no score`, async ({ report }) => {
    await report.open(name);

    await expect(report.verdict).toHaveText("Unknown");
    await expect(report.headline).toContainText(reason);
    await expect(report.score).toHaveCount(0);
    await expect(report.card("Not checked").filter({ has: report.check("sell") })).toBeVisible();
    await expect(report.price).not.toContainText("$");
  });
}

test("a pool of dust gives no price, and the report says that it is shallow", async ({ report }) => {
  await report.open("dust-pool");

  await expect(report.price).toContainText("No price");
  await expect(report.card("Pools")).toContainText("$3.00");
  await expect(report.check("pools")).toContainText("Warning");
});

test("the block that a report names is the chain's", async ({ report, request }) => {
  await report.open("honest");
  const shown = (label: string) => report.fact(report.card("Read at"), label);
  const number = Number((await shown("Block").innerText()).replaceAll(",", ""));

  const data = { jsonrpc: "2.0", id: 1, method: "eth_getBlockByNumber", params: [`0x${number.toString(16)}`, false] };
  const { result } = (await (await request.post(devnet.anvilUrl, { data })).json()) as { result: { hash: string } };
  await expect(shown("Hash")).toHaveText(result.hash);
});

test("explorer links appear on Base alone", async ({ page, shell, report, network }) => {
  const links = page.getByRole("link", { name: "opens BaseScan" });
  await report.open("honest");
  await expect(links).toHaveCount(0);

  await network.rewriteReports(`"chainId":${devnet.chainId}`, '"chainId":8453');
  await report.open("honest");
  await expect(links.first()).toHaveAttribute("href", new RegExp(`^https://basescan.org/token/${token("honest")}$`, "i"));
  await expect(shell.banner).toHaveCount(0);
});

test("a hostile name stays text, and inside the page", async ({ page, shell, report, network }) => {
  const symbol = `<img src=x><b>Safe</b>${"W".repeat(80)}`;
  await page.setViewportSize({ width: 360, height: 740 });
  await network.rewriteReports("TROLL", symbol);
  await report.open("tax5");

  await expect(shell.heading).toContainText(symbol);
  await expect(page.getByRole("main").locator("img, b")).toHaveCount(0);
  expect(await shell.sidewaysScroll()).toBe(0);
});
