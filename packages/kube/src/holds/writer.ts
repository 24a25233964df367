import { randomUUID } from "node:crypto";
import { BerthError } from "@berth/core/errors";
import { Batcher, type LedgerReader } from "@berth/core/ledger";
import { type Hold, holdVersion, readHold } from "@berth/core/nodeports";
import { type Connection, hasStatus, type KubeError, unless } from "../connection/index.ts";
import { keyOf, namespaces, type Ref, type Service, services } from "../objects/index.ts";
import { type Draft, draftOf, type Edit, type Refusals } from "./draft.ts";
import { lock, locked, lockHolder, outwait } from "./lock.ts";
import { holdManifest, isUpToDate } from "./manifest.ts";

export interface HoldsOptions {
  /** Berth's own. */
  readonly namespace: string;
  /** Left out by a program that works without one. It then makes the namespace if that is missing. */
  readonly ledger?: LedgerReader | undefined;
  /** The Service watch, which saves a read before each write. */
  readonly cache?: { get(ref: Ref): Service | undefined } | undefined;
}

/** What a hold should become. One with nothing in it should be gone. */
interface Revision {
  readonly wanted: Service | undefined;
  readonly changesPorts: boolean;
  readonly stamp: boolean;
}

const givingUpAfterMs = 15_000;
const empty: Hold = { version: holdVersion, sequence: 0, ports: new Set(), handOvers: new Map() };

function refusedPort(error: KubeError, wanted: Service | undefined): number | undefined {
  const index: string | undefined = /^spec\.ports\[(\d+)\]\.nodePort$/.exec(
    error.causes[0]?.field ?? "",
  )?.[1];
  return index === undefined ? undefined : wanted?.spec.ports?.[Number(index)]?.nodePort;
}

export function isAllocated(error: Error): boolean {
  return error.message.includes("already allocated");
}

/** Writes one hold. Edits that arrive during a write share the next. */
export class HoldWriter {
  readonly #connection: Connection;
  readonly #ref: Ref;
  readonly #options: HoldsOptions;
  readonly #batcher: Batcher<Edit, Refusals> = new Batcher(async (tickets) => {
    const refusals: Refusals = await this.#commit(tickets.map(({ item }) => item));
    for (const { resolve } of tickets) resolve(refusals);
  });

  constructor(connection: Connection, name: string, options: HoldsOptions) {
    this.#connection = connection;
    this.#ref = { namespace: options.namespace, name };
    this.#options = options;
  }

  edit(edit: Edit): Promise<Refusals> {
    return this.#batcher.push(edit);
  }

  async #commit(edits: readonly Edit[]): Promise<Refusals> {
    const { cache } = this.#options;
    const writer: string = randomUUID();
    const refusals = new Map<number, KubeError>();
    let isCached: boolean = cache !== undefined;
    let current: Service | undefined = cache ? cache.get(this.#ref) : await this.#read();

    for (const end = performance.now() + givingUpAfterMs; performance.now() < end; isCached = false) {
      const { wanted, changesPorts, stamp } = await this.#revise(current, edits, refusals);
      const holder: string | undefined = lockHolder(current);
      if (holder !== writer && (current && wanted ? isUpToDate(current, wanted) : current === wanted)) {
        if (!stamp || !isCached) return refusals;
        current = await this.#read();
        continue;
      }
      if (current && holder && holder !== writer) {
        const taken: Service = current;
        current = await outwait(taken, () => this.#readIfChanged(taken));
        if (current !== taken) continue;
      }
      try {
        if (wanted && changesPorts && holder !== writer && !this.#connection.dryRun) {
          current = await (current
            ? lock(this.#connection, current, writer)
            : this.#create(
                locked(
                  holdManifest(this.#ref, { ...empty, sequence: readHold(wanted).sequence }, undefined),
                  writer,
                ),
              ));
          continue;
        }
        await this.#write(current, wanted);
        return refusals;
      } catch (error) {
        if (!hasStatus(error, 404, 409, 422) || (error.status === 404 && !current)) throw error;
        const port: number | undefined = refusedPort(error, wanted);
        if (port === undefined && error.status === 422 && !isCached) throw error;
        const before: string | undefined = current?.metadata.resourceVersion;
        current = await this.#read();
        if (port !== undefined && current?.metadata.resourceVersion === before) refusals.set(port, error);
      }
    }
    throw new BerthError("unavailable", `Others keep changing the hold ${keyOf(this.#ref)}. Try again.`, {
      retryAfterSeconds: 1,
    });
  }

  async #revise(current: Service | undefined, edits: readonly Edit[], refusals: Refusals): Promise<Revision> {
    const { ledger } = this.#options;
    const hold: Hold = current ? readHold(current) : empty;
    if (hold.version > holdVersion) {
      const message = `The hold ${keyOf(this.#ref)} has format ${hold.version}, and this Berth knows ${holdVersion}. Upgrade Berth.`;
      throw new BerthError("damaged", message);
    }
    if (ledger && ledger.view.sequence < hold.sequence) await ledger.refresh();

    let draft: Draft = draftOf(hold, edits, refusals);
    // A hold that was deleted with its last claim has left no stamp.
    if (ledger && !current && draft.ports.size > 0) {
      await ledger.refresh();
      draft = draftOf(hold, edits, refusals);
    }
    const { ports, handOvers, stamp } = draft;
    const changesPorts: boolean =
      ports.size !== hold.ports.size || [...ports].some((port) => !hold.ports.has(port));
    if (ports.size + handOvers.size === 0) return { wanted: undefined, changesPorts, stamp };
    const at = (sequence: number): Service =>
      holdManifest(this.#ref, { ports, handOvers, sequence }, current);
    const keepsStamp: boolean =
      !ledger || (!stamp && current !== undefined && isUpToDate(current, at(hold.sequence)));
    return { wanted: at(keepsStamp ? hold.sequence : ledger!.view.sequence), changesPorts, stamp };
  }

  async #write(current: Service | undefined, wanted: Service | undefined): Promise<unknown> {
    const connection: Connection = this.#connection;
    if (!wanted) {
      const { uid, resourceVersion } = current!.metadata;
      return connection.delete(services, this.#ref, { uid, resourceVersion });
    }
    return current ? connection.replace(services, wanted) : this.#create(wanted);
  }

  async #create(wanted: Service): Promise<Service> {
    const connection: Connection = this.#connection;
    if (!this.#options.ledger) {
      const created: Service | undefined = await unless(connection.create(services, wanted), 404);
      if (created) return created;
      await unless(connection.create(namespaces, { metadata: { name: this.#options.namespace } }), 409);
    }
    return connection.create(services, wanted);
  }

  #read(): Promise<Service | undefined> {
    return this.#connection.get(services, this.#ref);
  }

  async #readIfChanged(known: Service): Promise<Service | undefined> {
    const cached: Service | undefined = this.#options.cache?.get(this.#ref);
    const [seen, since] = [cached, known].map((each) => BigInt(each?.metadata.resourceVersion ?? 0)) as [
      bigint,
      bigint,
    ];
    return seen >= since ? cached : this.#read();
  }
}
