import { existsSync, readFileSync } from "node:fs";

import { type Page, test } from "@playwright/test";

import { isEndpoint } from "./network";

const FOLDER = new URL("../../../../shared/data/chain/", import.meta.url);

interface Receipt {
  transactionHash: string;
  blockNumber: string;
}
interface Call {
  id: number;
  method: string;
  params: unknown[];
}
type Methods = Record<string, (first: unknown) => unknown>;

function load<T>(name: string) {
  test.skip(!existsSync(FOLDER) && !process.env.CAPO_REQUIRE_DATA, "../shared/data is not beside this clone");
  return JSON.parse(readFileSync(new URL(`${name}.json`, FOLDER), "utf8")) as T;
}

/** Stands in for the endpoints with real records, and like a node that has pruned all else. */
export class Records {
  constructor(private readonly page: Page) {}

  /** Gives the hash of the record's transaction. */
  async serve(name: string) {
    const { transaction, receipt } = load<{ transaction: unknown; receipt: Receipt }>(name);
    const only = (record: unknown) => (hash: unknown) => (hash === receipt.transactionHash ? record : null);
    await this.answer({
      eth_chainId: () => "0x2105",
      eth_getTransactionByHash: only(transaction),
      eth_getTransactionReceipt: only(receipt),
    });
    return receipt.transactionHash;
  }

  /** Gives the hashes of the sandwich that opens the block. */
  async serveSandwich() {
    const receipts = load<Receipt[]>("ethereum-17173049-receipts");
    await this.answer({
      eth_chainId: () => "0x1",
      eth_getTransactionByHash: () => null,
      eth_getTransactionReceipt: (hash) => receipts.find((receipt) => receipt.transactionHash === hash) ?? null,
      eth_getBlockReceipts: (block) => (block === receipts[0]?.blockNumber ? receipts : null),
    });
    const [frontRun = "", victim = "", backRun = ""] = receipts.map((receipt) => receipt.transactionHash);
    return { frontRun, victim, backRun };
  }

  private async answer(methods: Methods) {
    const reply = ({ id, method, params }: Call) => {
      const serve = methods[method];
      const outcome = serve ? { result: serve(params[0]) } : { error: { code: -32601, message: "Method not found" } };
      return { jsonrpc: "2.0", id, ...outcome };
    };
    await this.page.route(isEndpoint, (route) => {
      const calls = route.request().postDataJSON() as Call | Call[];
      const json = Array.isArray(calls) ? calls.map(reply) : reply(calls);
      return route.fulfill({ json, headers: { "Access-Control-Allow-Origin": "*" } });
    });
  }
}
