import { Agent as HttpAgent, type OutgoingHttpHeaders } from "node:http";
import { Agent as HttpsAgent, type RequestOptions } from "node:https";
import { createSecureContext } from "node:tls";
import { BerthError, messageOf } from "@berth/core/errors";
import type { KubeConfig } from "@kubernetes/client-node/dist/config.js";

/** What one request needs in order to be let in. */
export interface Pass {
  readonly agent: HttpAgent;
  readonly headers: OutgoingHttpHeaders;
}

const recheckMs = 10_000;
/** Idle sockets are closed before the API server (90 s) or a load balancer (often 60 s) would. */
const pooling = { keepAlive: true, noDelay: true, timeout: 30_000 } as const;

/** Follows token files, certificates and exec plugins as they rotate, and keeps sockets open meanwhile. */
export class Credentials {
  readonly server: string;
  readonly namespace: string | undefined;
  readonly #load: () => KubeConfig;
  #config: KubeConfig;
  #pass: Promise<Pass> | undefined;
  #checkedAt = 0;
  #pool: { readonly identity: string; readonly agent: HttpAgent } | undefined;

  constructor(load: () => KubeConfig) {
    this.#load = load;
    this.#config = load();
    this.server = this.#config.getCurrentCluster()!.server;
    this.namespace = this.#config.getContextObject(this.#config.currentContext)?.namespace;
  }

  pass(): Promise<Pass> {
    if (!this.#pass || performance.now() - this.#checkedAt > recheckMs) {
      // An exec plugin may wait for a person to log in, and must not be started twice.
      this.#checkedAt = Infinity;
      this.#pass = this.#obtain().then(
        (pass) => {
          this.#checkedAt = performance.now();
          return pass;
        },
        (cause: unknown) => {
          this.#pass = undefined;
          const message = `Cannot get credentials for ${this.server}: ${messageOf(cause).trim()}`;
          throw new BerthError("unavailable", message, { cause });
        },
      );
    }
    return this.#pass;
  }

  /** Forgets a pass that the API server turned down, and all that was cached to make it. */
  reject(pass: Promise<Pass>): void {
    if (pass !== this.#pass) return;
    const config: KubeConfig = this.#load();
    // Someone may have switched the file to another cluster, whose credentials must not come here.
    if (config.getCurrentCluster()?.server === this.server) this.#config = config;
    this.#pass = undefined;
    this.#pool &&= { ...this.#pool, identity: "" };
  }

  close(): void {
    this.#pool?.agent.destroy();
  }

  async #obtain(): Promise<Pass> {
    // Like kubectl, send no credentials over plain HTTP.
    if (this.server.startsWith("http:")) {
      this.#pool ??= { identity: "", agent: new HttpAgent(pooling) };
      return { agent: this.#pool.agent, headers: {} };
    }
    const options: RequestOptions = {};
    await this.#config.applyToHTTPSOptions(options);
    const headers = { ...(options.headers as Record<string, string>) };
    if (options.auth) headers.Authorization = `Basic ${Buffer.from(options.auth).toString("base64")}`;
    headers.Authorization &&= headers.Authorization.trim();
    if (!headers.Authorization) delete headers.Authorization;
    return { agent: this.#agentFor(options), headers };
  }

  #agentFor({ ca, cert, key, servername, rejectUnauthorized = true, agent }: RequestOptions): HttpAgent {
    const identity: string = JSON.stringify([ca, cert]);
    if (this.#pool?.identity !== identity) {
      const secureContext = createSecureContext({ ca, cert, key });
      this.#pool = {
        identity,
        agent: this.#config.getCurrentCluster()?.proxyUrl
          ? Object.assign(agent as HttpAgent, { keepAlive: true })
          : new HttpsAgent({
              ...pooling,
              secureContext,
              rejectUnauthorized,
              ...(servername && { servername }),
            }),
      };
    }
    return this.#pool.agent;
  }
}
