import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

import { cliPath, devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

for (const name of ["blacklist", "usdc"]) {
  test(`the download for ${name} is what the command on the page prints`, async ({ page, report }) => {
    await report.open(name, "?size=0.25+ETH");
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download JSON" }).click();
    const saved = await readFile(await (await download).path(), "utf8");

    const command = (await report.command.textContent()) ?? "";
    // Without these the command would read Base.
    expect(command).toContain(`--rpc-url '${devnet.rpcUrl}' --rpc-url '${devnet.logsUrl}'`);
    expect(command).toContain(`--block ${await report.block()} --size '0.25 ETH'`);
    const script = `capo() { "$0" "$@"; }; ${command} --json`;
    const { stdout } = await promisify(execFile)("bash", ["-c", script, cliPath()]);

    expect(saved).toBe(stdout);
  });
}

test("the command never shows the user's own RPC URL", async ({ page, shell, report }) => {
  await shell.store("capo.rpc-url.v1", `${devnet.logsUrl}?key=secret`);
  await report.open("honest");

  await expect(report.command).toHaveText(/^capo vet 0x\w{40} --block \d+ --size '\$100'$/);
  await expect(page.getByRole("main")).not.toContainText("secret");
});

test("a link to a block stays there, says so, and leads back to the latest", async ({ page, report, request }) => {
  await report.open("tax5");
  const block = await report.block();
  await page.getByRole("button", { name: "Copy link to this block" }).click();
  await expect(page.getByText("Copied")).toBeVisible();
  await request.post(devnet.anvilUrl, { data: { jsonrpc: "2.0", id: 1, method: "evm_mine", params: [] } });

  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await report.setSize("$250");
  await expect(report.fact(report.trip, "You pay")).toContainText("$250.00");
  expect(await report.block()).toBe(block);
  await expect(page.getByText("The token may have changed since")).toBeVisible();

  await page.getByRole("link", { name: "Check the latest block" }).click();
  await expect.poll(() => report.block()).toBeGreaterThan(block);
  await expect(report.size).toHaveValue("$250");
});

test("a block that is no number is ignored aloud, and one that is yet to come is refused", async ({ page, report }) => {
  await report.open("honest", "?block=soon");
  await expect(page.getByText("block is not a number")).toBeVisible();
  await expect(report.verdict).toHaveText("Safe");

  await page.goto(`/token/${token("honest")}?block=999999999`);
  await expect(report.verdict).toHaveText("Nothing to check");
  await expect(report.headline).toContainText(/block/i);
});
