import type { ClaimRecord, Configuration, LedgerChange } from "@berth/core/ledger";
import {
  Catalog,
  type ClaimPlan,
  fulfil,
  type Fulfilment,
  givenValues,
  isKept,
  type Obstacle,
  releaseAsRead,
} from "@berth/core/owners";
import { keyOf, type KubeObject, refOf } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import type { Watch } from "@berth/kube/watch";
import type { Context, Term } from "../feature.ts";
import { Locks } from "../locks.ts";
import { type Wait, waitFor, Waiting } from "../waiting.ts";
import { Adopter } from "./adopter.ts";
import { refusalOf } from "./refusal.ts";
import type { Upkeep } from "./upkeep.ts";

/** How soon to look again at an object that exists and has not reached the watch. */
const unseenMs = 10_000;

function hasAddress(claim: ClaimRecord | undefined): boolean {
  return claim?.allocations.some(({ type }) => type === "Address") ?? false;
}

function givesUp({ growth }: ClaimPlan, claim: ClaimRecord): boolean {
  return (
    growth !== undefined &&
    givenValues(claim).some((held) => !growth.keep.some(({ value }) => value === held))
  );
}

/**
 * Keeps the claims of one kind of owner true, for one term as the leader: adopts what objects use before it gives out
 * anything, serves those that lack something, and frees the claims of those that are gone.
 */
export class Keeper<T extends KubeObject, Plan extends ClaimPlan> {
  readonly queue: Queue;
  readonly #context: Context;
  readonly #term: Term;
  readonly #upkeep: Upkeep<T, Plan>;
  readonly #kind: "Service" | "Node";
  readonly #objectLocks = new Locks();
  readonly #groupLocks = new Locks();
  readonly #adopter: Adopter<T>;
  readonly #waiting: Waiting;
  /** Names that matter though no object has them. */
  readonly #awaited = new Set<string>();
  #watch: Watch<T> | undefined;

  constructor(context: Context, term: Term, upkeep: Upkeep<T, Plan>) {
    const { name, concurrency, kind } = upkeep;
    this.#context = context;
    this.#term = term;
    this.#upkeep = upkeep;
    this.#kind = kind.kind as "Service" | "Node";
    this.queue = term.queue(
      name,
      (key) => this.#reconcile(key).catch((error: unknown) => this.#refused(key, error)),
      { concurrency },
    );
    this.#waiting = new Waiting(context.ledger, this.queue, term.signal);
    this.#adopter = new Adopter(context.ledger, this.#objectLocks, {
      get: (key) => this.open().get(key),
      observe: (object, catalog) => upkeep.observe(object, catalog),
      adopted: (object, values) => {
        this.queue.add(keyOf(object.metadata));
        upkeep.adopted(object, values);
      },
    });
    term.signal.addEventListener(
      "abort",
      context.ledger.subscribe((change) => this.#follow(change)),
    );
    for (const claim of context.ledger.view.claims({ kind: this.#kind })) this.queue.add(keyOf(claim));
  }

  /** Starts to follow the objects, if it has not yet. Until then the kind needs no rights. */
  open(): Watch<T> {
    if (!this.#watch) {
      this.#watch = this.#context.watches.of(this.#upkeep.kind);
      this.#watch.onChange((key) => this.#revisit(key), this.#term.signal);
    }
    return this.#watch;
  }

  /** For when the pools or pins have changed. */
  revisitAll(): void {
    for (const key of this.#watch?.keys() ?? []) this.#revisit(key);
  }

  /** Records every use of the values that `configuration` has, which need not be in force yet. */
  async adoptAll(configuration: Configuration): Promise<void> {
    const catalog: Catalog = Catalog.of(configuration);
    await Promise.all([this.open().current(this.#term.signal), this.#upkeep.beforeObserving?.(catalog)]);
    await this.#adopter.adopt([...this.open().keys()], catalog);
  }

  /** Resolves once all that the watch has shown so far is in the ledger. */
  async caughtUp(): Promise<void> {
    await Promise.all([
      this.open().current(this.#term.signal),
      this.#upkeep.beforeObserving?.(this.#catalog),
    ]);
    await this.#adopter.catchUp(() => this.#catalog);
  }

  get #catalog(): Catalog {
    return Catalog.of(this.#context.ledger.view.configuration);
  }

  #revisit(key: string): void {
    const object: T | undefined = this.#watch?.get(key);
    const isKnown: boolean = this.#waiting.has(key) || this.#claimOf(key) !== undefined;
    if (object && !isKnown && this.#upkeep.matters?.(object) === false) return;
    this.#enqueue(key);
  }

  #enqueue(key: string): void {
    this.#adopter.changed(key);
    this.queue.add(key);
  }

  #claimOf(key: string): ClaimRecord | undefined {
    return this.#context.ledger.view.claim({ kind: this.#kind, namespace: "", ...refOf(key) });
  }

  #follow({ claims, configuration, cooling }: LedgerChange): void {
    for (const { before, after } of claims) {
      const claim: ClaimRecord = (after ?? before)!;
      if (claim.kind === this.#kind && !this.#objectLocks.isHeld(keyOf(claim))) this.#enqueue(keyOf(claim));
    }
    if (
      cooling ||
      configuration ||
      claims.some(({ before, after }) => hasAddress(before) || hasAddress(after))
    ) {
      for (const key of this.#awaited) this.queue.add(key);
      this.#awaited.clear();
    }
  }

  async #reconcile(key: string): Promise<Outcome> {
    const catalog: Catalog = this.#catalog;
    await this.#upkeep.beforePlanning(catalog);
    await this.caughtUp();
    const object: T | undefined = this.open().get(key);
    const group: string | undefined = object && this.#upkeep.groupOf?.(object);
    const settle = (): Promise<Outcome> => this.#objectLocks.hold(key, () => this.#settle(key, catalog));
    return group === undefined ? settle() : this.#groupLocks.hold(group, settle);
  }

  /** Reports it, and throws on so that the key is tried again. */
  #refused(key: string, error: unknown): never {
    const obstacle: Obstacle = refusalOf(error);
    const object: T | undefined = this.#watch?.get(key);
    if (object)
      this.#context.events.warning(this.#upkeep.kind, object.metadata, obstacle.reason, obstacle.message);
    this.#upkeep.refused?.(key, obstacle);
    throw error;
  }

  /** `catalog` is the one that was prepared for. */
  async #settle(key: string, catalog: Catalog): Promise<Outcome> {
    const { ledger, connection, events } = this.#context;
    const { kind } = this.#upkeep;
    let claim: ClaimRecord | undefined = this.#claimOf(key);
    let object: T | undefined = this.open().get(key);
    let plan: Plan | undefined = object && this.#upkeep.plan(object);

    // The watch may be behind. So the claim is read, then the object, and only that version of the claim is changed.
    if (claim && (!plan || !isKept(plan, claim) || this.#upkeep.isFinal?.(plan) || givesUp(plan, claim))) {
      await ledger.refresh();
      claim = this.#claimOf(key);
      object = await connection.get(kind, refOf(key));
      if (this.#claimOf(key)?.revision !== claim?.revision) return { afterMs: 0 };
      plan = object && this.#upkeep.plan(object);
    }
    if (catalog !== this.#catalog) return { afterMs: 0 };
    if (!object || !plan) {
      if (claim) await releaseAsRead(ledger, claim);
      this.#waiting.leave(key);
      if (this.#upkeep.gone?.(key)) this.#awaited.add(key);
      return this.#claimOf(key) && { afterMs: 0 };
    }

    // Listed before it asks, so that a release which follows the refusal is not missed.
    if (plan.growth && !this.#waiting.has(key)) this.#waiting.join(key, this.#waitAlone(key));
    const result: Fulfilment = await fulfil(ledger, plan, claim);
    if (result.obstacle) {
      this.#waiting.join(key, this.#waitOf(key, plan, result.obstacle));
      events.warning(kind, object.metadata, result.obstacle.reason, result.obstacle.message);
    } else this.#waiting.leave(key);
    const outcome: Outcome = await this.#upkeep.apply(object, plan, result);
    if (this.#claimOf(key)?.revision !== result.claim?.revision) return { afterMs: 0 };
    return outcome ?? (this.open().get(key) ? undefined : { afterMs: unseenMs });
  }

  #waitAlone(key: string): Wait {
    return { line: key, types: [this.#kind === "Node" ? "Subnet" : "Address"] };
  }

  #waitOf(key: string, { owner, growth }: Plan, { reason }: Obstacle): Wait {
    // Of the obstacles that a plan meets before it asks the ledger, only another holder goes away with a release.
    if (!growth) return reason === "Taken" ? this.#waitAlone(key) : { line: `(${reason})`, types: [] };
    const requests = growth.needs.flatMap(({ options }) => options);
    const terms = [reason, growth.needs, growth.mode, owner.share];
    return {
      ...this.#waitAlone(key),
      line: waitFor(this.#context.ledger.view, owner.id.namespace, requests, terms).line,
    };
  }
}
