// The expected readings are those of ../shared/data/chain/SOURCES.md.
import { expect, test } from "./fixtures";
import { Records } from "./pages/records";

const units = (amount: bigint) => amount.toLocaleString("en-US");

for (const [record, paid, received] of [
  ["base-aerodrome-taxed-sell", 4671827127884123110821n + 47190173008930536473n, 70849955500013335n],
  ["base-uniswap-v3-eth-buy", 5000000000000000n, 10083924460996717903453391n],
  ["base-uniswap-v3-v2-output-fees", 5988170000000000000000n, 87637n],
  ["base-split-v3-v4-pancake", 46750000000000000000n, 10631562n],
  ["base-relayed-v3-aerodrome", 692560007n, 1726466788221334197340n],
] as const) {
  test(`${record} shows its fill, and what a pruned node leaves unknown`, async ({ page, transaction }) => {
    const hash = await new Records(page).serve(record);
    await transaction.open(hash);

    await expect(transaction.fact("Token paid")).toContainText(units(paid));
    await expect(transaction.fact("Token received")).toContainText(units(received));
    await expect(transaction.verdict).toHaveText("Inconclusive");
    await expect(transaction.card("Not checked")).toContainText("a sandwich cannot be ruled out");
    await expect(transaction.fills.getByText("Unverified", { exact: true }).first()).toBeAttached();
    await expect(page.getByRole("link", { name: hash })).toHaveAttribute("href", `https://basescan.org/tx/${hash}`);
  });
}

test("ETH that no log shows arriving is not stated as a fact", async ({ page, transaction }) => {
  await transaction.open(await new Records(page).serve("base-uniswap-v3-sell-for-eth"));

  await expect(transaction.fact("Received")).toHaveText(/^About 0.002362 ETH/);
  await expect(transaction.fact("Total")).toContainText("0.00001991 ETH");
});

test("a bundle of 500 logs gives a card for each of its three traders", async ({ page, transaction }) => {
  await transaction.open(await new Records(page).serve("base-erc4337-bundle"));

  await expect(transaction.fills).toHaveCount(3);
  for (const [trader, received] of [
    ["0x7127214c", 201362052721279187451210n],
    ["0x1440d247", 6625756350975654777790004n],
    ["0x093b4ef7", 206532699186434173409590n],
  ] as const) {
    const fill = transaction.fills.filter({ hasText: `Trader${trader}` });
    await expect(transaction.fact("Token received", fill)).toContainText(units(received));
  }
  await expect(transaction.fact("L1 fee")).toHaveText("Not in the receipt");
});

test("a deposit is no swap", async ({ page, transaction }) => {
  await transaction.open(await new Records(page).serve("base-deposit"));

  await expect(transaction.headline).toContainText("holds no swap");
  await expect(transaction.fills).toHaveCount(0);
});

test("a sandwich fails its victim's check, and leads to a front-run that is no victim", async ({ page, transaction }) => {
  const { frontRun, victim, backRun } = await new Records(page).serveSandwich();
  await transaction.open(victim);

  await expect(transaction.verdict).toHaveText("Fail");
  await expect(transaction.card("The sandwich")).toContainText("3.69% less");
  await expect(transaction.fact("Back-run")).toContainText(backRun);

  await page.getByRole("link", { name: frontRun }).click();
  await expect(transaction.fact("Position")).toHaveText("0");
  await expect(transaction.card("The sandwich")).toHaveCount(0);
});
