import { isDeepStrictEqual } from "node:util";
import type { Configuration, Named } from "@berth/core/ledger";
import type { Pin, Pool, PoolSpec, Reservation } from "@berth/core/resources";
import { type KubeObject, pins, pools, reservations } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import type { Watch } from "@berth/kube/watch";
import type { Context, Term } from "../feature.ts";
import {
  accept,
  acceptPools,
  type ConfiguredKind,
  type Offer,
  problemOf,
  type Rejection,
  versionOf,
} from "./acceptance.ts";
import { Admissions } from "./admissions.ts";
import { isImplied } from "./implied.ts";

const waiting: Rejection = { reason: "Waiting", message: "" };

function problemsOf(kind: ConfiguredKind, offers: readonly Offer<unknown>[]): Map<string, Rejection> {
  const problems = new Map<string, Rejection>();
  for (const offer of offers) {
    const problem: Rejection | undefined = problemOf(kind, offer);
    if (problem) problems.set(offer.metadata.name, problem);
  }
  return problems;
}

function byName<Spec>(list: readonly Named<Spec>[]): Named<Spec>[] {
  return list.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** Keeps the ledger's pools, reservations and pins equal to the acceptable ones in the cluster. */
export class Configurer {
  readonly #context: Context;
  readonly #pools: Watch<Pool>;
  readonly #reservations: Watch<Reservation>;
  readonly #pins: Watch<Pin>;
  readonly #queue: Queue;
  readonly #admissions: Admissions;
  readonly #onPass: () => void;
  /** By `versionOf`. */
  #rejections = new Map<string, Rejection>();
  /** What the last pass left in the ledger. */
  #left: Configuration | undefined;

  constructor(context: Context, term: Term, onPass: () => void) {
    const { watches, ledger, poolAdmissions, impliedReservations } = context;
    const again = (): void => this.#queue.add("all");
    this.#context = context;
    this.#onPass = onPass;
    this.#pools = watches.of(pools);
    this.#reservations = watches.of(reservations);
    this.#pins = watches.of(pins);
    this.#queue = term.queue("configuration", () => this.#pass(), {
      backoff: { firstMs: 50, longestMs: 3000 },
    });
    this.#admissions = new Admissions(poolAdmissions, term, again);

    for (const watch of this.#watches) {
      watch.onChange((_, now, before) => {
        if (!now || !before || versionOf(now) !== versionOf(before)) again();
      }, term.signal);
    }
    impliedReservations.onChange(again, term.signal);
    term.signal.addEventListener(
      "abort",
      ledger.subscribe(({ configuration }) => configuration && again()),
    );
    again();
  }

  /** Undefined for a pool that is in force, or not yet judged. */
  rejectionOf(pool: Pool): Rejection | undefined {
    return this.#rejections.get(versionOf(pool));
  }

  get #watches(): Watch<KubeObject>[] {
    return [this.#pools, this.#reservations, this.#pins] as unknown as Watch<KubeObject>[];
  }

  async #pass(): Promise<Outcome> {
    const { ledger, impliedReservations } = this.#context;
    if (!this.#left) await ledger.refresh();
    await Promise.all(this.#watches.map((watch) => watch.current()));
    const before: Configuration = ledger.view.configuration;
    // Another leader wrote this, perhaps from a newer view than ours.
    if (!isDeepStrictEqual(before, this.#left) && !(await this.#watchesAreCurrent())) return { afterMs: 200 };

    const offers: Pool[] = [...this.#pools.values()];
    const { inForce, rejections } = this.#judge(offers, before.pools);
    const implied = impliedReservations.list(before.reservations);
    const after: Configuration = {
      // A kind that is not served says nothing about what should be in force.
      pools: this.#pools.absent ? before.pools : byName(inForce),
      reservations: this.#reservations.absent
        ? before.reservations
        : byName([...this.#valid("Reservation", this.#reservations, before.reservations), ...implied]),
      pins: this.#pins.absent ? before.pins : byName(this.#valid("Pin", this.#pins, before.pins)),
    };
    if (!isDeepStrictEqual(after, before)) await ledger.configure(after);
    this.#left = after;
    this.#rejections = new Map(
      offers.flatMap((pool) => {
        const rejection: Rejection | undefined = rejections.get(pool.metadata.name);
        return rejection ? [[versionOf(pool), rejection]] : [];
      }),
    );
    this.#onPass();
  }

  #valid<Spec>(
    kind: ConfiguredKind,
    watch: { values(): Iterable<Offer<Spec>> },
    before: readonly Named<Spec>[],
  ): Named<Spec>[] {
    const offers: Offer<Spec>[] = [...watch.values()].filter(
      ({ metadata }) => kind === "Pin" || !isImplied(metadata.name),
    );
    return accept(offers, before, problemsOf(kind, offers)).inForce;
  }

  /** A pool that awaits its admission is not yet in force, but keeps its place against pools that overlap it. */
  #judge(
    offers: readonly Pool[],
    before: readonly Named<PoolSpec>[],
  ): { inForce: Named<PoolSpec>[]; rejections: ReadonlyMap<string, Rejection> } {
    const { view } = this.#context.ledger;
    const rejected: Map<string, Rejection> = problemsOf("Pool", offers);
    const changed: Pool[] = offers.filter(
      ({ metadata: { name }, spec }) => !rejected.has(name) && !isDeepStrictEqual(spec, view.pool(name)),
    );
    const refused: Pool[] = [];
    for (const pool of changed) {
      const verdict = this.#admissions.verdict(pool);
      if (typeof verdict === "string") continue;
      rejected.set(pool.metadata.name, verdict);
      refused.push(pool);
    }
    const { rejections } = acceptPools(offers, before, rejected);
    const winners: Pool[] = changed.filter(({ metadata }) => !rejections.has(metadata.name));
    this.#admissions.consider([...winners, ...refused]);

    const heldBack = new Map<string, Rejection>(rejections);
    for (const pool of winners) {
      if (this.#admissions.verdict(pool) !== "admitted") heldBack.set(pool.metadata.name, waiting);
    }
    return { inForce: acceptPools(offers, before, heldBack).inForce, rejections };
  }

  async #watchesAreCurrent(): Promise<boolean> {
    const verdicts: Promise<boolean>[] = this.#watches.map(async (watch) => {
      if (watch.absent) return true;
      const listed: KubeObject[] = await this.#context.connection.list(watch.kind, { metadataOnly: true });
      return isDeepStrictEqual(
        listed.map(versionOf).toSorted(),
        [...watch.values()].map(versionOf).toSorted(),
      );
    });
    return (await Promise.all(verdicts)).every(Boolean);
  }
}
