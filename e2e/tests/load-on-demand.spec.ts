import { expect, test } from "./fixtures";

const PAGE = "/approvals";
const CHUNK = /\/pkg\/[0-9a-f]{16}\/\w+\.wasm$/;
const isChunk = (url: URL) => CHUNK.test(url.pathname);
const NOT_LOADED = "could not be loaded";

test.beforeEach(async ({ request }) => {
  const page = await (await request.get("/")).text();
  test.skip(!page.includes("data-part"), "a --dev build is in one piece");
});

test("the home page asks for no chunk", async ({ page, shell, network }) => {
  await page.goto("/", { waitUntil: "networkidle" });
  await expect(shell.banner).toBeVisible();

  expect(network.requested.filter((url) => CHUNK.test(url))).toEqual([]);
});

test("a link to a page fetches its chunks beside the app, and once", async ({ page, shell, network }) => {
  const chunks = () => network.requested.filter((url) => CHUNK.test(url));
  const app = await network.hold("/pkg/capo-app_bg.wasm");
  await page.goto(PAGE, { waitUntil: "domcontentloaded" });
  await expect.poll(chunks).not.toEqual([]);
  const early = chunks();

  app.release();
  await expect(shell.heading).toBeVisible();
  expect(chunks()).toEqual(early);
});

test("a page that is left while it loads does not appear later", async ({ page, shell, network }) => {
  const chunks = await network.hold(isChunk);
  await page.goto(PAGE, { waitUntil: "domcontentloaded" });
  await expect(page.getByRole("main").getByRole("status")).toHaveText("Loading…");

  await page.getByRole("link", { name: "Capo", exact: true }).click();
  const arrived = page.waitForEvent("requestfinished", (request) => CHUNK.test(request.url()));
  chunks.release();
  await arrived;
  await expect(shell.heading).toContainText("Before you buy it");
});

test.describe("when a chunk does not arrive", () => {
  test.use({ expectedErrors: /Failed to (load|fetch|execute)/ });

  test("the page says so, and can try again", async ({ page, shell, network }) => {
    await network.cut(isChunk);
    await page.goto(PAGE);
    await expect(page.getByRole("main").getByRole("alert")).toContainText(NOT_LOADED);

    await network.restore();
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(shell.heading).toBeVisible();
  });

  test("after a deploy, the old app gets no chunk of the new, and a reload mends it", async ({ page, shell }) => {
    // The server has another build than the app if the app's build is one that it does not have.
    await page.route(isChunk, async (route) => {
      const url = route.request().url().replace(/[0-9a-f]{16}/, "0".repeat(16));
      await route.fulfill({ response: await route.fetch({ url }) });
    });
    await page.goto(PAGE);
    await expect(page.getByRole("main").getByRole("alert")).toContainText("If Capo was updated");

    await page.unrouteAll({ behavior: "wait" });
    await page.getByRole("button", { name: "Reload the page" }).click();
    await expect(shell.heading).toBeVisible();
  });
});

test.describe("when a deploy falls between the app's script and its wasm", () => {
  test.use({ expectedErrors: /WebAssembly|Import #\d+/ });

  test("the app refuses to start, as the script would load the wrong chunks", async ({ page }) => {
    await page.route("/pkg/capo-app.js", async (route) => {
      const response = await route.fetch();
      const script = await response.text();
      const build = /\.\/([0-9a-f]{16})\//.exec(script)?.[1] ?? "no build is named";
      await route.fulfill({ response, body: script.replaceAll(build, "0".repeat(16)) });
    });
    await page.goto("/");

    await expect(page.getByRole("status")).toContainText("Capo could not start. Reload the page");
  });
});
