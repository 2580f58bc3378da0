// The half of the test wallet that runs in the page.

export interface Identity {
  name: string;
  icon: string;
  /** `late` announces nothing until `test-wallet-start`. `injected` is a wallet's own browser. */
  via: "eip6963" | "late" | "injected";
}

export interface Reply {
  result?: unknown;
  error?: { code: number; message: string };
}

declare const testWalletRequest: (method: string, params: unknown[]) => Promise<Reply>;

export function injectProvider({ name, icon, via }: Identity) {
  const provider = {
    async request({ method, params = [] }: { method: string; params?: unknown[] }) {
      const { result, error } = await testWalletRequest(method, params);
      if (error) throw Object.assign(new Error(error.message), { code: error.code });
      return result;
    },
    on(name: string, listener: (value: unknown) => void) {
      addEventListener("test-wallet", (message) => {
        const { event, value } = (message as CustomEvent<{ event: string; value: unknown }>).detail;
        if (event === name) listener(value);
      });
    },
  };
  const detail = { info: { uuid: "350670db-19fa-4704-a166-e52e178b59d2", name, icon, rdns: "test.wallet" }, provider };
  const announce = () => dispatchEvent(new CustomEvent("eip6963:announceProvider", { detail }));
  const start = () => {
    // Extensions set this as well as announcing themselves.
    Object.assign(window, { ethereum: provider });
    if (via === "injected") return;
    addEventListener("eip6963:requestProvider", announce);
    announce();
  };
  if (via === "late") addEventListener("test-wallet-start", start);
  else start();
}
