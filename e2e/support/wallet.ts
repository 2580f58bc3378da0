// A stand-in for a wallet extension, written from EIP-1193, 3085, 3326, 5792 and 6963. It signs with real keys.
// Its state lives outside the page, so that like an extension's it survives a reload.
import { expect, type BrowserContext } from "@playwright/test";
import { encodeFunctionData, keccak256, parseAbi, toHex, type Hex } from "viem";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";

import { anvil, ETHER } from "./chain";
import { mintUsdc, setEther, usdc } from "./market";
import { devnet } from "./stack";
import { injectProvider, type Identity, type Reply } from "./wallet-provider";

/** An account delegates to it by EIP-7702 to run a batch. */
const MULTICALL = "0xcA11bde05977b3631167028862bE2a173976CA11";
const BATCH = parseAbi(["function aggregate3Value((address, bool, uint256, bytes)[]) payable"]);
const GWEI = 10n ** 9n;
const ICON = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle cx='1' cy='1' r='1' fill='teal'/></svg>";

export interface Call {
  to: Hex;
  value: Hex;
  data: Hex;
}

export type Transaction = Call & Partial<Record<"from" | "chainId" | "gas" | "maxFeePerGas" | "maxPriorityFeePerGas", Hex>>;

interface Prompt {
  method: string;
  /** What the page asked for. A batch has `calls`. */
  request: Transaction & { calls?: Call[] };
  /** Signs, with whatever the user edited, and gives the hash. */
  confirm(edits?: Partial<Call>): Promise<Hex>;
  fail(code: number, message?: string): void;
}

class Refusal extends Error {
  constructor(
    readonly code: number,
    message = "Refused",
  ) {
    super(message);
  }
}

const newKey = () => privateKeyToAccount(generatePrivateKey());

export class TestWallet {
  chainId = devnet.chainId;
  knownChains = [1, devnet.chainId];
  /** With `absent`, it has never heard of EIP-5792. */
  atomic: "absent" | "unsupported" | "ready" | "supported" = "absent";
  /** Keeps what it signs from every node until `release`, as Base's private mempool does. */
  private = false;
  /** Whether it answers `eth_getTransactionByHash` for what is waiting. */
  tellsNonce = true;
  refuses: string[] = [];
  authorised = false;
  readonly requests: { method: string; params: unknown[] }[] = [];

  private key = newKey();
  private readonly prompts: Prompt[] = [];
  private readonly batches = new Map<string, Hex>();
  private waiting?: { transaction: Transaction; nonce: number; raw: Hex };

  constructor(private readonly context: BrowserContext) {}

  get account() {
    return this.key.address;
  }

  /** Puts it in every page from now on, with 10 ETH and 1,000 USDC. */
  async install(identity: Partial<Identity> = {}) {
    await this.fund();
    await this.context.exposeFunction("testWalletRequest", (method: string, params: unknown[]) => this.reply(method, params));
    await this.context.addInitScript(injectProvider, { name: "Test wallet", icon: ICON, via: "eip6963", ...identity } as const);
  }

  /** How often the page has asked for a signature. */
  get asked() {
    return this.requests.filter(({ method }) => ["eth_sendTransaction", "wallet_sendCalls"].includes(method)).length;
  }

  async prompt() {
    await expect.poll(() => this.prompts.length, "an open prompt").toBe(1);
    return this.prompts.shift()!;
  }

  async confirm(edits?: Partial<Call>) {
    return (await this.prompt()).confirm(edits);
  }

  async switchAccount({ silently = false } = {}) {
    this.key = newKey();
    await this.fund();
    if (!silently) await this.emit("accountsChanged", [this.account]);
  }

  async switchChain(chainId: number, { silently = false } = {}) {
    this.chainId = chainId;
    if (!silently) await this.emit("chainChanged", toHex(chainId));
  }

  async lock() {
    this.authorised = false;
    await this.emit("accountsChanged", []);
  }

  async release() {
    await anvil("eth_sendRawTransactionSync", this.waiting!.raw);
    this.waiting = undefined;
  }

  /** Mines another transaction at the nonce of the one that waits, and tells the page nothing. */
  async replace(edits: Partial<Call> = {}) {
    const { transaction, nonce } = this.waiting!;
    const fees = { maxFeePerGas: toHex(GWEI), maxPriorityFeePerGas: toHex(GWEI / 10n) };
    const hash = await this.sign({ ...transaction, ...fees, ...edits }, nonce);
    await this.release();
    return hash;
  }

  cancel() {
    return this.replace({ to: this.account, value: "0x0", data: "0x" });
  }

  private async fund() {
    await setEther(this.account, 10n * ETHER);
    await mintUsdc(this.account, usdc(1_000));
  }

  private async emit(event: string, value: unknown) {
    const tell = (detail: object) => dispatchEvent(new CustomEvent("test-wallet", { detail }));
    for (const page of this.context.pages()) await page.evaluate(tell, { event, value });
  }

  private async reply(method: string, params: unknown[]): Promise<Reply> {
    this.requests.push({ method, params });
    try {
      if (this.refuses.includes(method)) throw new Refusal(4001);
      return { result: await this.answer(method, params) };
    } catch (error) {
      return { error: { code: error instanceof Refusal ? error.code : -32603, message: (error as Error).message } };
    }
  }

  private async answer(method: string, params: unknown[]): Promise<unknown> {
    const request = params[0] as Prompt["request"];
    if (this.atomic === "absent" && /Calls|Capabilities/.test(method)) throw new Refusal(-32601);
    switch (method) {
      case "eth_chainId":
        return toHex(this.chainId);
      case "eth_requestAccounts":
        this.authorised = true;
        return [this.account];
      case "eth_accounts":
        return this.authorised ? [this.account.toLowerCase()] : [];
      case "wallet_revokePermissions":
        return this.lock();
      case "wallet_addEthereumChain":
        this.knownChains.push(Number(request.chainId));
        return null;
      case "wallet_switchEthereumChain":
        if (!this.knownChains.includes(Number(request.chainId))) throw new Refusal(4902);
        return this.switchChain(Number(request.chainId));
      case "wallet_getCapabilities":
        return { [toHex(devnet.chainId)]: { atomic: { status: this.atomic } } };
      case "eth_sendTransaction":
        return this.ask(method, request);
      case "wallet_sendCalls": {
        const id = `0x${"b".repeat(80)}${this.batches.size}0`;
        this.batches.set(id, await this.ask(method, request));
        return { id };
      }
      case "wallet_getCallsStatus": {
        const receipt = await anvil<{ status: Hex } | null>("eth_getTransactionReceipt", this.batches.get(params[0] as string));
        return receipt ? { status: receipt.status === "0x1" ? 200 : 500, atomic: true, receipts: [receipt] } : { status: 100 };
      }
      case "eth_getTransactionByHash":
        if (!this.waiting || !this.tellsNonce) return anvil(method, ...params);
        return { hash: keccak256(this.waiting.raw), from: this.account, nonce: toHex(this.waiting.nonce), blockNumber: null };
      default:
        throw new Refusal(4200);
    }
  }

  private ask(method: string, request: Prompt["request"]) {
    if (!this.authorised || request.from?.toLowerCase() !== this.account.toLowerCase()) throw new Refusal(4100);
    if (Number(request.chainId) !== this.chainId) throw new Refusal(-32602, "chainId does not match");
    return new Promise<Hex>((resolve, reject) => {
      const confirm = async (edits: Partial<Call> = {}) => {
        const nonce = Number(await anvil("eth_getTransactionCount", this.account, "latest"));
        const hash = await this.sign(request.calls ? this.batch(request.calls) : { ...request, ...edits }, nonce);
        if (!this.private) await this.release();
        resolve(hash);
        return hash;
      };
      this.prompts.push({ method, request, confirm, fail: (code, message) => reject(new Refusal(code, message)) });
    });
  }

  private batch(calls: Call[]): Transaction {
    const parts = calls.map(({ to, value, data }) => [to, false, BigInt(value), data] as const);
    const value = toHex(parts.reduce((sum, part) => sum + part[2], 0n));
    return { to: this.account, value, data: encodeFunctionData({ abi: BATCH, args: [parts] }) };
  }

  private async sign(transaction: Transaction, nonce: number) {
    const { to, data, value, gas = 3_000_000n, maxFeePerGas = GWEI, maxPriorityFeePerGas = 0n } = transaction;
    const { chainId } = devnet;
    const fees = { gas: BigInt(gas), maxFeePerGas: BigInt(maxFeePerGas), maxPriorityFeePerGas: BigInt(maxPriorityFeePerGas) };
    const fields = { chainId, nonce, to, data, value: BigInt(value), ...fees };
    const delegation = async () => [await this.key.signAuthorization({ address: MULTICALL, chainId, nonce: nonce + 1 })];
    const isBatch = to === this.account && data !== "0x";
    const raw = await this.key.signTransaction(isBatch ? { ...fields, authorizationList: await delegation() } : fields);
    this.waiting = { transaction, nonce, raw };
    return keccak256(raw);
  }
}
