import type { BrowserContext } from "@playwright/test";

import { devnet } from "../../support/stack";

const ENDPOINTS = [devnet.rpcUrl, devnet.logsUrl].map((url) => new URL(url).origin);
export const isEndpoint = (url: URL) => ENDPOINTS.includes(url.origin);

interface Call {
  method: string;
  params: unknown[];
}

/** What lies between the page and its servers. */
export class Network {
  /** Every URL that was asked for, by the page or by its workers. */
  readonly requested: string[] = [];

  constructor(private readonly context: BrowserContext) {
    context.on("request", (request) => this.requested.push(request.url()));
  }

  /** Refuses connections, by default to the RPC endpoints, until `restore`. */
  async cut(url: string | typeof isEndpoint = isEndpoint) {
    await this.context.route(url, (route) => route.abort("connectionrefused"));
  }

  /** Has the RPC endpoints refuse some calls, as they do a method that they lack. */
  async refuse(isRefused: (call: Call) => boolean) {
    await this.context.route(isEndpoint, (route) => {
      const close = (call: Call) => (isRefused(call) ? { ...call, method: "closed" } : call);
      const body = route.request().postDataJSON() as Call | Call[];
      return route.continue({ postData: JSON.stringify(Array.isArray(body) ? body.map(close) : close(body)) });
    });
  }

  async restore() {
    await this.context.unrouteAll({ behavior: "ignoreErrors" });
  }

  /** Makes requests wait. `step` lets through those that are waiting, and `release` all from then on. */
  async hold(url: string | typeof isEndpoint = isEndpoint) {
    const waiting: (() => void)[] = [];
    let holding = true;
    await this.context.route(url, async (route) => {
      if (holding) await new Promise<void>((resolve) => waiting.push(resolve));
      await route.fallback();
    });
    const step = () => waiting.splice(0).forEach((resume) => resume());
    const release = () => {
      holding = false;
      step();
    };
    return { step, release };
  }

  /** Edits the JSON that the real simulator posts, for reports that the devnet cannot cause. */
  async rewriteReports(from: string, to: string) {
    await this.context.addInitScript(
      ({ from, to }) => {
        window.Worker = class extends Worker {
          constructor(url: string | URL, options?: WorkerOptions) {
            super(url, options);
            this.addEventListener("message", (event: MessageEvent<string>) =>
              Object.defineProperty(event, "data", { value: event.data.replaceAll(from, to) }),
            );
          }
        };
      },
      { from, to },
    );
  }
}
