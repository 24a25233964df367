import type { Agent, IncomingMessage, RequestOptions } from "node:http";
import { BerthError, errorCodes, messageOf } from "@berth/core/errors";
import type { ProblemBody } from "@berth/core/wire";

export interface ClientOptions {
  /** Default: http://127.0.0.1:7370. It may have a path, behind a proxy. */
  readonly server?: string;
  readonly token?: string;
  /** PEM certificates to trust in place of the system's. */
  readonly certificateAuthority?: string | Uint8Array;
  /** For each try. Default 60,000. */
  readonly timeoutMs?: number;
  /** Further tries after a broken connection, 429 or 503. Every call is safe to repeat. Default 2. */
  readonly retries?: number;
}

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

interface Reply {
  readonly status: number;
  readonly retryAfter: string | undefined;
  readonly text: string;
}

const longestPauseSeconds = 10;

/** Joins path segments, each escaped. */
export function pathOf(...segments: readonly string[]): string {
  // Or every caller with an unset variable would share the claim named "undefined".
  if (segments.some((segment) => (segment ?? "") === ""))
    throw new BerthError("invalid", "A name or a namespace is missing or empty.");
  return segments.map((segment) => `/${encodeURIComponent(segment)}`).join("");
}

/** Why a connection failed, and what to try. */
function explain(cause: NodeJS.ErrnoException): string {
  const { code = "" } = cause;
  if (code === "EPROTO") return "it does not speak TLS. Try http://.";
  const wayOut: string = /CERT|SIGNATURE/.test(code)
    ? "Give the certificate authority that signed its certificate, and a host that the certificate names."
    : code === "ECONNRESET"
      ? "Check that it runs there, and whether it needs https://."
      : "Check that it runs there.";
  return `${messageOf(cause) || code}. ${wayOut}`;
}

/** Sends JSON calls over kept-alive connections. It uses node:http, since loading fetch doubles a short program's time. */
export class Transport {
  readonly #server: URL;
  readonly #options: ClientOptions;
  readonly #http: Pick<typeof import("node:http"), "request" | "Agent">;
  readonly #agent: Agent;

  constructor(options: ClientOptions) {
    const { server = "http://127.0.0.1:7370", certificateAuthority } = options;
    if (!/^https?:\/\//i.test(server) || !URL.canParse(server)) {
      throw new BerthError("invalid", "The server must be a URL that starts with http:// or https://.");
    }
    if (/[^!-~]/.test(options.token?.trim() ?? "")) {
      throw new BerthError(
        "invalid",
        "The token has a space, a line break or a character outside ASCII. Give the token alone.",
      );
    }
    this.#server = new URL(server);
    this.#options = options;
    const isTls: boolean = this.#server.protocol === "https:";
    this.#http = isTls ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
    this.#agent = new this.#http.Agent({
      keepAlive: true,
      ...(certificateAuthority && { ca: Buffer.from(certificateAuthority) }),
    });
  }

  /** Resolves with the reply's JSON, or throws the server's problem as a BerthError. */
  async call<Result>(method: string, path: string, query: Query = {}, body?: unknown): Promise<Result> {
    const search = new URLSearchParams();
    for (const [key, value] of Object.entries(query)) if (value !== undefined) search.set(key, String(value));
    const target = `${this.#server.pathname.replace(/\/$/, "")}${path}${search.size > 0 ? `?${search.toString()}` : ""}`;

    for (let retriesLeft: number = this.#options.retries ?? 2; ; retriesLeft--) {
      try {
        return this.#read(await this.#send(method, target, body));
      } catch (error) {
        const pause: number | undefined = (error as BerthError).details?.retryAfterSeconds;
        if (retriesLeft <= 0 || pause === undefined || pause > longestPauseSeconds) throw error;
        await new Promise((resolve) => setTimeout(resolve, pause * 1000));
      }
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  #send(method: string, path: string, body: unknown): Promise<Reply> {
    const { token, timeoutMs = 60_000 } = this.#options;
    const options: RequestOptions = {
      method,
      path,
      agent: this.#agent,
      timeout: timeoutMs,
      headers: {
        ...(token && { authorization: `Bearer ${token.trim()}` }),
        ...(body !== undefined && { "content-type": "application/json" }),
      },
    };
    return new Promise((resolve, reject) => {
      const fail = (cause: NodeJS.ErrnoException): void => {
        const message = `Cannot reach Berth at ${this.#server.origin}: ${explain(cause)}`;
        const wasCut: boolean = cause.code === "ECONNRESET" || cause.code === "EPIPE";
        reject(new BerthError("unavailable", message, { cause, ...(wasCut && { retryAfterSeconds: 0.1 }) }));
      };
      const request = this.#http.request(this.#server, options, (response: IncomingMessage) => {
        let text = "";
        response.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
        response.on("error", fail);
        response.on("end", () =>
          resolve({ status: response.statusCode!, retryAfter: response.headers["retry-after"], text }),
        );
      });
      request.on("timeout", () => request.destroy(new Error(`no answer in ${timeoutMs} ms`)));
      request.on("error", fail).end(JSON.stringify(body));
    });
  }

  #read<Result>({ status, retryAfter, text }: Reply): Result {
    if (status === 204) return undefined as Result;
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      json = undefined;
    }
    if (status < 300 && json) return json as Result;

    const { code, detail, value, pool } = (json ?? {}) as Partial<ProblemBody>;
    const retryAfterSeconds = status === 429 || status === 503 ? Number(retryAfter) || 1 : undefined;
    if (code && detail) {
      throw new BerthError(Object.hasOwn(errorCodes, code) ? code : "internal", detail, {
        value,
        pool,
        retryAfterSeconds,
      });
    }
    const message = `${this.#server.origin} answered ${status}, and not as Berth does. Check the server's address.`;
    throw new BerthError("unavailable", message, { retryAfterSeconds });
  }
}
