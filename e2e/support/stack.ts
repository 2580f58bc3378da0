// The Worker and the devnet that `cargo xtask e2e` has started for the tests.

export interface Example {
  address: string;
  label: string;
  note: string;
}

/** The line that `capo-devnet` prints when it is ready. */
export interface Devnet {
  chainId: number;
  /** Behaves like Base's public endpoint. */
  rpcUrl: string;
  /** Serves logs too. */
  logsUrl: string;
  /** The chain itself, with anvil's own methods. */
  anvilUrl: string;
  tokens: Record<string, string>;
  /** The labelled corpus, if the devnet was started with it. */
  cases: { key: string; token: string }[];
  examples: Example[];
}

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run the tests with \`cargo xtask e2e\``);
  return value;
}

export const appUrl = setting("CAPO_URL");
export const chromiumPath = setting("CAPO_CHROMIUM");
/** The `capo` binary. */
export const cliPath = () => setting("CAPO_CLI");
/** The config of the node that the Worker reads. */
export const nodeConfig = () => setting("CAPO_NODE_CONFIG");
export const devnet = JSON.parse(setting("CAPO_DEVNET")) as Devnet;

/** The address of one of the devnet's tokens, such as `tax5`. */
export function token(name: string): string {
  const address = devnet.tokens[name];
  if (!address) throw new Error(`The devnet has no token "${name}", only ${Object.keys(devnet.tokens).join(", ")}`);
  return address;
}
