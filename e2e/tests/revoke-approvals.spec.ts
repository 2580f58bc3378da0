import type { Hex } from "viem";

import { allowance, calldata, newAccount, PERMIT2, read, UNIVERSAL_ROUTER, V2_ROUTER } from "../support/chain";
import { token } from "../support/stack";
import { expect, test } from "./fixtures";
import { Approvals, UNLIMITED } from "./pages/approvals";

const permitted = (owner: string) => read(PERMIT2, calldata("0x927da105", owner, token("usdc"), UNIVERSAL_ROUTER));

test("allowances are listed with their spender, amount and expiry, the unlimited first", async ({ approvals }) => {
  await approvals.connect(await Approvals.account());

  await expect(approvals.rows).toHaveText([
    new RegExp(`^USDCUnlimited.*Permit2${PERMIT2}.*Never`),
    new RegExp(`^WETHUp to 1.5.*Uniswap V2 router${V2_ROUTER}`),
    /^USDCUp to 250.*Universal Router, through Permit2.*2035/,
  ]);
  await expect(approvals.card).toContainText("3 allowances, 1 unlimited");
  await expect(approvals.coverage).toContainText("Other tokens, other apps’ contracts and expired allowances are not listed");
});

test("a wallet with none is told how far that holds", async ({ approvals }) => {
  await approvals.connect(await newAccount());

  await expect(approvals.card).toContainText(/No allowances among the \d+ tokens that Capo looked at/);
});

test("an added token is looked at, and remembered", async ({ page, approvals }) => {
  const account = await Approvals.account();
  await approvals.connect(account);
  for (const [typed, cause] of [
    ["0x12", "40 characters"],
    [account, "is a wallet"],
  ] as const) {
    await approvals.add(typed);
    await expect(page.getByRole("region", { name: "Add a token" }).getByRole("alert")).toContainText(cause);
  }

  await approvals.add(token("tax5"));
  await expect(approvals.rows.filter({ hasText: "TROLL" })).toContainText("Name not verified");
  await page.reload();
  await expect(approvals.rows.filter({ hasText: "TROLL" })).toContainText("Unlimited");
});

test("one is revoked with the keyboard, and the focus goes to the news of it", async ({ page, approvals }) => {
  const account = await Approvals.account();
  await approvals.connect(account);

  await page.getByRole("button", { name: "Revoke WETH for Uniswap V2 router" }).press("Enter");
  await approvals.prompt.getByRole("button", { name: "Confirm" }).press("Enter");

  await expect(approvals.news).toHaveText("Revoked 1 allowance.");
  await expect(approvals.news).toBeFocused();
  await expect(approvals.rows).toHaveCount(2);
  expect(await allowance(account, token("weth"), V2_ROUTER)).toBe(0n);
  expect(await allowance(account, token("usdc"), PERMIT2)).toBe(UNLIMITED);
});

test("all are revoked in turn, and a refusal midway keeps what was done", async ({ page, approvals }) => {
  const account = await Approvals.account();
  await approvals.connect(account);

  await page.getByRole("button", { name: "Revoke all 3" }).click();
  await approvals.answer("Confirm");
  await expect(approvals.news).toHaveText("Confirm in your wallet. 1 of 3 done.");
  await approvals.answer("Reject");
  await expect(approvals.news).toContainText("You declined");
  await expect(approvals.rows).toHaveCount(2);

  await page.getByRole("button", { name: "Revoke all 2" }).click();
  await approvals.answer("Confirm");
  await approvals.answer("Confirm");
  await expect(approvals.news).toHaveText("Revoked 2 allowances.");
  expect(await permitted(account)).toBe(0n);
});

test("an endpoint that fails gives unknown, and never an empty list", async ({ page, approvals, network }) => {
  await approvals.connect(await Approvals.account());
  await expect(approvals.rows).toHaveCount(3);

  await network.cut();
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(approvals.card.getByRole("alert")).toContainText("Your allowances are unknown");

  await network.restore();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(approvals.rows).toHaveCount(3);
});

test.describe("with a wallet extension", () => {
  test.beforeEach(async ({ page, wallet, approvals }) => {
    await wallet.install();
    await Approvals.grant(wallet.account);
    await approvals.open("Test wallet");
    await expect(page.getByRole("button", { name: "Revoke all 3" })).toBeVisible();
  });

  test("one that can batch revokes all at one prompt, once it is on the right network", async ({ page, wallet, approvals }) => {
    wallet.atomic = "supported";
    await wallet.switchChain(1);

    await page.getByRole("button", { name: "Revoke all 3" }).click();
    await wallet.confirm();

    await expect(approvals.news).toHaveText("Revoked 3 allowances.");
    expect(wallet.asked).toBe(1);
    expect(await permitted(wallet.account)).toBe(0n);
    expect(await allowance(wallet.account, token("usdc"), PERMIT2)).toBe(0n);
  });

  test("an amount that was edited in the wallet is not called revoked", async ({ page, wallet, approvals }) => {
    await page.getByRole("button", { name: "Revoke USDC for Permit2" }).click();
    await wallet.confirm({ data: calldata("0x095ea7b3", PERMIT2, 5_000_000) as Hex });

    await expect(approvals.news).toContainText("does not show 1 allowance as revoked");
    await expect(approvals.rows.filter({ hasText: "Up to 5" })).toHaveCount(1);
  });

  test("a prompt that is never answered can be left", async ({ page, wallet, approvals }) => {
    const revokeAll = page.getByRole("button", { name: "Revoke all 3" });
    await revokeAll.click();
    await wallet.prompt();
    await expect(revokeAll).toBeDisabled();

    await page.getByRole("button", { name: "Stop waiting" }).press("Enter");
    await expect(approvals.news).toContainText("stopped waiting");
    await expect(approvals.news).toBeFocused();
    await expect(revokeAll).toBeEnabled();
  });

  test("another account gets its own list, and none of the last one's revoking", async ({ page, wallet, approvals }) => {
    await page.getByRole("button", { name: "Revoke all 3" }).click();
    await wallet.prompt();
    await wallet.switchAccount();

    await expect(approvals.card).toContainText("No allowances");
    await expect(approvals.news).toBeEmpty();
  });
});
