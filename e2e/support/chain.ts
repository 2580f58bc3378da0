// Acts on the devnet behind the app's back.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

import { cliPath, devnet, token } from "./stack";

export const PERMIT2 = "0x000000000022D473030F116dDEE9F6B43aC78BA3";
export const V2_ROUTER = "0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24";
export const UNIVERSAL_ROUTER = "0x6fF5693b99212Da76ad316178A184AB56D299b43";
export const ETHER = 10n ** 18n;

export async function anvil<T = string>(method: string, ...params: unknown[]): Promise<T> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const response = await fetch(devnet.anvilUrl, { method: "POST", headers: { "content-type": "application/json" }, body });
  const { result, error } = (await response.json()) as { result: T; error?: { message: string } };
  if (error) throw new Error(`${method}: ${error.message}`);
  return result;
}

const quantity = (value: bigint) => `0x${value.toString(16)}`;

/** A call whose arguments are all given as words. */
export function calldata(selector: string, ...words: (string | bigint | number)[]) {
  return selector + words.map((word) => BigInt(word).toString(16).padStart(64, "0")).join("");
}

/** An account that no other test uses, with 100 ETH. */
export async function newAccount() {
  const account = `0x${Buffer.from(crypto.getRandomValues(new Uint8Array(20))).toString("hex")}`;
  await anvil("anvil_setBalance", account, quantity(100n * ETHER));
  return account;
}

/** Gives the hash once it is mined. With its gas stated, a call that reverts is mined too. */
export async function send(from: string, to: string, data: string, value = 0n) {
  const transaction = { from, to, data, value: quantity(value), gas: quantity(1_000_000n) };
  return (await anvil<{ transactionHash: string }>("eth_sendTransactionSync", transaction)).transactionHash;
}

export async function read(to: string, data: string) {
  return BigInt((await anvil("eth_call", { to, data }, "latest")).slice(0, 66));
}

export const approve = (owner: string, token: string, spender: string, amount: bigint) =>
  send(owner, token, calldata("0x095ea7b3", spender, amount));

export const allowance = (owner: string, token: string, spender: string) =>
  read(token, calldata("0xdd62ed3e", owner, spender));

export const balanceOf = (owner: string, token: string) => read(token, calldata("0x70a08231", owner));

/** Buys a token with ETH on Uniswap V2, by default from a new account. The blocks that a sandwich scan reads follow it. */
export async function buy(name: string, { wei = ETHER / 10n, minOut = 0n, from = "" } = {}) {
  const trader = from || (await newAccount());
  const data = calldata("0xb6f9de95", minOut, 0x80, trader, 2n ** 40n, 2, token("weth"), token(name));
  const hash = await send(trader, V2_ROUTER, data, wei);
  await anvil("anvil_mine", 2, 0);
  return { trader, hash };
}

/** What a command prints, on the restricted endpoint. */
export async function capo(...words: string[]) {
  return (await promisify(execFile)(cliPath(), [...words, "--rpc-url", devnet.rpcUrl])).stdout;
}

/** What `capo attest` prints, signed if there is a key. */
export async function attest(hash: string, { key = "", format = "--json" } = {}) {
  const endpoints = [devnet.rpcUrl, devnet.logsUrl].flatMap((url) => ["--rpc-url", url]);
  const env = { CAPO_NOTARY_KEY: key };
  return (await promisify(execFile)(cliPath(), ["attest", hash, format, ...endpoints], { env })).stdout;
}
