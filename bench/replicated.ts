import { readFileSync } from "node:fs";
import type { Ledger } from "@berth/core/ledger";
import { openClusterLedger } from "@berth/kube/ledger";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { type Server, startApi } from "@berth/testing/programs";
import { type Call, claimCalls, drive, type Served } from "./load.ts";
import { median } from "./row.ts";

export interface Claimed extends Served {
  /** All that etcd received meanwhile, reads and the API server's own traffic included. */
  readonly bytesEach: number;
}

/** A control plane whose ledger has one large pool of addresses. */
export class Replicated {
  readonly plane: ControlPlane;
  readonly #servers: Server[] = [];
  #rounds = 0;

  constructor(plane: ControlPlane) {
    this.plane = plane;
  }

  /** Starts one more replica of the API, and returns its URL. */
  async addReplica(): Promise<string> {
    const flags: string[] = ["--store", "kubernetes", "--kubeconfig", this.plane.kubeconfig];
    const server: Server = await startApi([...flags, "--rate-limit", "1000000"]);
    this.#servers.push(server);
    return server.url;
  }

  /** Adds claims without going through HTTP. */
  async fill(count: number): Promise<void> {
    const ledger: Ledger = await openClusterLedger(this.plane.connection, { namespace: "berth-system" });
    await ledger.configure({
      pools: [{ name: "addresses", spec: { type: "Address", ranges: ["10.0.0.0/10"] } }],
    });
    const requests = [{ pool: "addresses" }];
    await Promise.all(
      Array.from({ length: count }, (_, n) =>
        ledger.claim({ namespace: "bench", name: `stored-${n}`, requests }),
      ),
    );
    await ledger.close();
  }

  async claim(urls: readonly string[], calls: number): Promise<Claimed> {
    const before: number = await this.#etcdBytes();
    const call = claimCalls(`round${++this.#rounds}`, "addresses");
    const served: Served = await drive({
      urls,
      calls,
      call,
      status: 201,
      token: this.plane.tokenOf("admin"),
    });
    return { ...served, bytesEach: ((await this.#etcdBytes()) - before) / calls };
  }

  /** Creates objects on the API server itself, with the same load generator. */
  create(clients: number, calls: number, path: string, object: () => object): Promise<Served> {
    const { url, certificateFile } = this.plane;
    const call = (): Call => ({ method: "POST", path, body: JSON.stringify(object()) });
    const urls: string[] = Array.from({ length: clients }, () => url);
    return drive({
      urls,
      calls,
      call,
      status: 201,
      token: this.plane.tokenOf("admin"),
      ca: readFileSync(certificateFile),
    });
  }

  async stop(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.kill()));
    await this.plane.stop();
  }

  async #etcdBytes(): Promise<number> {
    const metrics: string = await (await fetch(`${this.plane.etcdUrl}/metrics`)).text();
    return Number(/^etcd_network_client_grpc_received_bytes_total (\S+)/m.exec(metrics)?.[1]);
  }
}

export async function withReplicated<T>(work: (cluster: Replicated) => Promise<T>): Promise<T> {
  const cluster: Replicated = new Replicated(await startControlPlane());
  try {
    await cluster.plane.createNamespaces("bench");
    await cluster.fill(0);
    return await work(cluster);
  } finally {
    await cluster.stop();
  }
}

export interface Figures {
  readonly perSecond: number;
  readonly worstWait: number;
  readonly bytesEach: number;
}

export const rounds = 3;
export const calls = 8000;

/** Medians over the rounds, for each spread of clients, taken in turns. The first round warms up. */
export async function measure<const Spreads extends string[][]>(
  cluster: Replicated,
  ...spreads: Spreads
): Promise<{ [At in keyof Spreads]: Figures }> {
  const samples: Claimed[][] = spreads.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [at, urls] of spreads.entries()) samples[at]!.push(await cluster.claim(urls, calls));
  }
  return samples.map(([, ...kept]) => ({
    perSecond: median(kept.map(({ perSecond }) => perSecond)),
    worstWait: median(kept.map(({ waits }) => Math.max(...waits))),
    bytesEach: median(kept.map(({ bytesEach }) => bytesEach)),
  })) as { [At in keyof Spreads]: Figures };
}
