// The demo's wallet. It has no key: the demo's node sends from any account. `app/src/wallet/demo.rs` loads it.

const NODE = new URL(import.meta.url).searchParams.get("node");
const CHAIN_ID = "0x7a69";
const ACCOUNT_KEY = "capo.demo-account.v1";
const USDC = "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913";
const USDC_MINTER = "0xde00000000000000000000000000000000000016";
const MINT = "0x40c10f19";
const GIFT = { wei: 10n * 10n ** 18n, usdc: 25_000n * 10n ** 6n };
const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#f3bb55"/>' +
  '<path d="M4 8h16M4 12h16M4 16h16" stroke="#0d1420"/><rect x="7" y="4" width="5" height="16" rx="2.5" fill="#0d1420"/></svg>';

const failure = (code, message) => Object.assign(new Error(message), { code });
const word = (value) => BigInt(value).toString(16).padStart(64, "0");

async function rpc(method, ...params) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const response = await fetch(NODE, { method: "POST", headers: { "content-type": "application/json" }, body });
  const { result, error } = await response.json();
  if (error) throw failure(error.code, error.message);
  return result;
}

/** Each browser has an account of its own, so that visitors to one demo do not share a balance. */
function ownAccount() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  const fresh = `0x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  try {
    if (!/^0x[0-9a-f]{40}$/.test(localStorage.getItem(ACCOUNT_KEY))) localStorage.setItem(ACCOUNT_KEY, fresh);
    return localStorage.getItem(ACCOUNT_KEY);
  } catch {
    return fresh;
  }
}

const account = ownAccount();
let funding;

/** A restarted demo has forgotten the account, so it is the chain that says whether it has had its gift. */
async function fund() {
  if (BigInt(await rpc("eth_getBalance", account, "latest")) > 0n) return;
  await rpc("eth_sendTransactionSync", { from: USDC_MINTER, to: USDC, data: MINT + word(account) + word(GIFT.usdc) });
  await rpc("anvil_setBalance", account, `0x${GIFT.wei.toString(16)}`);
}

async function accounts() {
  funding ??= fund().finally(() => (funding = undefined));
  await funding;
  return [account];
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function ether(wei) {
  const digits = BigInt(wei).toString().padStart(19, "0");
  return `${digits.slice(0, -18)}.${digits.slice(-18)}`.replace(/\.?0*$/, "");
}

/** Resolves to whether the user confirmed. */
function ask({ to, value = 0, data = "0x" }) {
  const fact = (label, text) => element("div", {}, element("dt", {}, label), element("dd", {}, text));
  const button = (label, className) => element("button", { className, value: label }, label);
  const dialog = element(
    "dialog",
    { className: "dialog demo-wallet", ariaLabel: "Demo wallet" },
    element("h2", {}, "Demo wallet"),
    element(
      "form",
      { method: "dialog", className: "stack" },
      element("p", { className: "hint" }, "A real wallet would ask you here. This one holds only play money."),
      element(
        "dl",
        { className: "ledger" },
        fact("Contract", element("code", {}, to)),
        fact("Function", element("code", {}, data.slice(0, 10))),
        fact("Sends", `${ether(value)} ETH`),
      ),
      element("div", { className: "actions" }, button("Reject", "button"), button("Confirm", "button primary")),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "Confirm");
    };
  });
}

const methods = {
  eth_chainId: () => CHAIN_ID,
  eth_accounts: accounts,
  eth_requestAccounts: accounts,
  async eth_sendTransaction(transaction) {
    if (transaction.chainId !== CHAIN_ID) throw failure(4901, "The demo wallet works only on the demo chain.");
    if (!(await ask(transaction))) throw failure(4001, "The user rejected the request.");
    return rpc("eth_sendTransaction", { ...transaction, from: account });
  },
};

const provider = {
  async request({ method, params = [] }) {
    if (!Object.hasOwn(methods, method)) throw failure(4200, `The demo wallet does not support ${method}.`);
    return methods[method](...params);
  },
  // Its account and its chain never change.
  on() {},
  removeListener() {},
};

const icon = `data:image/svg+xml,${encodeURIComponent(ICON)}`;
const info = { uuid: crypto.randomUUID(), name: "Demo wallet", rdns: "local.capo.demo", icon };
const announce = () =>
  dispatchEvent(new CustomEvent("eip6963:announceProvider", { detail: Object.freeze({ info, provider }) }));
addEventListener("eip6963:requestProvider", announce);
announce();
