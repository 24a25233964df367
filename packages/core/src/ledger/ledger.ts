import { checkFields } from "../allocator/index.ts";
import { BerthError } from "../errors/index.ts";
import { type BackEndSpec, dnsLabel, objectName, parse, parseSpec, strict } from "../resources/index.ts";
import type { Batcher } from "./batcher.ts";
import { type Command, type Outcome, type RelayedBatch, resultOf } from "./commands.ts";
import { Committer } from "./committer.ts";
import type { Effect } from "./effect.ts";
import { type BindOrder, claimFields, type ClaimOrder, type Grant, type ReleaseOrder } from "./orders.ts";
import type { ClaimId, ClaimRecord, Configuration, LedgerRecord } from "./records.ts";
import { type Relay, relayThrough } from "./relay.ts";
import type { RestoreReport } from "./restore.ts";
import { Settler } from "./settler.ts";
import { State } from "./state.ts";
import type { Store } from "./store.ts";
import { Sweeper } from "./sweeper.ts";
import type { LedgerChange, LedgerReader, LedgerView, OutsideUse } from "./view.ts";

export interface LedgerOptions {
  readonly effects?: readonly Effect[];
  readonly relay?: Relay;
  /** False saves a read after each relayed batch, and lets `view` lag behind this ledger's own writes. */
  readonly readYourWrites?: boolean;
  /** Never write, not even to remove expired claims. */
  readonly readOnly?: boolean;
  /** Milliseconds since 1970. */
  readonly now?: () => number;
  /** Gets the failures that have no caller: those of listeners and of `maintain`. */
  readonly onError?: (error: unknown) => void;
}

const named = strict({ name: objectName("The name.") });
const namespaced = strict({ namespace: dnsLabel("The namespace."), ...named.properties });
const racesEndured = 16;
const busyRecords = 100;

function checkId({ kind, namespace, name }: ClaimId): void {
  if (kind === "Node" && namespace === "") parse(named, { name });
  else parse(namespaced, { namespace, name });
}

/** The durable record of who holds what. Any number of ledgers may share a store; no value gets two holders. */
export class Ledger implements LedgerReader {
  readonly #state = new State();
  readonly #store: Store;
  readonly #committer: Committer;
  readonly #relayed: Batcher<Command, Outcome> | undefined;
  readonly #settler = new Settler(this, (order) => this.#run({ op: "finish", order }));
  readonly #listeners = new Set<(change: LedgerChange) => void>();
  readonly #onError: (error: unknown) => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  private constructor(store: Store, options: LedgerOptions) {
    const { effects = [], relay, readYourWrites = true, readOnly = false, now = Date.now } = options;
    this.#store = store;
    this.#onError = options.onError ?? (() => {});
    this.#committer = new Committer(store, this.#state, {
      now,
      readOnly,
      // A route must be undone even if this process cannot do it.
      hasEffect: (claim) => claim.route !== undefined || this.#settler.covers(claim),
      onChange: (change) => this.#announce(change),
    });
    this.#relayed = relay && relayThrough(relay, this.#committer, { now, readYourWrites });
    for (const effect of effects) this.addEffect(effect);
  }

  /** Loads the ledger from `store`, which it then owns. */
  static async open(store: Store, options: LedgerOptions = {}): Promise<Ledger> {
    const ledger = new Ledger(store, options);
    await ledger.refresh().catch(async (error: unknown) => {
      await store.close();
      throw error;
    });
    return ledger;
  }

  get view(): LedgerView {
    return this.#state;
  }

  async refresh(): Promise<LedgerView> {
    await this.#committer.submit({ op: "read" });
    return this.#state;
  }

  /** Grants every request or none. It resolves once the claim is durable and its effect, if any, is in place. */
  async claim(order: ClaimOrder): Promise<Grant> {
    checkFields("order", order, claimFields);
    checkId(order);
    const { kind = "Claim", requests, ttlSeconds } = order;
    if (kind === "Claim") {
      parseSpec("Claim", ttlSeconds === undefined ? { requests } : { requests, ttlSeconds }, "");
      for (const { pool } of requests) {
        const backEnd: BackEndSpec | undefined = this.#state.pool(pool)?.forward;
        if (backEnd && !this.#state.claim(order)) await this.#settler.learnUses(backEnd);
      }
    }

    let created = false;
    for (let race = 0; race < racesEndured; race++) {
      const grant = resultOf<Grant>(await this.#submit({ op: "claim", order }));
      created ||= grant.created;
      if (grant.claim.state === "live" || order.dryRun) return { claim: grant.claim, created };

      const { claim, refusal } = await this.#settler.step(grant.claim);
      if (claim?.state === "live" && claim.revision === grant.claim.revision) return { claim, created };
      if (!refusal) continue;
      await this.#settler.settle(claim);
      const lost = refusal.code === "taken" ? refusal.details.value : undefined;
      const wasPicked: boolean =
        lost !== undefined && grant.claim.requests.every(({ value }) => value !== lost);
      if (!wasPicked || grant.claim.previous) throw refusal;
    }
    throw new BerthError("unavailable", "Others kept taking the values or the name first. Try again.", {
      retryAfterSeconds: 1,
    });
  }

  /** Resolves, with what was released if anything, once the claim's effect is undone and its values are given up. */
  async release(order: ReleaseOrder): Promise<ClaimRecord | undefined> {
    checkId(order);
    const claim = await this.#run<ClaimRecord | undefined>({ op: "release", order });
    if (claim?.state === "removing") await this.#settler.step(claim);
    return claim;
  }

  /** Makes a claim end with a namespace that has come to exist. Nothing else about it changes. */
  async bind(order: BindOrder): Promise<void> {
    await this.#run({ op: "bind", order });
  }

  /** The live claim of that name, from a view no older than this call. */
  async get(id: ClaimId): Promise<ClaimRecord | undefined> {
    checkId(id);
    const claim: ClaimRecord | undefined = (await this.refresh()).claim(id);
    return this.#settler.settle(claim);
  }

  /** Replaces all pools, reservations and pins. Values that are held stay with their holders. */
  async configure({ pools = [], reservations = [], pins = [] }: Partial<Configuration>): Promise<void> {
    const lists = { Pool: pools, Reservation: reservations, Pin: pins } as const;
    for (const kind of ["Pool", "Reservation", "Pin"] as const) {
      const names = new Set<string>();
      for (const { name, spec } of lists[kind]) {
        parse(named, { name }, kind);
        parseSpec(kind, spec, `${kind} ${name}: spec`);
        if (names.has(name))
          throw new BerthError("invalid", `${kind} ${name} is given twice. Rename or remove one.`);
        names.add(name);
      }
    }
    await this.#run({ op: "configure", configuration: structuredClone({ pools, reservations, pins }) });
  }

  /** Adds the records of a backup, or, if anything clashes, reports every clash and writes nothing. */
  async restore(
    records: Iterable<readonly [string, LedgerRecord]>,
    { dryRun = false }: { dryRun?: boolean } = {},
  ): Promise<RestoreReport> {
    return resultOf(
      await this.#committer.submit({ op: "restore", order: { records: [...records], dryRun } }),
    );
  }

  /** Commits another replica's batch. See Relay. */
  async serve(batch: RelayedBatch): Promise<Outcome[]> {
    return resultOf(await this.#committer.submit({ op: "relayed", batch }));
  }

  addEffect(effect: Effect): void {
    this.#settler.add(effect);
  }

  setUses(source: string, uses: readonly OutsideUse[]): void {
    this.#state.setUses(source, uses);
  }

  /** Calls `listener` after each change that this ledger commits or reads. Returns a function that stops it. */
  subscribe(listener: (change: LedgerChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Until closed: follows other replicas' changes, removes expired claims and finishes abandoned ones. */
  maintain(intervalMs = 1000): void {
    const sweeper = new Sweeper(this.#state, this.#settler);
    let sweptAt: number = performance.now();
    const tick = async (): Promise<void> => {
      await this.refresh();
      if (performance.now() - sweptAt < intervalMs * 0.9) return;
      sweptAt = performance.now();
      // One failure of a back end rejects every claim in its batch; it is reported once.
      Promise.all(sweeper.sweep()).catch(this.#onError);
    };
    let seen: number = this.#committer.recordsRead;
    const schedule = (): void => {
      if (this.#closed) return;
      // Taking in a busy second at once would hold up this replica's own callers.
      const isBusy: boolean = this.#committer.recordsRead - seen > busyRecords;
      seen = this.#committer.recordsRead;
      const waitMs: number = isBusy ? intervalMs / 10 : intervalMs;
      this.#timer = setTimeout(() => void tick().catch(this.#onError).finally(schedule), waitMs).unref();
    };
    schedule();
  }

  /** Waits for the commands already given, then closes the store. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#relayed?.idle();
    await this.#committer.idle();
    await this.#store.close();
  }

  #submit(command: Command): Promise<Outcome> {
    if (this.#closed) throw new BerthError("unavailable", "The ledger is closed.", { retryAfterSeconds: 1 });
    return this.#relayed ? this.#relayed.push(command) : this.#committer.submit(command);
  }

  async #run<Result>(command: Command): Promise<Result> {
    return resultOf(await this.#submit(command));
  }

  #announce(change: LedgerChange): void {
    for (const listener of this.#listeners) {
      try {
        listener(change);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}
