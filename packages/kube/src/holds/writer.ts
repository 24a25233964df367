import { setTimeout as sleep } from "node:timers/promises";
import { BerthError } from "@berth/core/errors";
import { Batcher, type LedgerReader, type Ticket } from "@berth/core/ledger";
import { type HandOver, type Hold, holdVersion, readHold } from "@berth/core/nodeports";
import { type Connection, hasStatus, type KubeError, unless } from "../connection/index.ts";
import { keyOf, namespaces, type Ref, type Service, services } from "../objects/index.ts";
import { holdManifest, isUpToDate } from "./manifest.ts";

export interface HoldsOptions {
  /** Berth's own. */
  readonly namespace: string;
  /** Left out by a program that works without one. It then makes the namespace if that is missing. */
  readonly ledger?: LedgerReader | undefined;
  /** The Service watch, which saves a read before each write. */
  readonly cache?: { get(ref: Ref): Service | undefined } | undefined;
}

/** A hold while it is being changed. */
export interface Draft {
  readonly ports: Set<number>;
  readonly handOvers: Map<number, HandOver>;
  /**
   * Set by whoever is about to promise something on the strength of this hold. The ledger sequence is then
   * written even if nothing else changes, which fails the version check of any writer with an older view.
   */
  stamp: boolean;
}

/** Runs once for each attempt, with the ledger's view at least as new as that of the hold's last writer. */
export type Edit = (draft: Draft) => void;

/** The ports that the API server would not let the hold have. */
export type Refusals = ReadonlyMap<number, KubeError>;

const conflictsEndured = 40;
/** Another writer of this hold takes its ports before its write shows. These waits give it time to. */
const patienceMs: readonly number[] = [10, 30, 90, 180];
const empty: Hold = { version: holdVersion, sequence: 0, ports: new Set(), handOvers: new Map() };

function refusedPort(error: KubeError, { spec }: Service): number | undefined {
  const index: string | undefined = /^spec\.ports\[(\d+)\]\.nodePort$/.exec(
    error.causes[0]?.field ?? "",
  )?.[1];
  return index === undefined ? undefined : spec.ports?.[Number(index)]?.nodePort;
}

export function isAllocated(error: Error): boolean {
  return error.message.includes("already allocated");
}

/** Writes one hold. Edits that arrive during a write share the next. */
export class HoldWriter {
  readonly #connection: Connection;
  readonly #ref: Ref;
  readonly #options: HoldsOptions;
  readonly #batcher: Batcher<Edit, Refusals> = new Batcher((tickets) => this.#commit(tickets));

  constructor(connection: Connection, name: string, options: HoldsOptions) {
    this.#connection = connection;
    this.#ref = { namespace: options.namespace, name };
    this.#options = options;
  }

  edit(edit: Edit): Promise<Refusals> {
    return this.#batcher.push(edit);
  }

  async #commit(tickets: Ticket<Edit, Refusals>[]): Promise<void> {
    const refusals = new Map<number, KubeError>();
    const waits: number[] = [...patienceMs];
    let cached: boolean = this.#options.cache !== undefined;
    let current: Service | undefined = cached ? this.#options.cache!.get(this.#ref) : await this.#read();

    for (let attempt = 0; attempt < conflictsEndured + refusals.size; attempt++) {
      const { wanted, stamp } = await this.#draft(current, tickets, refusals);
      const settled: boolean = current && wanted ? isUpToDate(current, wanted) : current === wanted;
      let failure: KubeError | undefined;
      if (!settled) failure = await this.#write(current, wanted);
      if (!failure && !(settled && stamp && cached)) {
        for (const { resolve } of tickets) resolve(refusals);
        return;
      }
      const port: number | undefined = failure && wanted && refusedPort(failure, wanted);
      if (failure?.status === 422 && port === undefined && !cached) throw failure;
      const unexplained: boolean = port !== undefined && isAllocated(failure!) && !this.#isUsed(port);
      const wait: number | undefined = unexplained ? waits.shift() : undefined;
      if (wait ?? attempt > 2 + refusals.size) await sleep(wait ?? Math.random() * 20);
      const before: string | undefined = current?.metadata.resourceVersion;
      current = await this.#read();
      cached = false;
      if (port !== undefined && !wait && current?.metadata.resourceVersion === before)
        refusals.set(port, failure!);
    }
    const message = `Others keep changing the hold ${keyOf(this.#ref)}. Try again.`;
    throw new BerthError("unavailable", message, { retryAfterSeconds: 1 });
  }

  /** What the hold should become. One with nothing in it should be gone. */
  async #draft(
    current: Service | undefined,
    tickets: Ticket<Edit, Refusals>[],
    refusals: Refusals,
  ): Promise<{ wanted: Service | undefined; stamp: boolean }> {
    const { ledger } = this.#options;
    const hold: Hold = current ? readHold(current) : empty;
    if (hold.version > holdVersion) {
      const message = `The hold ${keyOf(this.#ref)} has format ${hold.version}, and this Berth knows ${holdVersion}. Upgrade Berth.`;
      throw new BerthError("damaged", message);
    }
    if (ledger && ledger.view.sequence < hold.sequence) await ledger.refresh();

    const draft: Draft = { ports: new Set(hold.ports), handOvers: new Map(hold.handOvers), stamp: false };
    for (const { item: edit } of tickets) edit(draft);
    for (const port of refusals.keys()) {
      draft.ports.delete(port);
      // The record tells the controller that whoever has the port took it in the gap.
      if (hold.handOvers.has(port) && !draft.handOvers.has(port))
        draft.handOvers.set(port, hold.handOvers.get(port)!);
    }
    const { stamp } = draft;
    if (draft.ports.size + draft.handOvers.size === 0) return { wanted: undefined, stamp };
    const unstamped: Service = holdManifest(this.#ref, { ...draft, sequence: hold.sequence }, current);
    if (!ledger || (!stamp && current && isUpToDate(current, unstamped))) return { wanted: unstamped, stamp };
    return { wanted: holdManifest(this.#ref, { ...draft, sequence: ledger.view.sequence }, current), stamp };
  }

  /** Returns the failure if a fresh read may explain it. */
  async #write(current: Service | undefined, wanted: Service | undefined): Promise<KubeError | undefined> {
    const connection: Connection = this.#connection;
    try {
      if (!current) await this.#create(wanted!);
      else if (wanted) await connection.replace(services, wanted);
      else
        await connection.delete(services, this.#ref, {
          uid: current.metadata.uid,
          resourceVersion: current.metadata.resourceVersion,
        });
      return undefined;
    } catch (error) {
      if (hasStatus(error, 409, 422) || (current && hasStatus(error, 404))) return error;
      throw error;
    }
  }

  async #create(hold: Service): Promise<void> {
    const { ledger, namespace } = this.#options;
    if (!ledger) {
      if (await unless(this.#connection.create(services, hold), 404)) return;
      await unless(this.#connection.create(namespaces, { metadata: { name: namespace } }), 409);
    }
    await this.#connection.create(services, hold);
  }

  #read(): Promise<Service | undefined> {
    return this.#connection.get(services, this.#ref);
  }

  #isUsed(port: number): boolean {
    return this.#options.ledger?.view.holders("NodePort", port).some(({ by }) => by === "use") ?? false;
  }
}
