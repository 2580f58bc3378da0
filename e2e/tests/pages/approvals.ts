import { expect, type Page } from "@playwright/test";

import { approve, calldata, newAccount, PERMIT2, send, UNIVERSAL_ROUTER, V2_ROUTER } from "../../support/chain";
import { token } from "../../support/stack";

export const UNLIMITED = 2n ** 256n - 1n;
/** Noon on 1 June 2035. */
const EXPIRY = 2_064_312_000;

/** `/approvals` */
export class Approvals {
  readonly card;
  readonly rows;
  readonly news;
  readonly prompt;
  readonly coverage;
  readonly tokenField;

  constructor(private readonly page: Page) {
    this.card = page.getByRole("region", { name: "Allowances" });
    this.rows = this.card.getByRole("listitem");
    this.news = this.card.getByRole("status");
    this.prompt = page.getByRole("dialog", { name: "Demo wallet" });
    this.coverage = page.getByRole("region", { name: "What Capo looked at" });
    this.tokenField = page.getByLabel("The address of a token");
  }

  static async account() {
    return Approvals.grant(await newAccount());
  }

  /** Gives an unlimited allowance, a limited one, one in Permit2, and one of a token that Capo does not know. */
  static async grant(account: string) {
    await approve(account, token("usdc"), PERMIT2, UNLIMITED);
    await approve(account, token("weth"), V2_ROUTER, 15n * 10n ** 17n);
    await send(account, PERMIT2, calldata("0x87517c45", token("usdc"), UNIVERSAL_ROUTER, 250_000_000, EXPIRY));
    await approve(account, token("tax5"), V2_ROUTER, UNLIMITED);
    return account;
  }

  /** With the demo's wallet. */
  async connect(account: string) {
    await this.page.addInitScript((account) => localStorage.setItem("capo.demo-account.v1", account), account);
    await this.open("Demo wallet");
  }

  async open(wallet: string) {
    await this.page.goto("/approvals");
    await this.page.getByRole("button", { name: "Connect a wallet" }).click();
    await this.page.getByRole("button", { name: wallet }).click();
    await expect(this.card).toBeVisible();
  }

  async add(text: string) {
    await this.tokenField.fill(text);
    await this.tokenField.press("Enter");
  }

  async answer(choice: "Confirm" | "Reject") {
    await this.prompt.getByRole("button", { name: choice }).click();
  }
}
