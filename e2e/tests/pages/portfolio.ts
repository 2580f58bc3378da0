import { readFile } from "node:fs/promises";

import { expect, type Page } from "@playwright/test";

import { anvil } from "../../support/chain";
import { devnet, token } from "../../support/stack";

/** `/portfolio` */
export class Portfolio {
  readonly verified;
  readonly unverified;
  readonly added;

  constructor(private readonly page: Page) {
    this.verified = page.getByRole("region", { name: "Verified value", exact: true });
    this.unverified = page.getByRole("region", { name: "Unverified value" });
    this.added = page.getByRole("region", { name: "Add tokens" });
  }

  async open(wallet: string) {
    await this.page.goto(`/portfolio/${wallet}`);
    await expect(this.page.getByRole("button", { name: "Export CSV" })).toBeEnabled({ timeout: 30_000 });
  }

  /** Stores purchases for ETH as the swap page does. */
  async remember(account: string, purchases: { hash: string; bought: string }[]) {
    const swaps = purchases.map(async ({ hash, bought }) => {
      const receipt = await anvil<{ blockNumber: string } | null>("eth_getTransactionReceipt", hash);
      const [block, tokenIn] = [Number(receipt?.blockNumber ?? 1), `0x${"00".repeat(20)}`];
      return { chainId: devnet.chainId, account, hash, block, tokenIn, tokenOut: token(bought) };
    });
    const json = JSON.stringify(await Promise.all(swaps));
    await this.page.addInitScript((json) => localStorage.setItem("capo.swaps.v1", json), json);
  }

  async add(...tokens: string[]) {
    await this.added.getByRole("textbox").fill(tokens.join(", "));
    await this.added.getByRole("textbox").press("Enter");
  }

  row(symbol: string) {
    return this.page.getByRole("row").filter({ has: this.page.getByRole("link", { name: symbol, exact: true }) });
  }

  async exported() {
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Export CSV" }).click();
    return readFile(await (await download).path(), "utf8");
  }
}
