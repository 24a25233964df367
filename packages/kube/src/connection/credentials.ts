import { readFileSync } from "node:fs";
import { Agent as HttpAgent, type OutgoingHttpHeaders } from "node:http";
import { Agent as HttpsAgent, type RequestOptions } from "node:https";
import { createSecureContext } from "node:tls";
import { BerthError, messageOf } from "@berth/core/errors";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { newClusters, newUsers } from "@kubernetes/client-node/dist/config_types.js";
import { type Login, runPlugin } from "./exec-plugin.ts";
import {
  type ClusterChoice,
  type ClusterEntry,
  type KubeContext,
  loadContext,
  type UserEntry,
} from "./kubeconfig.ts";
import { proxyFor } from "./proxy.ts";

/** What one request needs in order to be let in. */
export interface Pass {
  readonly agent: HttpAgent;
  readonly headers: OutgoingHttpHeaders;
}

const recheckMs = 10_000;
/** Idle sockets are closed before the API server (90 s) or a load balancer (often 60 s) would. */
const pooling = { keepAlive: true, noDelay: true, timeout: 30_000 } as const;

function impersonation({ as, ...user }: UserEntry): OutgoingHttpHeaders {
  if (!as) return {};
  const fields: [string, string | string[] | null | undefined][] = [
    ["User", as],
    ["Uid", user["as-uid"]],
    ["Group", user["as-groups"]],
  ];
  for (const [key, values] of Object.entries(user["as-user-extra"] ?? {}))
    fields.push([`Extra-${encodeURIComponent(key)}`, values]);
  // Node writes headers as Latin-1, and the API server reads them as UTF-8.
  const bytesOf = (text: string): string => Buffer.from(text).toString("latin1");
  return Object.fromEntries(
    fields.flatMap(([name, value]) =>
      value?.length ? [[`Impersonate-${name}`, [value].flat().map(bytesOf)]] : [],
    ),
  );
}

/** The library's view of the files as they are now. A `KubeConfig` that was kept would keep its first certificates. */
async function requestOptions(cluster: ClusterEntry, user: UserEntry): Promise<RequestOptions> {
  const token: string | undefined = user.tokenFile ? readFileSync(user.tokenFile, "utf8") : user.token;
  const config: KubeConfig = new KubeConfig();
  config.loadFromClusterAndUser(
    newClusters([{ name: "cluster", cluster }])[0]!,
    newUsers([{ name: "user", user: { ...user, token: token?.trim(), exec: undefined, as: undefined } }])[0]!,
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return options;
}

/** Follows token files, certificates and exec plugins as they rotate, and keeps sockets open meanwhile. */
export class Credentials {
  readonly server: string;
  readonly namespace: string | undefined;
  readonly #choice: ClusterChoice;
  #context: KubeContext;
  #login: Login | undefined;
  #pass: Promise<Pass> | undefined;
  #checkedAt = 0;
  #pool: { readonly identity: string; readonly agent: HttpAgent } | undefined;

  constructor(choice: ClusterChoice) {
    this.#choice = choice;
    this.#context = loadContext(choice);
    this.server = this.#context.cluster.server;
    this.namespace = this.#context.namespace;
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
    const context: KubeContext = loadContext(this.#choice);
    // Someone may have switched the file to another cluster, whose credentials must not come here.
    if (context.cluster.server === this.server) this.#context = context;
    this.#pass = this.#login = undefined;
  }

  close(): void {
    this.#pool?.agent.destroy();
  }

  get #isPlain(): boolean {
    return this.server.startsWith("http:");
  }

  async #obtain(): Promise<Pass> {
    const { cluster, user } = this.#context;
    const proxy: string | undefined = cluster["proxy-url"] || proxyFor(this.server);
    // Like kubectl, send no credentials over plain HTTP, which the library takes only with its checks off.
    const options: RequestOptions = await (this.#isPlain
      ? requestOptions({ server: this.server, "proxy-url": proxy, "insecure-skip-tls-verify": true }, {})
      : requestOptions({ ...cluster, "proxy-url": proxy }, await this.#loggedIn()));
    const headers: OutgoingHttpHeaders = {
      ...(options.headers as OutgoingHttpHeaders),
      ...impersonation(user),
    };
    if (options.auth) headers.Authorization = `Basic ${Buffer.from(options.auth).toString("base64")}`;

    const identity: string = JSON.stringify([options.ca, options.cert, proxy]);
    if (this.#pool?.identity !== identity) {
      const agent: HttpAgent = proxy
        ? Object.assign(options.agent as HttpAgent, { keepAlive: true })
        : this.#directAgent(options);
      this.#pool = { identity, agent };
    }
    return { agent: this.#pool.agent, headers };
  }

  /** As in kubectl, a plugin is asked only for a user with no credentials of its own. */
  async #loggedIn(): Promise<UserEntry> {
    const { cluster, user } = this.#context;
    const own = ["token", "tokenFile", "username", "client-certificate", "client-certificate-data"] as const;
    if (!user.exec || own.some((field) => user[field])) return user;
    if (!this.#login || this.#login.expiresAt <= Date.now())
      this.#login = await runPlugin(user.exec, cluster);
    return this.#login.user;
  }

  #directAgent({ ca, cert, key, servername, rejectUnauthorized = true }: RequestOptions): HttpAgent {
    if (this.#isPlain) return new HttpAgent(pooling);
    const secureContext = createSecureContext({ ca, cert, key });
    return new HttpsAgent({
      ...pooling,
      secureContext,
      rejectUnauthorized,
      ...(servername && { servername }),
    });
  }
}
