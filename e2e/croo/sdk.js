// The official SDK, unmodified, for the scripts that the Rust tests run against the local CROO.
import { setTimeout as sleep } from "node:timers/promises";
import { AgentClient } from "@croo-network/sdk";

const { CROO_URL, RPC_URL } = process.env;
// Its default endpoint is Base itself.
if (!CROO_URL || !RPC_URL) throw new Error("CROO_URL and RPC_URL must name the devnet");

const silent = { info() {}, warn() {}, error() {}, debug() {} };

export function client(key) {
  const wsURL = `${CROO_URL.replace("http", "ws")}/ws`;
  return new AgentClient({ baseURL: CROO_URL, wsURL, rpcURL: RPC_URL, logger: silent }, key);
}

export async function reaches(agent, orderId, status) {
  while ((await agent.getOrder(orderId)).status !== status) await sleep(25);
}
