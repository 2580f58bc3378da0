import { capo } from "../support/chain";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";
import { History } from "./pages/history";

interface Volatility {
  prices: { low: { usd: string }; high: { usd: string } };
}

const dollars = (text: string | null) => Number(text?.replace(/[$,]/g, ""));

test("a feed's month keeps the CLI's peaks, and is read by pointer and by keyboard", async ({ page, report }) => {
  const history = new History(page);
  await page.goto(`/token/${token("cbbtc")}#history`);
  await report.finished();
  await expect(history.plot).toHaveAccessibleName(/^Over 7 days the price .* Realised volatility is \d+/);
  await expect(history.card).toBeInViewport({ ratio: 0.9 });

  await history.choose("30d");
  await expect(history.card).toContainText(/Verified [\d,]+ rounds over 30 days, from Chainlink feed 0x07DA…9f9D, at block \d/);
  await expect(history.readout).toContainText("$90,000");

  const { prices } = JSON.parse(await capo("volatility", "cbbtc", "--window", "30d", "--json")) as Volatility;
  const drawn = await history.slider.evaluate(async (slider: HTMLInputElement) => {
    const seen = [];
    for (let index = 0; index <= Number(slider.max); index++) {
      slider.value = String(index);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve));
      seen.push(document.querySelector(".readout strong")?.textContent ?? null);
    }
    return seen;
  });
  expect(drawn.length).toBeLessThan(700);
  expect(Math.max(...drawn.map(dollars))).toBeCloseTo(Number(prices.high.usd), -1);
  expect(Math.min(...drawn.map(dollars))).toBeCloseTo(Number(prices.low.usd), -1);

  await history.slider.press("Home");
  await history.slider.press("ArrowRight");
  await expect(history.readout.locator("strong")).toHaveText(drawn[1] ?? "");
  await expect(history.slider).toHaveAttribute("aria-valuetext", /^\$[\d,.]+, \d+ \w{3}, \d\d:\d\d$/);

  await history.card.locator(".plot").hover();
  await expect.poll(async () => Number(await history.slider.inputValue()) / drawn.length).toBeCloseTo(0.5, 1);
  await page.mouse.move(0, 0);
  await expect(history.readout).toContainText("$90,000");
});

for (const width of [1280, 360]) {
  test(`a pool's chart waits for the check, moves nothing at ${width} px and says what it covers`, async ({ page, report, network }) => {
    const history = new History(page);
    await page.setViewportSize({ width, height: 800 });
    const simulator = await network.hold("/pkg/capo-simulator_bg.wasm");
    await report.start("honest");
    await expect(history.card).toContainText("Follows the check");
    expect(network.requested.filter((url) => url.includes("history") && url.endsWith(".wasm"))).toEqual([]);
    const height = await history.height();

    simulator.release();
    await history.drawn();
    await expect(history.card).toContainText(/Unverified \d+ samples over .* from Uniswap V2 pool/);
    await expect(history.card).toContainText(/covers only .* of the 7 days: (the endpoint gave no older state|before that the pool)/);
    await expect(report.fact(history.card, "Volatility")).toHaveText("Unknown");
    expect(await history.height()).toBe(height);
  });
}

test("a history that cannot be read says so and can be read again", async ({ page, report, network }) => {
  const history = new History(page);
  await report.open("cbbtc");
  await history.drawn();

  await network.refuse(({ method }) => method === "eth_call");
  await history.choose("24h");
  await expect(history.card.getByRole("alert")).toContainText("The history could not be read");

  await network.restore();
  await history.card.getByRole("button", { name: "Read again" }).click();
  await expect(history.plot).toHaveAccessibleName(/^Over 24 hours/);
});

test("a token with no price has no chart", async ({ page, report }) => {
  await report.open("no-pool");
  await expect(new History(page).card).toBeHidden();
});
