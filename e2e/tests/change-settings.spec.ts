import { appUrl, devnet } from "../support/stack";
import { expect, test } from "./fixtures";

// Spelled out, because what a release has stored must keep opening in later ones.
const RPC_URL_KEY = "capo.rpc-url.v1";
const THEME_KEY = "capo.theme.v1";

/** The restricted endpoint, under a name that tells it from the default. */
const OWN_URL = devnet.rpcUrl.replace("127.0.0.1", "localhost");

test("a saved endpoint replaces the defaults until it is reset", async ({ page, shell, report, network }) => {
  await page.goto("/");
  await shell.submitRpcUrl(` ${OWN_URL} `);
  await expect(shell.settings.getByRole("status")).toContainText("Saved. Demo chain answered at block");
  expect(await shell.stored(RPC_URL_KEY)).toBe(OWN_URL);

  network.requested.length = 0;
  await report.open("honest");
  await expect(report.verdict).toHaveText("Caution");
  const endpoints = network.requested.filter((url) => !url.startsWith(appUrl)).map((url) => new URL(url).origin);
  expect(new Set(endpoints)).toEqual(new Set([new URL(OWN_URL).origin]));

  await shell.settingsButton.click();
  await expect(shell.rpcUrl).toHaveValue(OWN_URL);
  await shell.settings.getByRole("button", { name: "Use the defaults" }).click();
  await expect(shell.rpcUrl).toHaveValue("");
  expect(await shell.stored(RPC_URL_KEY)).toBeNull();
  await expect.poll(() => network.requested.some((url) => url.startsWith(devnet.rpcUrl))).toBe(true);
});

test("a malformed or dead endpoint is not saved", async ({ page, shell, network }) => {
  await network.cut(OWN_URL);
  await page.goto("/");

  for (const [url, cause] of [
    ["my node", "starts with https://"],
    [OWN_URL, "could not be reached"],
  ] as const) {
    await shell.submitRpcUrl(url);
    await expect(shell.settings.getByRole("alert")).toContainText(cause);
    expect(await shell.stored(RPC_URL_KEY)).toBeNull();
    await page.keyboard.press("Escape");
  }
});

test("corrupt settings fall back to the defaults", async ({ page, shell }) => {
  await shell.store(RPC_URL_KEY, '{"not": "a url"');
  await shell.store(THEME_KEY, "purple");
  await page.goto("/");

  await expect(shell.settingsButton).toContainText("Demo chain");
  await expect(shell.themeSwitch).toHaveAccessibleName("Use the dark theme");
});

test("without storage, a setting holds for the visit and says so", async ({ page, shell }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    }),
  );
  await page.goto("/");
  await shell.submitRpcUrl(OWN_URL);

  await expect(shell.settings.getByRole("status")).toContainText("lasts until you reload");
});

test("the theme follows the system until it is switched, and never flashes", async ({ page, shell, network }) => {
  const html = page.locator("html");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  await expect(shell.themeSwitch).toHaveAccessibleName("Use the light theme");
  await shell.themeSwitch.click();
  expect(await shell.stored(THEME_KEY)).toBe("light");

  const wasm = await network.hold("/pkg/capo-app_bg.wasm");
  await page.reload({ waitUntil: "domcontentloaded" });
  await expect(html).toHaveCSS("color-scheme", "light");

  wasm.release();
  await shell.themeSwitch.click();
  await expect(html).toHaveCSS("color-scheme", "light dark");
  expect(await shell.stored(THEME_KEY)).toBeNull();
});
