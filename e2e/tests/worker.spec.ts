import { expect, test } from "@playwright/test";

import { devnet, token } from "../support/stack";

const APP_WASM = "/pkg/capo-app_bg.wasm";

test("the configuration points at the devnet", async ({ request }) => {
  const response = await request.get("/api/config");

  expect(response.headers()["content-type"]).toContain("application/json");
  expect(await response.json()).toEqual({
    rpcUrls: [devnet.rpcUrl, devnet.logsUrl],
    examples: devnet.examples.map((example) => ({ ...example, address: example.address.toLowerCase() })),
    demoNodeUrl: devnet.anvilUrl,
  });
});

test("the app's routes all get its page", async ({ request }) => {
  const home = await (await request.get("/")).text();
  expect(home).toMatch(/^<!doctype html>/i);

  for (const path of [`/token/${token("tax5")}`, "/token/USDC.e", "/no/such/page?query"]) {
    const response = await request.get(path, { maxRedirects: 0 });
    expect(response.status(), path).toBe(200);
    expect(await response.text(), path).toBe(home);
  }
});

test("a missing file or API route is a 404", async ({ request }) => {
  for (const path of ["/pkg/missing.js", "/pkg/missing", "/missing.png", "/api", "/api/missing"]) {
    const response = await request.get(path, { headers: { Accept: "text/html" } });
    expect(response.status(), path).toBe(404);
  }
});

test("only GET and HEAD are served", async ({ request }) => {
  expect((await request.head("/")).status()).toBe(200);

  const response = await request.post("/api/config");
  expect(response.status()).toBe(405);
  expect(response.headers().allow).toBe("GET, HEAD");
});

test("wasm has the type that streaming compilation needs", async ({ request }) => {
  const response = await request.get(APP_WASM);

  expect(response.headers()["content-type"]).toBe("application/wasm");
  expect(WebAssembly.validate(new Uint8Array(await response.body()))).toBe(true);
});

test("a cached file is revalidated, and sent again only if it changed", async ({ request }) => {
  for (const path of ["/", `/token/${token("tax5")}`, APP_WASM]) {
    const { etag = "", "cache-control": caching } = (await request.get(path)).headers();
    const statusWith = async (tag: string) => (await request.get(path, { headers: { "If-None-Match": tag } })).status();

    expect(caching, path).toBe("no-cache");
    expect(await statusWith(etag), path).toBe(304);
    expect(await statusWith('"older"'), path).toBe(200);
  }
});

test("every kind of response carries the security headers", async ({ request }) => {
  for (const path of ["/", APP_WASM, "/api/config", "/api/missing", "/pkg/missing.js"]) {
    expect((await request.get(path)).headers(), path).toMatchObject({
      "content-security-policy": expect.stringContaining("frame-ancestors 'none'"),
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    });
  }
});

test("the page may not run an inline script", async ({ page }) => {
  await page.goto("/");

  const blockedBy = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
      }),
  );

  expect(blockedBy).toBe("script-src-elem");
  await expect(page).not.toHaveTitle("ran");
});

test("the page may call any HTTPS or local endpoint, and no other", async ({ page }) => {
  // The requests are answered here, so only the policy can stop one.
  await page.route("**/own-rpc", (route) => route.fulfill({ headers: { "Access-Control-Allow-Origin": "*" } }));
  await page.goto("/");
  const reaches = (origin: string) =>
    page.evaluate((url) => fetch(url).then(({ ok }) => ok, () => false), `${origin}/own-rpc`);

  expect(await reaches("https://rpc.invalid")).toBe(true);
  expect(await reaches(devnet.rpcUrl)).toBe(true);
  expect(await reaches(devnet.rpcUrl.replace("127.0.0.1", "localhost"))).toBe(true);
  expect(await reaches("http://rpc.invalid")).toBe(false);
});
