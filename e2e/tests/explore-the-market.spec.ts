// A market of 2,000 agents, from the archive through the node and the Worker.
import { expect, test } from "./fixtures";
import { Explorer } from "./pages/explorer";

const descending = (numbers: number[]) => [...numbers].sort((a, b) => b - a);

test("the market is summarised, says how fresh it is, and sorts by any figure", async ({ page }) => {
  const explorer = new Explorer(page);
  await explorer.open();
  await expect(page.getByText(/^Up to block [\d,]+, from \d+ seconds? ago\.$/)).toBeVisible();
  await expect(page.getByText(/The 120 busiest agents.* leaves out 1,8\d\d others/)).toBeVisible();
  await expect(explorer.rows).toHaveCount(25);
  expect(await page.locator("main *").count()).toBeLessThan(1_500);
  expect(await explorer.column(1)).toEqual(descending(await explorer.column(1)));

  const volume = explorer.providers.getByRole("columnheader", { name: "Volume" });
  await volume.getByRole("button").click();
  await expect(volume).toHaveAttribute("aria-sort", "descending");
  expect(await explorer.column(5)).toEqual(descending(await explorer.column(5)));
  await volume.getByRole("button").click();
  await explorer.providers.getByRole("button", { name: "Show more" }).click();
  await expect(explorer.rows).toHaveCount(50);
  expect((await explorer.column(5))[0]).toBe(0);
});

test("the graph pans and zooms by pointer and keyboard, and a drag opens nothing", async ({ page }) => {
  const explorer = new Explorer(page);
  await explorer.open();
  const [left, , width] = await explorer.view();
  const busiest = explorer.nodes.last().locator("circle");

  await busiest.hover();
  await page.mouse.down();
  await explorer.canvas.hover({ position: { x: 20, y: 20 } });
  await page.mouse.up();
  await expect.poll(async () => (await explorer.view())[0]).toBeGreaterThan(left);
  await expect(page).toHaveURL("/explorer");

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await explorer.view())[2]).toBeLessThan(width);
  await explorer.canvas.press("-");
  await explorer.canvas.press("-");
  await expect.poll(async () => (await explorer.view())[2]).toBeGreaterThan(width);

  await page.getByRole("button", { name: "Fit" }).click();
  await busiest.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Mirror Left 0");
});

test("a search finds an agent in the graph and the table, and its page has every order", async ({ page }) => {
  const explorer = new Explorer(page);
  await explorer.open();
  await explorer.search.fill(" MIRROR left 0");
  await expect(explorer.drawing.locator(".found")).toHaveCount(1);
  await explorer.rows.getByRole("link").click();

  await expect(page.getByRole("region", { name: "Services" }).locator("tbody tr")).toHaveCount(1);
  await expect(explorer.orders).toHaveCount(25);
  await page.getByRole("button", { name: "Show older" }).click();
  await expect(explorer.orders).toHaveCount(50);
  const ids = (await explorer.orders.locator("summary").allTextContents()).map((text) => Number(/#(\d+)/.exec(text)?.[1]));
  expect(ids).toEqual(descending([...new Set(ids)]));
  await explorer.orders.first().locator("summary").click();
  await expect(explorer.orders.first()).toContainText(/created, .*: 0x[0-9a-f]{64}/);
});

test("a ring is marked and unrated, and a name stays text", async ({ page }) => {
  const explorer = new Explorer(page);
  await explorer.open();
  await explorer.search.fill("<img");
  await expect(explorer.rows.getByRole("link")).toContainText("<img src=x>\u{fffd}");
  await expect(page.locator("main img")).toHaveCount(0);

  await explorer.search.fill(" 1999");
  await expect(explorer.rows).toContainText("Ring");
  expect(await explorer.column(1)).toEqual([0]);
  await explorer.rows.getByRole("link").click();
  await expect(page.getByText(/Its rating leaves out \d+ orders from wallets that its own money reaches/)).toBeVisible();
});

test("the Worker caches the market, and passes on nothing else of the node", async ({ request }) => {
  const head = async (query: string) => {
    const { freshness } = (await (await request.get(`/api/market${query}`)).json()) as { freshness: { headBlock: number } };
    return freshness.headBlock;
  };
  // The node's head moves every two seconds, and a made-up query must not get past the cache.
  const heads = new Set<number>();
  for (let second = 0; second < 6; second++) {
    heads.add(await head(`?fresh=${second}`));
    await new Promise((resolve) => setTimeout(resolve, 800));
  }
  expect(heads.size).toBeLessThanOrEqual(3);
  for (const path of ["orders", "market/..%2Forders", "market/0x12"]) expect((await request.get(`/api/${path}`)).status()).toBe(404);
  expect((await request.get(`/api/market/0x${"1".repeat(40)}?before=x`)).status()).toBe(400);
});

test.describe("when the node stops answering", () => {
  test.use({ expectedErrors: /502/ });

  test("the page keeps what it has, and says so", async ({ page }) => {
    const explorer = new Explorer(page);
    await explorer.open();
    await page.route("**/api/market", (route) => route.fulfill({ status: 502, json: { error: "The node does not answer." } }));
    await expect(page.getByText("The node does not answer. This page keeps trying.")).toBeVisible({ timeout: 30_000 });
    await expect(explorer.rows).toHaveCount(25);
  });
});
