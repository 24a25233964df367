import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, createServer, request, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { textOf } from "@berth/kube/connection";
import { pause } from "@berth/kube/queue";
import type { ControlPlane } from "./control-plane.ts";

export interface Seen {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly body: string;
  readonly watch: boolean;
  /** Any method but GET. */
  readonly write: boolean;
}

/** Milliseconds, or a promise to wait for. */
export type Wait = number | Promise<unknown>;

export type Fault =
  /** The request never lands, and the connection is reset. */
  | { readonly type: "cut" }
  /** The request never lands, and no answer comes. */
  | { readonly type: "stall" }
  /** The request lands, and the connection is reset in place of the reply. */
  | { readonly type: "drop-reply" }
  /** The request lands after a wait, even if its sender has given up by then. */
  | { readonly type: "delay"; readonly wait: Wait }
  /** The request lands, and the reply comes after a wait. */
  | { readonly type: "delay-reply"; readonly wait: Wait }
  /** The connection is reset at once, and the request lands after a wait. */
  | { readonly type: "land-late"; readonly wait: Wait }
  /** The request never lands, and the proxy answers with a Status. */
  | {
      readonly type: "refuse";
      readonly status: number;
      readonly reason?: string;
      readonly retryAfterSeconds?: number;
    };

export type Rule = (request: Seen) => Fault | undefined;

const waitFor = (wait: Wait): Promise<unknown> => (typeof wait === "number" ? pause(wait) : wait);

/** Stands between a program and the API server, records its requests, and makes chosen ones go wrong. */
export class FaultProxy {
  url = "";
  /** The admin's, through this proxy. */
  kubeconfig = "";
  readonly requests: Seen[] = [];
  readonly #plane: ControlPlane;
  readonly #server: Server;
  readonly #agent: Agent;
  readonly #rules: Set<Rule> = new Set();
  readonly #watches: Map<ServerResponse, IncomingMessage> = new Map();
  readonly #landing: Set<Promise<unknown>> = new Set();

  constructor(plane: ControlPlane) {
    const cert: Buffer = readFileSync(plane.certificateFile);
    this.#plane = plane;
    this.#agent = new Agent({ keepAlive: true, ca: cert });
    this.#server = createServer(
      { cert, key: readFileSync(plane.keyFile), keepAliveTimeout: 0 },
      (from, to) => {
        this.#serve(from, to).catch(() => to.destroy());
      },
    );
  }

  get writes(): Seen[] {
    return this.requests.filter(({ write }) => write);
  }

  async listen(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `https://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    this.kubeconfig = this.#plane.kubeconfigFor({ server: this.url });
    return this;
  }

  /** The first rule that gives a fault decides. Returns the function that removes this one. */
  add(rule: Rule): () => void {
    this.#rules.add(rule);
    return () => this.#rules.delete(rule);
  }

  /** Applies a fault to the next matching request only, and resolves when that arrives. */
  once(matches: (request: Seen) => boolean, fault: Fault): Promise<Seen> {
    return new Promise((resolve) => {
      const remove = this.add((seen) => {
        if (!matches(seen)) return undefined;
        remove();
        resolve(seen);
        return fault;
      });
    });
  }

  /** Removes every rule. */
  heal(): void {
    this.#rules.clear();
  }

  /** Resets every open connection, watches too. */
  cutConnections(): void {
    this.#server.closeAllConnections();
  }

  /** Watches that are open now stay open, and bring nothing more. */
  silenceWatches(): void {
    for (const [to, reply] of this.#watches) reply.unpipe(to);
  }

  /** Resolves when every request delayed so far has reached the API server and been answered. */
  async landed(): Promise<void> {
    await Promise.allSettled(this.#landing);
  }

  async stop(): Promise<void> {
    const closed: Promise<unknown> = once(this.#server.close(), "close");
    this.cutConnections();
    this.#agent.destroy();
    await closed;
  }

  async #serve(from: IncomingMessage, to: ServerResponse): Promise<void> {
    const { method = "GET", url: path = "/", headers } = from;
    const seen: Seen = {
      method,
      path,
      body: await textOf(from),
      watch: /[?&]watch=(true|1)/.test(path),
      write: method !== "GET",
    };
    this.requests.push(seen);
    let fault: Fault | undefined;
    for (const rule of this.#rules) fault ??= rule(seen);

    if (fault?.type === "cut" || fault?.type === "land-late") to.destroy();
    if (fault?.type === "cut" || fault?.type === "stall") return;
    if (fault?.type === "refuse") {
      const { status: code, reason, retryAfterSeconds } = fault;
      to.writeHead(code, retryAfterSeconds ? { "retry-after": String(retryAfterSeconds) } : {});
      to.end(JSON.stringify({ kind: "Status", code, reason, message: "Refused by the fault proxy." }));
      return;
    }

    const forward = async (): Promise<IncomingMessage> => {
      const sent = request(this.#plane.url, { method, path, headers, agent: this.#agent }).end(seen.body);
      sent.on("error", () => to.destroy());
      return ((await once(sent, "response")) as [IncomingMessage])[0];
    };
    const landing =
      fault?.type === "delay" || fault?.type === "land-late" ? waitFor(fault.wait).then(forward) : forward();
    this.#landing.add(landing);
    const reply: IncomingMessage = await landing.finally(() => this.#landing.delete(landing));
    reply.on("error", () => to.destroy());
    if (fault?.type === "delay-reply") await waitFor(fault.wait);
    if (fault?.type === "drop-reply") to.destroy();
    if (to.destroyed) return void reply.destroy();

    to.on("close", () => {
      this.#watches.delete(to);
      if (!reply.complete) reply.destroy();
    });
    to.writeHead(reply.statusCode!, reply.headers);
    if (seen.watch) {
      this.#watches.set(to, reply);
      to.flushHeaders();
    }
    reply.pipe(to);
  }
}

export function startProxy(plane: ControlPlane): Promise<FaultProxy> {
  return new FaultProxy(plane).listen();
}
