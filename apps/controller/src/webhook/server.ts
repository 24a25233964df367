import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import { BerthError, messageOf } from "@berth/core/errors";
import { parseListen } from "@berth/core/loopback";
import type { Identity } from "./identity.ts";
import { type Answer, reviewOf, type ReviewRequest } from "./review.ts";

/** A review has the object twice, and the API server takes none over 3 MB. */
const bodyLimit = 8 * 1024 * 1024;
/** Longer than the API server keeps an idle connection, so that it never sends on one that is being closed. */
const keepAliveMs = 120_000;

/** Serves reviews over TLS, to callers who know the secret path. */
export class WebhookServer {
  readonly #server: Server = createServer({ keepAliveTimeout: keepAliveMs }, (request, response) =>
    this.#receive(request, response),
  );
  readonly #answer: (request: ReviewRequest) => Promise<Answer>;
  #token: Buffer | undefined;

  /** `answer` must not reject. */
  constructor(answer: (request: ReviewRequest) => Promise<Answer>) {
    this.#answer = answer;
  }

  async listen(address: string): Promise<void> {
    await once(this.#server.listen(parseListen(address)), "listening").catch((cause: unknown) => {
      const message = `Cannot listen on ${address}: ${messageOf(cause)}. Give --webhook-listen another address.`;
      throw new BerthError("unavailable", message, { cause });
    });
  }

  present({ serving, token }: Identity): void {
    this.#server.setSecureContext({ ...serving });
    this.#token = Buffer.from(`/${token}`);
  }

  /** Lets the reviews under way end. */
  async close(): Promise<void> {
    this.#server.keepAliveTimeout = 1;
    await once(this.#server.close(), "close");
  }

  #isGenuine({ method, url = "" }: IncomingMessage): boolean {
    if (method !== "POST" || !this.#token) return false;
    const given: Buffer = Buffer.from(url.split("?", 1)[0]!).subarray(-this.#token.length);
    return given.length === this.#token.length && timingSafeEqual(given, this.#token);
  }

  #receive(request: IncomingMessage, response: ServerResponse): void {
    const refuse = (status: number): void => void response.writeHead(status, { connection: "close" }).end();
    if (!this.#isGenuine(request)) return refuse(404);
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      if ((size += chunk.length) <= bodyLimit) chunks.push(chunk);
      else if (!response.headersSent) refuse(413);
    });
    request.on("end", () => {
      if (!response.headersSent) this.#reply(Buffer.concat(chunks), response).catch(() => refuse(400));
    });
  }

  async #reply(body: Buffer, response: ServerResponse): Promise<void> {
    const { request } = JSON.parse(body.toString()) as { request: ReviewRequest };
    const text: string = JSON.stringify(reviewOf(request.uid, await this.#answer(request)));
    response
      .writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(text) })
      .end(text);
  }
}
