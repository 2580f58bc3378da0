// Gives accounts tokens, and trades against them.
import { anvil, approve, balanceOf, buy, calldata, read, send, V2_ROUTER } from "./chain";
import { token } from "./stack";

const USDC_MINTER = "0xde00000000000000000000000000000000000016";
const V2_FACTORY = "0x8909Dc15e40173Ff4699343b6eB8132c65e18eC6";
const SELL_FOR_ETH = "0x791ac947";

export const usdc = (dollars: number) => BigInt(dollars) * 10n ** 6n;
export const etherOf = async (owner: string) => BigInt(await anvil("eth_getBalance", owner, "latest"));
export const setEther = (owner: string, wei: bigint) => anvil("anvil_setBalance", owner, `0x${wei.toString(16)}`);
export const mintUsdc = (to: string, units: bigint) => send(USDC_MINTER, token("usdc"), calldata("0x40c10f19", to, units));

/** Other traders. All tests share the pools, so what they buy is sold back. */
export class Market {
  private readonly bought: { trader: string; name: string }[] = [];

  /** Makes a Uniswap V2 token dearer by about `bps`. */
  async raise(name: string, bps: bigint) {
    const pair = await read(V2_FACTORY, calldata("0xe6a43905", token(name), token("weth")));
    const depth = await read(token("weth"), calldata("0x70a08231", pair));
    const { trader } = await buy(name, { wei: (depth * bps) / 20_000n });
    this.bought.push({ trader, name });
  }

  async settle() {
    for (const { trader, name } of this.bought.splice(0)) {
      const units = await balanceOf(trader, token(name));
      await approve(trader, token(name), V2_ROUTER, units);
      await send(trader, V2_ROUTER, calldata(SELL_FOR_ETH, units, 0, 0xa0, trader, 2n ** 40n, 2, token(name), token("weth")));
    }
  }
}
