import { type ClientRequest, type IncomingMessage, request, type RequestOptions } from "node:http";
import { request as secureRequest } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { urlToHttpOptions } from "node:url";
import type { Credentials, Pass } from "./credentials.ts";
import { KubeError, refusal, unanswered } from "./kube-error.ts";
import type { CallOptions } from "./options.ts";

export interface Call extends CallOptions {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With its query. */
  readonly path: string;
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string | undefined;
}

/** How long to wait before repeating a refused call, unless it must not be. A write that got a 5xx may have landed. */
function retryAfterMs({ method }: Call, { statusCode, headers }: IncomingMessage): number | undefined {
  const seconds: number = Number(headers["retry-after"]);
  if (statusCode !== 429 && !(method === "GET" && statusCode! >= 500 && seconds >= 0)) return undefined;
  return (seconds || 1) * 1000 * (1 + Math.random() / 4);
}

/** Sends calls over kept-alive sockets. It repeats only reads, and writes that the API server did not carry out. */
export class Transport {
  readonly credentials: Credentials;
  readonly #address: RequestOptions;
  readonly #prefix: string;
  readonly #userAgent: string;

  constructor(credentials: Credentials, userAgent: string) {
    const url: URL = new URL(credentials.server);
    const { protocol, hostname, port } = urlToHttpOptions(url);
    this.credentials = credentials;
    this.#address = { protocol, hostname, port: port ?? (protocol === "https:" ? 443 : 80) };
    this.#prefix = url.pathname.replace(/\/$/, "");
    this.#userAgent = userAgent;
  }

  async json<T>(call: Call): Promise<T> {
    const response: IncomingMessage = await this.open(call);
    try {
      return JSON.parse(await textOf(response)) as T;
    } catch (error) {
      throw this.#failure(call, error);
    }
  }

  /** For an answer that is a JSON value on each line. Resolves at its headers. */
  async jsonLines<T>(call: Call): Promise<AsyncGenerator<T>> {
    return this.#lines(call, await this.open(call));
  }

  /** Resolves at the headers of a successful answer. The time limit goes on to cover its body. */
  async open(call: Call): Promise<IncomingMessage> {
    // With a string for a body, Node would write the headers in its encoding too.
    const body: Buffer | undefined =
      call.body === undefined ? undefined : Buffer.from(JSON.stringify(call.body));
    let deadline: number | undefined;
    let renewed = false;
    for (;;) {
      const pass: Promise<Pass> = this.credentials.pass();
      const granted: Pass = await pass;
      deadline ??= performance.now() + (call.timeoutMs ?? 30_000);
      let response: IncomingMessage;
      let error: KubeError;
      try {
        response = await this.#send(call, body, granted, deadline);
        if (response.statusCode! < 300) return response;
        error = refusal(response, await textOf(response));
      } catch (cause) {
        throw this.#failure(call, cause);
      }
      if (error.status === 401 && !renewed) {
        renewed = true;
        this.credentials.reject(pass);
        continue;
      }
      const waitMs: number | undefined = retryAfterMs(call, response);
      if (waitMs === undefined || performance.now() + waitMs > deadline) throw error;
      await sleep(waitMs, undefined, { signal: call.signal });
    }
  }

  async *#lines<T>(call: Call, response: IncomingMessage): AsyncGenerator<T> {
    let rest = "";
    try {
      for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
        const lines: string[] = chunk.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop()!;
        for (const line of lines) yield JSON.parse(line) as T;
      }
    } catch (error) {
      throw this.#failure(call, error);
    }
  }

  /** What to throw for an error of the socket. */
  #failure({ signal }: CallOptions, cause: unknown): unknown {
    if (signal?.aborted) return signal.reason;
    return cause instanceof KubeError ? cause : unanswered(this.credentials.server, cause);
  }

  #send(call: Call, body: Buffer | undefined, pass: Pass, deadline: number): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const headers = {
        ...pass.headers,
        "user-agent": this.#userAgent,
        accept: call.accept ?? "application/json",
      };
      let response: IncomingMessage | undefined;
      const sent: ClientRequest = (this.#address.protocol === "https:" ? secureRequest : request)({
        ...this.#address,
        method: call.method,
        path: this.#prefix + call.path,
        agent: pass.agent,
        signal: call.signal,
        headers:
          body === undefined
            ? headers
            : {
                ...headers,
                "content-type": call.contentType ?? "application/json",
                "content-length": body.length,
              },
      });
      const timer: NodeJS.Timeout = setTimeout(
        () => {
          const late: Error = Object.assign(new Error("it timed out"), { code: "ETIMEDOUT" });
          (response ?? sent).destroy(late);
          reject(late);
        },
        Math.max(0, deadline - performance.now()),
      );
      sent.on("close", () => clearTimeout(timer));
      sent.on("response", (answer) => resolve((response = answer)));
      sent.on("error", (error: NodeJS.ErrnoException) => {
        // The other end may close an idle socket just as it is used again.
        const again: boolean = !response && sent.reusedSocket && error.code === "ECONNRESET";
        if (again && call.method === "GET") resolve(this.#send(call, body, pass, deadline));
        else reject(error);
      });
      sent.end(body);
    });
  }
}

/** Events rather than `stream/consumers`, whose async iteration costs more than a small reply's parsing. */
export function textOf(message: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    message.on("data", (chunk: Buffer) => chunks.push(chunk));
    message.on("end", () => resolve(Buffer.concat(chunks).toString()));
    message.on("error", reject);
  });
}
