// A local server for OpenAI's and Anthropic's wire formats, which keeps what it was sent.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const KEY = "sk-test-7b1e42";

export interface Asked {
  path: string;
  key: string | undefined;
  /** The last message. */
  prompt: string;
}

export class ModelServer {
  readonly asked: Asked[] = [];
  reply: (prompt: string) => string | Promise<string> = () => "OK";
  redirectTo: string | undefined;
  private readonly server = createServer((request, response) => void this.answer(request, response));

  get url() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const { headers, url: path = "" } = request;
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
    if (request.method === "OPTIONS") return response.end();

    const body = JSON.parse(await text(request)) as { model?: string; max_tokens?: number; messages: { role: string; content: string }[] };
    const isAnthropic = path === "/v1/messages";
    const key = isAnthropic ? (headers["x-api-key"] as string | undefined) : headers.authorization?.replace("Bearer ", "");
    const prompt = body.messages.at(-1)?.content ?? "";
    this.asked.push({ path, key, prompt });

    if (this.redirectTo) return response.writeHead(307, { location: this.redirectTo + path }).end();
    if (key !== KEY) return response.writeHead(401).end(`Incorrect API key: ${key}`);
    const isWellFormed = isAnthropic
      ? body.max_tokens && headers["anthropic-version"] && body.messages.every(({ role }) => role !== "system")
      : path === "/v1/chat/completions";
    if (!isWellFormed || !body.model) return response.writeHead(400).end();

    const content = await this.reply(prompt);
    const reply = isAnthropic ? { content: [{ type: "text", text: content }] } : { choices: [{ message: { role: "assistant", content } }] };
    return response.end(JSON.stringify(reply));
  }
}
