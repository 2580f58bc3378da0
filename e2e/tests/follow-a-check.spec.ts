import type { Page } from "@playwright/test";

import { token } from "../support/stack";
import { expect, test } from "./fixtures";

/** The worker starts before the app does, so only the app's taking it shows that a check is running. */
async function checkHasBegun(page: Page): Promise<void> {
  await expect.poll(() => page.workers()).toHaveLength(1);
  await expect.poll(() => page.evaluate(() => "earlySimulator" in globalThis)).toBe(false);
}

test("checks appear as they finish, and the verdict waits for the last", async ({ report, network }) => {
  const rpc = await network.hold();
  await report.start("tax5");

  const priced = report.price.getByText("Unverified");
  await expect(async () => {
    rpc.step();
    await expect(priced).toBeVisible({ timeout: 500 });
  }).toPass({ intervals: [0] });
  await expect(report.check("sell")).toContainText("Running");
  await expect(report.verdict).toHaveText("Checking");
  await expect(report.score).toHaveCount(0);

  rpc.release();
  await report.finished();
  await report.check("sell").getByRole("heading").click();
  await expect(report.check("sell").getByRole("definition").first()).toBeVisible();
  await expect(report.verdict).toHaveText("Caution");
});

test("cancelling ends the worker, and the check can be run again", async ({ page, report, network }) => {
  const rpc = await network.hold();
  await report.start("honest");
  await checkHasBegun(page);

  await report.cancel.click();
  await expect(report.verdict).toHaveText("Cancelled");
  await expect.poll(() => page.workers()).toHaveLength(0);

  rpc.release();
  await report.checkAgain.click();
  await report.finished();
  await expect(report.verdict).toHaveText("Safe");
});

test("cancelling halfway leaves no partial report to be taken for an answer", async ({ page, report, network }) => {
  const rpc = await network.hold();
  await report.start("blacklist");
  await expect(async () => {
    rpc.step();
    await expect(report.powers).toContainText("still looking", { timeout: 500 });
  }).toPass({ intervals: [0] });

  await report.cancel.click();
  rpc.release();
  await expect.poll(() => page.workers()).toHaveLength(0);
  await expect(report.verdict).toHaveText("Cancelled");
  await expect(report.powers).toHaveCount(0);
  await expect(report.command).toHaveCount(0);
});

test("a check that was left behind cannot paint over the next", async ({ page, shell, report, network }) => {
  const rpc = await network.hold();
  await report.start("honest");
  await checkHasBegun(page);
  const leftBehind = page.workers()[0]?.waitForEvent("close");

  await shell.searchFor(token("honeypot"));
  await leftBehind;
  rpc.release();

  await report.finished();
  await expect(shell.heading).toHaveText("MARMOT Moon Marmot");
  await expect(report.verdict).toHaveText("Scam");
});

test("a wallet's address gets an explanation and no verdict", async ({ page, report }) => {
  await page.goto(`/token/0x${"12".repeat(20)}`);
  await report.finished();

  await expect(report.verdict).toHaveText("Nothing to check");
  await expect(report.headline).toContainText("is a wallet");
  await expect(report.score).toHaveCount(0);
});

test("a dead endpoint is named as the fault, and the check recovers with it", async ({ shell, report, network }) => {
  await network.cut();
  await report.open("honeypot");

  await expect(report.verdict).toHaveText("Could not read the chain");
  await expect(report.headline).toContainText("could not be reached");
  await expect(report.panel.getByRole("button", { name: "Change the RPC URL" })).toBeVisible();
  await expect(shell.settingsButton).toContainText("Offline");

  await network.restore();
  await report.checkAgain.click();
  await report.finished();
  await expect(report.verdict).toHaveText("Scam");
  await expect(shell.banner).toBeVisible();
});

test.describe("a broken simulator is an error, not a wait", () => {
  test.use({ expectedErrors: /Failed to (load|fetch)/ });

  for (const file of ["/simulator.js", "/pkg/capo-simulator_bg.wasm"]) {
    test(`without ${file}`, async ({ report, network }) => {
      await network.cut(file);
      await report.open("honest");

      await expect(report.headline).toContainText("could not be loaded");
    });
  }

  test("from another release", async ({ report, network }) => {
    await network.rewriteReports('"verdict"', '"renamed"');
    await report.open("honest");

    await expect(report.headline).toContainText("Reload the page");
  });

  test("that stalls", async ({ page, report, network }) => {
    await page.clock.install();
    await network.hold("/pkg/capo-simulator_bg.wasm");
    await report.start("honest");
    await checkHasBegun(page);

    await page.clock.fastForward("03:00");
    await expect(report.headline).toContainText("did not finish in time");
  });
});
