import type { Page } from "@playwright/test";

import { attest, buy } from "../support/chain";
import { expect, test } from "./fixtures";

/** The private key 1, and its address. */
const KEY = "1".padStart(64, "0");
const SIGNER = "0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf";

const outcome = (page: Page) => page.getByRole("region", { name: "Outcome" });
const part = (page: Page, id: string) => page.getByRole("region", { name: "The file" }).locator(`[data-check="${id}"] .status`);
const choose = (page: Page, text: string | Buffer) =>
  page.getByLabel("Choose a file").setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text) });

let signed = "";
test.beforeEach(async ({ page }) => {
  signed ||= await attest((await buy("usdc")).hash, { key: KEY });
  await page.goto("/verify");
  await expect(outcome(page)).toContainText("No attestation yet");
});

test("a signed file that is chosen with the keyboard matches, and names its signer", async ({ page, transaction }) => {
  const chooser = page.waitForEvent("filechooser");
  await page.getByLabel("Choose a file").press("Space");
  await (await chooser).setFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(signed) });

  await expect(outcome(page).getByRole("heading")).toHaveText("Match");
  await expect(transaction.fact("Signer")).toContainText(SIGNER);
  await expect(part(page, "signature")).toHaveText("Match");
  await expect(transaction.card("What the chain shows")).toContainText("paid 0.1 ETH");

  await page.getByRole("link", { name: "Open the full check" }).click();
  await expect(transaction.fact("Paid")).toHaveText("0.1 ETH");
});

test("a file can be dropped anywhere", async ({ page, shell }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.json"));
    return data;
  }, signed);
  await shell.heading.dispatchEvent("drop", { dataTransfer });

  await expect(outcome(page).getByRole("heading")).toHaveText("Match");
  await expect(page.getByText("dropped.json")).toBeVisible();
});

test("pasted JSON is verified, and kept from the search", async ({ page, context, shell }) => {
  await context.grantPermissions(["clipboard-write"]);
  await shell.heading.click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), signed);
  await page.keyboard.press("ControlOrMeta+V");

  await expect(outcome(page).getByRole("heading")).toHaveText("Match");
  await expect(shell.search).toBeEmpty();
});

test("a changed amount is a mismatch, and has no signer", async ({ page, transaction }) => {
  await choose(page, signed.replace(/("amountOut": ")/, "$19"));

  await expect(outcome(page).getByRole("heading")).toHaveText("Mismatch");
  for (const id of ["hash", "signature", "fills"]) await expect(part(page, id)).toHaveText("Mismatch");
  await expect(part(page, "cost")).toHaveText("Match");
  await expect(transaction.fact("Signer")).not.toContainText(SIGNER);
});

test("what the endpoint cannot rerun is unknown, and the signature is still checked", async ({ page, network }) => {
  await network.cut();
  await choose(page, signed);

  await expect(outcome(page).getByRole("heading")).toHaveText("Unknown", { timeout: 45_000 });
  await expect(part(page, "signature")).toHaveText("Match");

  await network.restore();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(outcome(page).getByRole("heading")).toHaveText("Match");
});

test("a file that is no attestation is told why", async ({ page }) => {
  for (const [contents, reason] of [
    ["", "is empty"],
    [signed.slice(0, 200), "not JSON"],
    ['{"verdict": "<b>pass</b>"}', "not an attestation"],
    [Buffer.alloc(5 << 20), "over 4 MB"],
  ] as const) {
    await choose(page, contents);
    await expect(outcome(page).getByRole("paragraph")).toContainText(reason);
  }
});
