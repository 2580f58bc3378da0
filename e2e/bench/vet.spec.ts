// Times the token check in Chromium. `cargo xtask bench vet` runs it, and reads the file that it writes.

import { readFileSync, writeFileSync } from "node:fs";

import { type Browser, expect, test } from "@playwright/test";

import { devnet, token } from "../support/stack";

/** The same tokens as in the native benchmark. */
const TRADED = ["honest", "tax5", "blacklist", "honeypot", "sim-aware"];
const SAMPLE_STEP = 6;

interface Timings {
  saleMs?: number;
  saleFromLoadMs?: number;
  wholeMs?: number;
  longestTaskMs: number;
  longestBlockMs: number;
}

interface Run extends Required<Timings> {
  roundTrips: number;
  calls: number;
  memoryBytes: number;
  residentBytes: number;
}

declare global {
  var timings: Timings;
}

/** Runs in the page. The clock starts when the page asks its simulator, as the fork's does once anvil is up. */
function watchSimulator(): void {
  const timings: Timings = (globalThis.timings = { longestBlockMs: 0, longestTaskMs: 0 });
  globalThis.Worker = class extends Worker {
    override postMessage(request: string): void {
      super.postMessage(request);
      const start = performance.now();
      new PerformanceObserver((tasks) => {
        for (const { startTime, duration } of tasks.getEntries()) {
          if (startTime + duration > start) timings.longestTaskMs = Math.max(timings.longestTaskMs, duration);
        }
      }).observe({ type: "longtask" });
      // A timer that is late shows how long the page was busy, however briefly.
      let tick = start;
      setTimeout(() => {
        tick = performance.now();
        setInterval(() => {
          timings.longestBlockMs = Math.max(timings.longestBlockMs, performance.now() - tick);
          tick = performance.now();
        }, 4);
      });
      this.addEventListener("message", ({ data }: MessageEvent<string>) => {
        const { report } = JSON.parse(data) as { report?: { complete: boolean; checks: { id: string; status: string }[] } };
        if (report?.checks.some(({ id, status }) => id === "sell" && status !== "pending")) {
          timings.saleMs ??= performance.now() - start;
          timings.saleFromLoadMs ??= performance.now();
        }
        if (report?.complete) timings.wholeMs = performance.now() - start;
      });
    }
  };
}

/** The most that a tab's process has held, with and without the pages of Chromium's own code. Linux only. */
async function peakMemory(browser: Browser): Promise<Pick<Run, "memoryBytes" | "residentBytes">> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const tabs = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${String(id)}/status`, "utf8"));
  const bytes = (status: string, field: string) => 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]);
  return {
    memoryBytes: Math.max(...tabs.map((tab) => bytes(tab, "VmHWM") - bytes(tab, "RssFile"))),
    residentBytes: Math.max(...tabs.map((tab) => bytes(tab, "VmHWM"))),
  };
}

/** In a new context, so nothing is cached. */
async function check(browser: Browser, address: string): Promise<Run> {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.addInitScript(watchSimulator);
  await fetch(`${devnet.rpcUrl}/stats`, { method: "DELETE" });
  await page.goto(`/token/${address}`);
  await expect.poll(() => page.evaluate(() => timings.wholeMs), { timeout: 120_000, intervals: [500] }).toBeDefined();
  const measured = (await page.evaluate(() => timings)) as Required<Timings>;
  const { roundTrips, calls } = (await (await fetch(`${devnet.rpcUrl}/stats`)).json()) as Run;
  const memory = await peakMemory(browser);
  await context.close();
  return { ...measured, roundTrips, calls, ...memory };
}

function sorted(runs: Run[], field: keyof Run): number[] {
  return runs.map((run) => Math.ceil(run[field])).sort((a, b) => a - b);
}

test("the token check", async ({ browser }) => {
  const traded: Run[] = [];
  for (const key of TRADED) traded.push(await check(browser, token(key)));
  const sample: Run[] = [];
  for (const { token } of devnet.cases.filter((_, index) => index % SAMPLE_STEP === 0)) {
    sample.push(await check(browser, token));
  }
  // The most functions, and the most hostile code.
  const heavy: Run[] = [];
  for (const key of ["usdc", "many-reads", "endless-loops", "huge-returns"]) heavy.push(await check(browser, token(key)));

  const median = (runs: Run[], field: keyof Run) => sorted(runs, field)[runs.length >> 1];
  const most = (field: keyof Run) => sorted([...traded, ...sample, ...heavy], field).at(-1);
  const figures = {
    sale: { milliseconds: median(traded, "saleMs"), fromLoad: median(traded, "saleFromLoadMs") },
    whole: {
      milliseconds: median(sample, "wholeMs"),
      roundTrips: median(sample, "roundTrips"),
      calls: median(sample, "calls"),
    },
    heavyMilliseconds: heavy.map(({ wholeMs }) => Math.ceil(wholeMs)),
    longestBlockMilliseconds: most("longestBlockMs"),
    longestTaskMilliseconds: most("longestTaskMs"),
    memoryBytes: most("memoryBytes"),
    residentBytes: most("residentBytes"),
  };
  console.log(figures);
  writeFileSync(process.env.CAPO_FIGURES ?? "", JSON.stringify(figures));
});
