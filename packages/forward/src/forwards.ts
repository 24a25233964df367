import { BerthError } from "@berth/core/errors";
import type { StreamTarget } from "@berth/core/forwards";
import {
  claimKey,
  type ClaimId,
  type ClaimOrder,
  type ClaimRecord,
  type Grant,
  type Ledger,
  unknownPool,
} from "@berth/core/ledger";
import type { BackEndSpec, ForwardReport, Protocol } from "@berth/core/resources";
import type { Means } from "./back-ends.ts";
import type { Standing } from "./publishing/back-end.ts";
import { type Lane, laneOf } from "./publishing/lane.ts";
import { Lanes } from "./publishing/lanes.ts";
import { holderOf, Plan } from "./publishing/plan.ts";
import { reportOf } from "./report.ts";

const backEndOf = ({ allocations }: ClaimRecord): BackEndSpec => allocations[0]!.backEnd!;

function noBackEnd(pool: string): BerthError {
  const message = `Pool ${pool} has no back end to forward through. Use a Port pool with spec.forward.`;
  return new BerthError("back-end-refused", message, { pool });
}

/** Makes, removes and reports on the forwards of a ledger. Any number of processes may do so at once. */
export class Forwards {
  readonly #ledger: Ledger;
  readonly #lanes: Lanes;
  readonly #listeners = new Set<(claim: ClaimRecord) => void>();
  /** Claims whose removal goes through even if their back end fails. */
  readonly #abandoned = new Set<string>();
  readonly #closing = new AbortController();

  /** Adds publishing to the ledger's effects. */
  constructor(ledger: Ledger, means: Means) {
    this.#ledger = ledger;
    this.#lanes = new Lanes(ledger, means, (claim) => this.#listeners.forEach((listener) => listener(claim)));
    ledger.addEffect({
      // A pool can lose its back end between the check in `add` and the claim.
      lane: (claim) => (claim.kind === "Forward" ? (laneOf(claim) ?? "") : undefined),
      sync: (due) => this.#sync(due),
      learnUses: async (backEnd) => {
        const lane: Lane = this.#lanes.of(backEnd);
        if (!lane.foreign) await lane.run();
      },
    });
  }

  /** Like `ledger.claim`, for an order from `forwardOrder`. Resolves once the back end has the forward. */
  async add(order: ClaimOrder): Promise<Grant> {
    const { pool, value } = order.requests[0]!;
    const existing: ClaimRecord | undefined = (await this.#ledger.refresh()).claim(order);
    // A port is published where it was claimed, so an edit cannot take it to another pool.
    if (existing?.state === "live")
      return this.#ledger.claim({ ...order, replace: order.replace && existing.requests[0]!.pool === pool });
    if (existing && !this.#ledger.view.pool(pool)) return this.#ledger.claim(order);

    const lane: Lane = this.#laneOfPool(pool);
    // A back end that cannot be read is found out before anything is claimed on it.
    const isFresh: boolean = !lane.foreign || lane.failure !== undefined || order.dryRun === true;
    if (isFresh) await lane.run();
    const grant: Grant = await this.#ledger.claim(order).catch(async (error: unknown) => {
      // The entry that was in the way may have been deleted since the back end was last read.
      const code: string | undefined = error instanceof BerthError ? error.code : undefined;
      const mayBeGone: boolean =
        code === "exhausted" || (code === "taken" && lane.foreign!.some(({ port }) => port === value));
      if (isFresh || !mayBeGone) throw error;
      await lane.run();
      return this.#ledger.claim(order);
    });
    const refusal =
      order.dryRun && new Plan(lane.foreign!, [grant.claim], () => true).refusals.get(holderOf(order));
    if (refusal) throw refusal;
    return grant;
  }

  /** Reads a live forward's back end now, and mends it. Throws if the forward is missing there and cannot be put back. */
  async confirm(claim: ClaimRecord): Promise<void> {
    const lane: Lane = this.#lanes.of(backEndOf(claim));
    await lane.run().catch(() => {});
    if (lane.failure && (lane.standings.of(claim)?.reason ?? "PublishFailed") === "PublishFailed")
      throw lane.failure;
  }

  /** Releases a forward even if its back end is gone for good. What stays there then counts as hand-written. */
  async abandon(id: ClaimId): Promise<ClaimRecord | undefined> {
    const claim: ClaimRecord | undefined = (await this.#ledger.refresh()).claim(id);
    this.#abandoned.add(claimKey(id));
    try {
      // A resource's claim is the resource's to release, but one that it has given up may be finished.
      return await this.#ledger.release(
        claim?.state === "removing" ? { ...id, revision: claim.revision } : id,
      );
    } finally {
      this.#abandoned.delete(claimKey(id));
    }
  }

  /** Reads a pool's back end now, so that its hand-written entries count as taken. */
  async survey(pool: string): Promise<void> {
    await this.#ledger.refresh();
    await this.#laneOfPool(pool).run();
  }

  /** Removes an entry that belongs to no forward, if there is one. Throws `taken` if it leads elsewhere. */
  async erase(
    pool: string,
    port: number,
    protocol: Protocol,
    { namespace, target }: StreamTarget,
  ): Promise<void> {
    const lane: Lane = this.#laneOfPool(pool);
    await lane.run();
    const entry = lane.foreign!.find((found) => found.port === port && found.protocol === protocol);
    if (!entry) return;
    const { to } = entry;
    if (
      to?.namespace !== namespace ||
      to.target.service !== target.service ||
      to.target.port !== target.port
    ) {
      const message = `${port}/${protocol} does not lead to ${namespace}/${target.service}:${target.port}, so it stays. Name the target that it has.`;
      throw new BerthError("taken", message, { value: port, pool });
    }
    const stray: ClaimRecord = {
      kind: "Forward",
      namespace,
      name: "",
      requests: [],
      allocations: [{ pool, type: "Port", values: [port] }],
      state: "removing",
      revision: 0,
      createdAt: 0,
      route: { protocols: [protocol], target, proxyProtocol: to.proxyProtocol },
    };
    await lane.run({ strays: [stray] });
  }

  /** Where to connect, and whether it works. The back end is read only if this process has not yet seen the forward on it. */
  async report(claim: ClaimRecord): Promise<ForwardReport> {
    const lane: Lane = this.#lanes.of(backEndOf(claim));
    if (claim.state === "live" && !lane.standings.of(claim) && !lane.failure)
      await lane.run().catch(() => {});
    const standing: Standing =
      lane.standings.of(claim) ??
      (lane.failure
        ? { ready: false, reason: "BackEndUnavailable", message: lane.failure.message }
        : { ready: false, reason: "Pending", message: "It is not yet published." });

    const { address } = this.#ledger.view.pool(claim.allocations[0]!.pool)?.forward ?? backEndOf(claim);
    return reportOf(claim, standing, address);
  }

  /** Calls `listener` when `report` would say something new about a forward, until `signal` aborts. */
  onChange(listener: (claim: ClaimRecord) => unknown, signal: AbortSignal): void {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Mends drift until closed. Cluster back ends are watched; all are also read every `pollMs`. */
  maintain(pollMs = 15_000): void {
    this.#lanes.maintain(pollMs, this.#closing.signal);
  }

  /** Ends the work under way. What it leaves pending, any process finishes later. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#lanes.close();
  }

  #laneOfPool(name: string): Lane {
    const { view } = this.#ledger;
    const pool = view.pool(name);
    if (!pool) throw unknownPool(name, view.configuration);
    if (!pool.forward) throw noBackEnd(name);
    return this.#lanes.of(pool.forward);
  }

  async #sync(due: readonly ClaimRecord[]): Promise<ReadonlyMap<string, BerthError>> {
    if (this.#closing.signal.aborted) throw new BerthError("unavailable", "Berth is stopping. Try again.");
    if (!laneOf(due[0]!))
      return new Map(due.map((claim) => [claimKey(claim), noBackEnd(claim.allocations[0]!.pool)]));
    // Each claim may name a ConfigMap that the others do not.
    const lane: Lane = due.map((claim) => this.#lanes.of(backEndOf(claim))).at(-1)!;
    try {
      return await lane.run({ due });
    } catch (error) {
      if (due.every((claim) => claim.state === "removing" && this.#abandoned.has(claimKey(claim))))
        return new Map();
      throw error;
    }
  }
}
