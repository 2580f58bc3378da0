import { devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";

test("real USDC reads as sellable and issuer-controlled, at a verified dollar", async ({ page, report }) => {
  await report.open("usdc");

  await expect(report.verdict).toHaveText("Sellable, issuer-controlled");
  await expect(report.headline).toContainText("can be sold");
  await expect(report.check("sell")).toContainText("Passed");
  await expect(report.fact(report.trip, "You get back")).toContainText("$99.");
  await expect(report.price).toContainText("$1.00 Verified");
  await expect(report.fact(report.price, "Pool against oracle")).toBeVisible();
  await expect(report.card("Findings")).toContainText("proxy");
  await expect(report.power("Freeze a holder")).toContainText("Issuer");
  await expect(page).toHaveTitle("Sellable, issuer-controlled: USDC · Capo");
});

test("a 5% tax shows each way, apart from the pool's fee", async ({ report }) => {
  await report.open("tax5");

  await expect(report.fact(report.trip, "Buy tax")).toHaveText("5%");
  await expect(report.fact(report.trip, "Sell tax")).toHaveText("5%");
  await expect(report.fact(report.trip, "Pool fee, each way")).toHaveText("0.3%");
  await expect(report.fact(report.trip, "Price impact")).toHaveText(/^0\.0\d%$/);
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

for (const [name, verdict] of [
  ["honest", "Safe"],
  ["honest-aero", "Caution"],
  ["usdc-paired", "Caution"],
  ["honest-v3", "Controlled"],
  ["blacklist", "Controlled"],
] as const) {
  test(`${name} sells with no tax, and reads ${verdict}`, async ({ report }) => {
    await report.open(name);

    await expect(report.verdict).toHaveText(verdict);
    await expect(report.fact(report.trip, "Sell tax")).toHaveText("0%");
  });
}

test("checks that were stopped by one thing give that reason once", async ({ report }) => {
  await report.open("no-pool");

  const reason = report.gaps.getByRole("listitem").filter({ hasText: "no sale to compare with" });
  await expect(reason).toHaveCount(1);
  await expect(reason.getByRole("heading")).toHaveText("Selling later · Other buyers and sizes · Its holders");
});

test("a V4 pool is named by its id, with its hook", async ({ report }) => {
  await report.open("clanker");

  await expect(report.card("Pools").getByTitle(/^0x[0-9a-f]{64}$/)).toBeVisible();
  await expect(report.card("Pools")).toContainText(/Its hook, 0x\w{4}…\w{4}, can charge/);
});

test("an impostor is announced above the verdict, with the way to the real token", async ({ page, shell, report }) => {
  await report.open("impostor");

  const warning = page.getByRole("alert").filter({ hasText: "not the token that it is named after" });
  await expect(report.fact(warning, "The real USDC")).toHaveText(new RegExp(token("usdc"), "i"));
  await expect(warning).toBeInViewport({ ratio: 1 });
  await warning.getByRole("link", { name: "Check the real one" }).click();
  await expect(page).toHaveURL(new RegExp(`${token("usdc")}$`, "i"));
  await expect(shell.heading).toHaveText("USDC USD Coin");
  await expect(warning).toHaveCount(0);
});

for (const [name, reason] of [
  ["no-pool", /no pool/i],
  ["b20", /B20/],
] as const) {
  test(`${name} is unknown, with the reason and no score`, async ({ report }) => {
    await report.open(name);

    await expect(report.verdict).toHaveText("Unknown");
    await expect(report.headline).toContainText(reason);
    await expect(report.score).toHaveCount(0);
    await expect(report.gaps.filter({ has: report.check("sell") })).toBeVisible();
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
  const number = await report.block();

  const data = { jsonrpc: "2.0", id: 1, method: "eth_getBlockByNumber", params: [`0x${number.toString(16)}`, false] };
  const { result } = (await (await request.post(devnet.anvilUrl, { data })).json()) as { result: { hash: string } };
  await expect(report.fact(report.card("Read at"), "Hash")).toHaveText(result.hash);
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
