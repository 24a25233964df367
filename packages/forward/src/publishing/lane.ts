import { BerthError, messageOf } from "@berth/core/errors";
import { Batcher, claimKey, type ClaimRecord, type LedgerReader, type OutsideUse } from "@berth/core/ledger";
import { backEndId, type BackEndSpec } from "@berth/core/resources";
import { KubeError, type Log } from "@berth/kube/connection";
import { delayAfter, pause } from "@berth/kube/queue";
import { type BackEnd, Declined, type Entry, Outdated, type Reading } from "./back-end.ts";
import { holderOf, Plan, portOf } from "./plan.ts";
import { Standings } from "./standings.ts";

/** Work for one turn. With neither field, the turn only reads the back end and mends it. */
export interface Job {
  /** Pending and removing claims. */
  readonly due?: readonly ClaimRecord[];
  /** Removing claims that the ledger never had, to take out entries that Berth did not write. */
  readonly strays?: readonly ClaimRecord[];
}

type Refusals = Map<string, BerthError>;

const mostPasses = 40;

/** The back end's ID, which is also the name of its lane. */
export function laneOf({ kind, allocations }: ClaimRecord): string | undefined {
  const backEnd: BackEndSpec | undefined = kind === "Forward" ? allocations[0]?.backEnd : undefined;
  return backEnd && backEndId(backEnd);
}

const seatOf = (claim: ClaimRecord): string => `${holderOf(claim)} ${portOf(claim)}`;

const isSameUse = (a: Entry, b: Entry): boolean =>
  a.port === b.port &&
  a.namespace === b.namespace &&
  a.place!.kind === b.place!.kind &&
  a.place!.namespace === b.place!.namespace &&
  a.place!.name === b.place!.name &&
  a.place!.field === b.place!.field;

/** Keeps one back end in step with the ledger, a turn at a time. */
export class Lane {
  readonly spec: BackEndSpec;
  readonly backEnd: BackEnd;
  readonly standings: Standings;
  /** The entries of no forward, as last read. Undefined until a reading succeeds. */
  foreign: readonly Entry[] | undefined;
  /** Why the last turn failed, if it did. */
  failure: BerthError | undefined;
  readonly #id: string;
  readonly #ledger: LedgerReader;
  readonly #log: Log;
  readonly #jobs = new Batcher<Job, Refusals>(async (tickets) => {
    const refusals: Refusals = await this.#turn(tickets.map(({ item }) => item));
    for (const { resolve } of tickets) resolve(refusals);
  });

  constructor(
    spec: BackEndSpec,
    backEnd: BackEnd,
    ledger: LedgerReader,
    log: Log,
    onStanding: (claim: ClaimRecord) => void,
  ) {
    this.spec = spec;
    this.backEnd = backEnd;
    this.standings = new Standings(onStanding);
    this.#id = backEndId(spec);
    this.#ledger = ledger;
    this.#log = log;
  }

  /** Resolves after a whole turn that began after this call, with the pending claims refused, by `claimKey`. */
  run(job: Job = {}): Promise<Refusals> {
    return this.#jobs.push(job);
  }

  /** For a back end that no pool or forward names any more. */
  forgetUses(): void {
    this.#noteForeign([]);
  }

  async close(): Promise<void> {
    await (this.backEnd.close?.(this.#jobs.idle()) ?? this.#jobs.idle());
  }

  async #turn(jobs: readonly Job[]): Promise<Refusals> {
    const due = new Map(jobs.flatMap((job) => job.due ?? []).map((claim) => [holderOf(claim), claim]));
    const refusals: Refusals = new Map();
    try {
      this.#conclude(
        await this.#converge(
          due,
          jobs.flatMap((job) => job.strays ?? []),
          refusals,
        ),
      );
      return refusals;
    } catch (cause) {
      const isWorded: boolean = cause instanceof BerthError && !(cause instanceof KubeError);
      const message = `Cannot publish on ${this.#id}: ${messageOf(cause)}`;
      this.#conclude(isWorded ? (cause as BerthError) : new BerthError("publish-failed", message, { cause }));
      throw this.failure;
    }
  }

  /**
   * Reads the back end, then the ledger, then writes with a version check, until there is nothing to write.
   * Returns the error of a declined write that no removal depended on; the pending claims are refused with it.
   */
  async #converge(
    due: ReadonlyMap<string, ClaimRecord>,
    strays: readonly ClaimRecord[],
    refusals: Refusals,
  ): Promise<Declined | undefined> {
    const pending: ClaimRecord[] = [...due.values()].filter(({ state }) => state === "pending");
    /** What this turn may have written. If one is given up meanwhile, nobody else knows to take it out again. */
    const attempted = new Map<string, ClaimRecord>();
    const taken = new Map(due);
    const isDue = (claim: ClaimRecord): boolean =>
      claim.state === "live" ||
      (taken.get(holderOf(claim))?.revision === claim.revision && !refusals.has(claimKey(claim))) ||
      (claim.state === "removing" && (attempted.has(seatOf(claim)) || strays.includes(claim)));
    let [wrote, fenced, races, lastRace] = [false, false, 0, ""];

    for (let pass = 0; pass < mostPasses; pass++) {
      const reading: Reading = await this.backEnd.read(wrote);
      const view = await this.#ledger.refresh();
      const claims: ClaimRecord[] = [...view.claims({ kind: "Forward" })].filter(
        (claim) => laneOf(claim) === this.#id,
      );
      // Forwards that were claimed while the back end was being read share this write.
      for (const claim of pass === 0 && pending.length > 0 ? claims : []) {
        if (claim.state === "pending" && !due.has(holderOf(claim))) taken.set(holderOf(claim), claim);
      }
      const seats = new Set(claims.map(seatOf));
      const vanished: ClaimRecord[] = [...attempted].flatMap(([seat, claim]) =>
        seats.has(seat) ? [] : { ...claim, state: "removing", aborted: true },
      );
      const plan = new Plan(reading.entries, [...claims, ...vanished, ...strays], isDue);
      if (fenced) plan.withdrawn.length = 0;
      for (const claim of plan.published) attempted.set(seatOf(claim), claim);
      this.#noteForeign(plan.foreign);

      try {
        wrote = await reading.apply(plan);
      } catch (error) {
        if (error instanceof Outdated) {
          [wrote, lastRace] = [false, ` ${error.message}`];
          await pause(delayAfter(++races, { firstMs: 5, longestMs: 250 }));
          continue;
        }
        this.standings.note(claims, reading, plan, messageOf(error));
        if (!(error instanceof Declined) || plan.unwanted.size > 0) throw error;
        for (const claim of pending)
          refusals.set(claimKey(claim), plan.refusals.get(holderOf(claim)) ?? error);
        return error;
      }
      fenced = true;
      for (const claim of pending) {
        const refusal: BerthError | undefined = plan.refusals.get(holderOf(claim));
        if (refusal) refusals.set(claimKey(claim), refusal);
      }
      if (!wrote) {
        this.standings.note(claims, reading, plan);
        return undefined;
      }
      if (pass === 0 && due.size + strays.length === 0)
        this.#log.info({ backEnd: this.#id }, "mended forwards");
    }
    throw new Outdated(`Something else keeps changing ${this.#id}. Try again.${lastRace}`);
  }

  #conclude(failure: BerthError | undefined): void {
    if (failure && failure.message !== this.failure?.message) {
      this.#log.warn({ backEnd: this.#id, error: failure.message }, "cannot publish forwards");
    }
    this.failure = failure;
  }

  #noteForeign(entries: readonly Entry[]): void {
    const before: readonly Entry[] | undefined = this.foreign;
    this.foreign = entries;
    if (before?.length === entries.length && entries.every((entry, at) => isSameUse(entry, before[at]!)))
      return;
    const uses: OutsideUse[] = entries.map(({ port, place, namespace }) => ({
      type: "Port",
      value: port,
      backEnd: this.spec,
      sharedWith: namespace,
      ...place!,
    }));
    this.#ledger.setUses(`forward ${this.#id}`, uses);
  }
}
