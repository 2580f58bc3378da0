// `capo mcp`, through the official client, which holds each result against the tool's output schema.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test as base } from "@playwright/test";

import { anvil, balanceOf, newAccount } from "../support/chain";
import { appUrl, cliPath, nodeConfig, token } from "../support/stack";

interface Proposal {
  link: string | null;
  withheld: string | null;
  offer: { steps: { kind: string; to: string; data: string; value: string; gasLimit: number }[] } | null;
  quote: { amountOut: string };
}

const ARGUMENTS = ["mcp", "--config", nodeConfig(), "--app-url", appUrl];
const hex = (value: string | number) => `0x${BigInt(value).toString(16)}`;

const test = base.extend<{ client: Client }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  client: async ({}, use) => {
    const client = new Client({ name: "capo-e2e", version: "1" });
    await client.connect(new StdioClientTransport({ command: cliPath(), args: ARGUMENTS }));
    await client.listTools();
    await use(client);
    await client.close();
  },
});

async function call<T = Record<string, unknown>>(client: Client, name: string, input: Record<string, unknown>) {
  const result = await client.callTool({ name, arguments: input });
  expect(result.isError, JSON.stringify(result.content)).toBeFalsy();
  return result.structuredContent as T;
}

async function refusal(client: Client, name: string, input: Record<string, unknown>) {
  const { isError, content } = await client.callTool({ name, arguments: input });
  expect(isError).toBe(true);
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

/** Sends the transactions as they were given, and gives the last one's hash. */
async function sign(from: string, { offer }: Proposal) {
  let hash = "";
  for (const { to, data, value, gasLimit } of offer?.steps ?? []) {
    const transaction = { from, to, data, value: hex(value), gas: hex(gasLimit) };
    hash = (await anvil<{ transactionHash: string }>("eth_sendTransactionSync", transaction)).transactionHash;
  }
  return hash;
}

function unsafeNumbers(value: unknown): unknown[] {
  if (typeof value === "number") return Number.isSafeInteger(value) ? [] : [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(unsafeNumbers) : [];
}

test("every tool is read-only, and answers as its schema says", async ({ client }) => {
  const trader = await newAccount();
  const swap = { amount: "0.05", from: "ETH", to: token("honest"), trader };
  const proposal = await call<Proposal>(client, "prepare-swap", swap);
  const hash = await sign(trader, proposal);
  expect(String(await balanceOf(trader, token("honest")))).toBe(proposal.quote.amountOut);

  const calls: Record<string, [Record<string, unknown>, Record<string, unknown>]> = {
    asset: [{ token: "cbbtc" }, { price: { usd: "90000", verified: true } }],
    research: [{ token: token("clanker") }, { poolCount: 1 }],
    safety: [{ amount: "$100", from: "eth", to: token("honeypot") }, { verdict: "no-go" }],
    "token-safety": [{ token: token("blacklist") }, { verdict: "controlled", findings: [{ kind: "freeze", witness: { steps: [] } }] }],
    volatility: [{ token: "eth", window: "24h" }, { verified: true }],
    portfolio: [{ wallet: trader, tokens: [token("honest")] }, { unverified: { holdings: 1 } }],
    yield: [{ amount: "5000" }, { kind: "yield" }],
    advice: [{ token: token("honest"), wallet: trader, entry: "0.01" }, { action: "hold" }],
    quote: [{ amount: "2", from: "eth", to: "usdc" }, { amountIn: "2000000000000000000" }],
    "prepare-swap": [{ amount: "100", from: token("honest"), to: "eth", trader }, { offer: { steps: [{ kind: "approve" }, { kind: "swap" }] } }],
    agents: [{ sort: "buyers", limit: "1" }, { kind: "ranking", providers: [{ name: "Mirror Left 0" }] }],
    attest: [{ transaction: hash }, { fills: [{ amountOut: proposal.quote.amountOut }] }],
  };
  const { tools } = await client.listTools();
  expect(tools.map((tool) => tool.name).sort()).toEqual(Object.keys(calls).sort());
  for (const { name, annotations, outputSchema } of tools) {
    const [input, expected] = calls[name] ?? [{}, {}];
    const output = await call(client, name, input);
    expect(output, name).toMatchObject(expected);
    expect([annotations?.readOnlyHint, outputSchema?.type, unsafeNumbers(output)], name).toEqual([true, "object", []]);
  }
});

test("an agent's record and graph fit the schema too", async ({ client }) => {
  expect(await call(client, "agents", { agent: "Mirror Left 0", limit: "1" })).toMatchObject({ kind: "record", orders: [{ providerName: "Mirror Left 0" }] });
  expect(await call(client, "agents", { agent: "Mirror Left 0", kind: "graph" })).toMatchObject({ kind: "graph", providers: [] });
  expect(await refusal(client, "agents", { sort: "fame" })).toMatch(/^`sort`: Give rating/);
});

test("a prepared swap links to the filled-in form, and passes the token check first", async ({ client, page }) => {
  const trader = await newAccount();
  const buy = (name: string, more = {}) =>
    call<Proposal>(client, "prepare-swap", { amount: "$30", from: "eth", to: token(name), trader, ...more });

  expect(await buy("honeypot")).toMatchObject({ link: null, offer: null, tokenCheck: { verdict: "scam" } });
  expect(await buy("blacklist")).toMatchObject({ link: expect.any(String), offer: null, withheld: expect.stringContaining("only the user") });
  for (const name of ["impostor", "dust-pool"]) expect(await buy(name)).toMatchObject({ offer: null, withheld: expect.stringContaining("only the user") });
  expect(await buy("usdc", { amount: "101" })).toMatchObject({ offer: null, withheld: expect.stringContaining("the wallet holds") });

  const { link, withheld } = await buy("usdc", { trader: undefined });
  expect(withheld).toContain("`trader`");
  await page.goto(link ?? "");
  await expect(page.getByRole("textbox", { name: "You pay" })).toHaveValue("0.01");
});

test("an error says how to fix the call", async ({ client }) => {
  expect(await refusal(client, "asset", {})).toMatch(/missing field `token`[^]*token \(string, required\): An address/);
  expect(await refusal(client, "asset", { token: "pepe" })).toMatch(/^`token`: .*address/);
  expect(await refusal(client, "quote", { amount: 1.5, from: "eth", to: "usdc" })).toContain("Numbers go in quotes");
  expect(await refusal(client, "attest", { transaction: "0x1", key_file: "key" })).toContain("unknown field `key_file`");
  expect(await refusal(client, "quote", { amount: "1", from: "eth", to: token("no-pool") })).toMatch(/understood.*No pool/);
  await expect(client.callTool({ name: "swap" })).rejects.toThrow(/Call one of: .*prepare-swap/);
});

test("nothing but the protocol is written to standard output", async () => {
  const server = spawn(cliPath(), [...ARGUMENTS, "--json"], { env: {} });
  const clientInfo = { name: "capo-e2e", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "asset", arguments: { token: "nothing" } } },
    { id: 3, method: "tools/call", params: { name: "token-safety", arguments: { token: token("tax5") } } },
  ];
  server.stdin.write(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
  const [exit, ids] = [once(server, "exit"), [] as number[]];
  for await (const line of createInterface(server.stdout)) {
    if (ids.push((JSON.parse(line) as { id: number }).id) === 3) server.stdin.end();
  }
  expect([ids.sort(), (await exit)[0]]).toEqual([[1, 2, 3], 0]);
});
