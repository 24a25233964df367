import { messageOf } from "@berth/core/errors";
import type { Outcome, Relay, RelayedBatch } from "@berth/core/ledger";
import type { Connection, Log } from "../connection/index.ts";
import { delayAfter } from "../queue/index.ts";
import { RelayClient } from "./client.ts";
import { loadKey } from "./key.ts";
import { listenForBatches, type RelayServer } from "./server.ts";

export interface ClusterRelayOptions {
  readonly namespace: string;
  readonly log: Log;
  /** The address that the ledger's head names. */
  readonly writer: () => string | undefined;
}

const keyRestMs = 2000;

/**
 * Sends batches to the preferred writer. There is no election: the head names a writer, and a replica that
 * finds none, or one that does not answer, commits directly and names itself.
 */
export class ClusterRelay implements Relay {
  readonly #connection: Connection;
  readonly #options: ClusterRelayOptions;
  readonly #client: RelayClient = new RelayClient(() => this.#key);
  #server: RelayServer | undefined;
  #key: Buffer | undefined;
  #keyLoad: { readonly at: number; readonly done: Promise<void> } | undefined;
  #shunned: { readonly address: string; readonly failures: number; readonly until: number } | undefined;

  constructor(connection: Connection, options: ClusterRelayOptions) {
    this.#connection = connection;
    this.#options = options;
  }

  /** Where this replica takes batches, if it does. */
  get address(): string | undefined {
    return this.#server?.address;
  }

  /** Makes this replica one that can be the preferred writer. */
  async listen(listen: string, serve: (batch: RelayedBatch) => Promise<Outcome[]>): Promise<void> {
    await this.#reloadKey();
    // A failed handshake may mean that the Secret has been replaced.
    this.#server = await listenForBatches(listen, {
      key: () => this.#key,
      serve,
      onStranger: () => void this.#reloadKey(),
    });
  }

  /** Whom a commit made here should name. */
  chooseWriter(current: string | undefined): string | undefined {
    return current && !this.#shuns(current) ? current : (this.address ?? current);
  }

  async send(batch: RelayedBatch): Promise<Outcome[] | undefined> {
    const address: string | undefined = this.#options.writer();
    if (!address || address === this.address || this.#shuns(address)) return undefined;
    if (!this.#key || this.#shunned) await this.#reloadKey();
    if (!this.#key) return undefined;
    let sent = false;
    try {
      const outcomes: Outcome[] = await this.#client.send(address, batch, () => (sent = true));
      this.#shunned = undefined;
      return outcomes;
    } catch (error) {
      const failures: number = this.#shunned?.address === address ? this.#shunned.failures + 1 : 1;
      const until: number = performance.now() + delayAfter(failures, { firstMs: 4000, longestMs: 300_000 });
      this.#shunned = { address, failures, until };
      this.#options.log.warn(
        { writer: address, error: messageOf(error) },
        "the preferred writer failed; committing directly",
      );
      if (sent) throw error;
      return undefined;
    }
  }

  async close(): Promise<void> {
    const server: RelayServer | undefined = this.#server;
    this.#server = undefined;
    this.#client.close();
    await server?.close();
  }

  #shuns(address: string): boolean {
    return this.#shunned?.address === address && performance.now() < this.#shunned.until;
  }

  /** Never rejects: without a key, replicas are slower but still right. */
  #reloadKey(): Promise<void> {
    const { namespace, log } = this.#options;
    if (!this.#keyLoad || performance.now() - this.#keyLoad.at > keyRestMs) {
      const done: Promise<void> = loadKey(this.#connection, namespace).then(
        (key) => void (this.#key = key),
        (error: unknown) => log.warn({ error: messageOf(error) }, "cannot get the relay's key"),
      );
      this.#keyLoad = { at: performance.now(), done };
    }
    return this.#keyLoad.done;
  }
}
