import { devnet } from "../support/stack";
import { expect, test } from "./fixtures";

test("the home page offers the examples and warns of the demo chain", async ({ page, shell, report }) => {
  await page.goto("/");

  await expect(page).toHaveTitle("Can you sell it again? · Capo");
  await expect(shell.banner).toContainText("Demo chain");
  const examples = page.getByRole("region", { name: "Try an example" }).getByRole("link");
  await expect(examples).toContainText(devnet.examples.map(({ label }) => label));

  await examples.filter({ hasText: "Cannot be sold" }).click();
  await report.finished();
  await expect(report.verdict).toHaveText("Scam");
  await expect(shell.banner).toBeVisible();
});

test("the simulator is not fetched until something is typed", async ({ page, shell, network }) => {
  const simulatorFiles = () => network.requested.filter((url) => url.includes("simulator"));
  await page.goto("/", { waitUntil: "networkidle" });
  await expect(shell.banner).toBeVisible();
  expect(simulatorFiles()).toEqual([]);

  await shell.search.fill("0x");
  await expect.poll(simulatorFiles).toHaveLength(1);
});

test("there is a first paint before the wasm arrives", async ({ page, shell, network }) => {
  const wasm = await network.hold("/pkg/capo-app_bg.wasm");
  await page.goto("/", { waitUntil: "domcontentloaded" });
  await expect(page.getByRole("status")).toHaveText("Loading Capo…");

  wasm.release();
  await expect(shell.search).toBeVisible();
  await expect(page.getByText("Loading Capo…")).toHaveCount(0);
});

test("an unknown path leads back home", async ({ page, shell }) => {
  await page.goto("/no/such/page");
  await expect(shell.heading).toHaveText("Page not found");
  await expect(page).toHaveTitle("Page not found · Capo");

  await page.getByRole("link", { name: "Check a token" }).click();
  await expect(page).toHaveURL("/");
});

test.describe("when a file cannot be loaded", () => {
  test.use({ expectedErrors: /Failed to (load|fetch)/ });

  test("a missing app says so", async ({ page, network }) => {
    await network.cut("/pkg/capo-app_bg.wasm");
    await page.goto("/");

    await expect(page.getByRole("status")).toContainText("Capo could not start");
  });

  test("no chain is read without the configuration", async ({ page, report, network }) => {
    await network.cut("/api/config");
    await page.goto("/");
    await expect(page.getByRole("alert").filter({ hasText: "could not load its configuration" })).toBeVisible();

    await report.open("honest");
    await expect(report.headline).toContainText("does not know which chain to read");
    expect(new Set(network.requested.map((url) => new URL(url).origin)).size).toBe(1);

    await network.restore();
    await report.checkAgain.click();
    await report.finished();
    await expect(report.verdict).toHaveText("Safe");
  });
});
