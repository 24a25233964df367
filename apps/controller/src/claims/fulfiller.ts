import { BerthError, errorCodes } from "@berth/core/errors";
import type { ClaimId, ClaimKind, ClaimOrder, ClaimRecord, Grant } from "@berth/core/ledger";
import { KubeError } from "@berth/kube/connection";
import { setFinalizer } from "@berth/kube/finalizer";
import { type NamespaceFacts, Namespaces } from "@berth/kube/namespaces";
import { keyOf, namespaces, refOf } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import { type Readiness, readyCondition, writeStatus } from "@berth/kube/status";
import type { Watch } from "@berth/kube/watch";
import { LRUCache } from "lru-cache";
import type { Context, Term } from "../feature.ts";
import type { Claimant, Owner } from "./claimant.ts";
import { takeBack } from "./recovery.ts";
import { Waiting } from "./waiting.ts";

/** Gathers a burst of releases into one try for each waiter. */
const wakeMs = 100;
/** Waiters also try this often, since a Service that gives up a port changes nothing in the ledger. */
const retryMs = 5000;

function reasonOf({ code }: BerthError): string {
  return code.replaceAll(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Leaves out what a failing pass does itself, a renewal or an aborted try, which would undo its backoff. */
function isNews(before: ClaimRecord | undefined, after: ClaimRecord | undefined): boolean {
  const { owner, aborted, state } = (after ?? before)!;
  const isRenewal: boolean = before?.revision === after?.revision && before?.state === after?.state;
  return owner !== undefined && !aborted && state !== "pending" && !isRenewal;
}

function expiryOf({ status }: Owner): number | undefined {
  return status?.expiresAt ? Date.parse(status.expiresAt) : undefined;
}

/** Gives each resource of one kind its claim in the ledger, keeps its status true, and releases it on deletion. */
export class Fulfiller<T extends Owner> {
  /** Keyed by `namespace/name`. */
  readonly queue: Queue;
  readonly #context: Context;
  readonly #claimant: Claimant<T>;
  readonly #watch: Watch<T>;
  readonly #namespaces: Namespaces;
  readonly #waiting = new Waiting();
  /** UIDs seen deleted. A resource that is merely missing may be one that a restore has yet to bring back. */
  readonly #departed = new LRUCache<string, true>({ max: 10_000 });

  constructor(context: Context, term: Term, claimant: Claimant<T>) {
    const { connection, watches, ledger } = context;
    this.#context = context;
    this.#claimant = claimant;
    this.#watch = watches.of(claimant.kind);
    this.#namespaces = new Namespaces(connection, watches.of(namespaces));
    const queue: Queue = (this.queue = term.queue(
      claimant.kind.plural,
      (key) => this.#pass(key, term.signal),
      { concurrency: 32 },
    ));

    this.#watch.onChange((key, now, before) => {
      if (now) this.#departed.delete(now.metadata.uid!);
      // A kind that is no longer served empties its watch, and says so only afterwards. That proves no deletion.
      else queueMicrotask(() => this.#watch.absent || this.#departed.set(before!.metadata.uid!, true));
      queue.add(key);
    }, term.signal);
    this.#namespaces.watch.onChange(
      (name) => this.#waiting.inNamespace(name).forEach((key) => queue.add(key)),
      term.signal,
    );
    const unsubscribe = ledger.subscribe((change) => {
      for (const key of this.#waiting.helpedBy(change)) queue.addAfter(key, wakeMs);
      for (const { before, after } of change.claims) {
        const claim: ClaimRecord = (after ?? before)!;
        if (claim.kind === claimant.kind.kind && isNews(before, after)) queue.add(keyOf(claim));
      }
    });
    term.signal.addEventListener("abort", unsubscribe);
  }

  async #pass(key: string, signal: AbortSignal): Promise<Outcome> {
    const { connection, ledger } = this.#context;
    const { kind } = this.#claimant;
    await this.#namespaces.watch.whenSynced(signal);
    const id = { ...refOf(key), kind: kind.kind as ClaimKind } as ClaimId;
    if (!this.#watch.get(key)) await ledger.refresh();
    const owner: string | undefined = ledger.view.claim(id)?.owner;
    if (owner && this.#departed.has(owner)) await ledger.release({ ...id, owner });

    const seen: T | undefined = this.#watch.get(key);
    if (!seen || seen.metadata.deletionTimestamp) {
      this.#waiting.delete(key);
      if (seen && (await this.#release(id, seen))) await setFinalizer(connection, kind, seen, false);
      return;
    }
    const resource: T | undefined = await setFinalizer(connection, kind, seen, true);
    if (!resource) return;
    try {
      const outcome: Outcome = await this.#fulfil(id, resource);
      this.#waiting.delete(key);
      return outcome;
    } catch (error) {
      return this.#refuse(id, resource, error);
    }
  }

  async #fulfil(id: ClaimId, resource: T): Promise<Outcome> {
    const { connection, ledger } = this.#context;
    const { metadata, status } = resource;
    const isObserved: boolean = status?.observedGeneration === metadata.generation;
    if (isObserved && (expiryOf(resource) ?? Infinity) <= Date.now()) {
      const message =
        "The time to live ran out, and the values were released. Change ttlSeconds to claim again.";
      return this.#end(
        id,
        resource,
        { ready: false, reason: "Expired", message },
        { expiresAt: status!.expiresAt },
      );
    }

    let claim: ClaimRecord | undefined = ledger.view.claim(id);
    const isMet: boolean = isObserved && readyCondition(resource)?.status === "True";
    if (!isMet || claim?.state !== "live" || claim.owner !== metadata.uid) {
      const facts: NamespaceFacts = await this.#namespaces.around(metadata);
      if (!facts.incarnation) {
        const message = "The namespace is being deleted, so the values were released.";
        return this.#end(id, resource, { ready: false, reason: "NamespaceDeleted", message });
      }
      claim = await this.#obtain(resource, {
        ...this.#claimant.order(resource),
        ...facts,
        owner: metadata.uid,
        replace: true,
      });
      if (!claim) return { afterMs: retryMs };
    }
    const { readiness, fields, afterMs } = await this.#claimant.report(resource, claim);
    await writeStatus(connection, this.#claimant.kind, resource, readiness, fields);
    return afterMs === undefined ? undefined : { afterMs };
  }

  /** Undefined if the resource turns out to have changed. */
  async #obtain(resource: T, order: ClaimOrder): Promise<ClaimRecord | undefined> {
    const { ledger, events } = this.#context;
    const { kind } = this.#claimant;
    const shown = (expiryOf(resource) ?? Infinity) > Date.now() ? this.#claimant.shown(resource) : undefined;
    const isLost: boolean = shown !== undefined && !(await ledger.refresh()).claim(order);
    if (isLost) {
      if (!(await this.#isCurrent(resource))) return undefined;
      if (!(await takeBack(ledger, order, shown!, expiryOf(resource)))) {
        const message = `The ledger had lost this claim, and ${shown!.flat().join(", ")} could not be taken back.`;
        events.warning(kind, resource.metadata, "ValuesLost", message);
      }
    }

    // Only an edit renews: a claim that is inherited or taken back keeps the time that it had left.
    const { owner, expiresAt } = ledger.view.claim(order) ?? {};
    const left: number =
      expiresAt && (isLost || owner !== order.owner) ? (expiresAt - Date.now()) / 1000 : Infinity;
    const ttlSeconds: number | undefined =
      order.ttlSeconds && Math.min(order.ttlSeconds, Math.max(1, Math.ceil(left)));
    const grant: Grant = await (this.#claimant.claim?.({ ...order, ttlSeconds }) ??
      ledger.claim({ ...order, ttlSeconds }));
    return grant.claim;
  }

  /** Says why in the status. A refusal waits for room; a failure is tried again. */
  async #refuse(id: ClaimId, resource: T, error: unknown): Promise<Outcome> {
    if (!(error instanceof BerthError) || error instanceof KubeError) throw error;
    const { connection, ledger } = this.#context;
    const isRefusal: boolean = errorCodes[error.code].status < 500;
    if (!isRefusal && error.code !== "publish-failed") throw error;

    const message: string = error.messageFor((namespace) => namespace === id.namespace);
    // Until their pool is back, the status is the only record of values that the ledger lost.
    const keepsFields: boolean =
      ledger.view.claim(id)?.owner === resource.metadata.uid || error.code === "unknown-pool";
    const readiness: Readiness = { ready: false, reason: reasonOf(error), message };
    await writeStatus(
      connection,
      this.#claimant.kind,
      resource,
      readiness,
      keepsFields ? {} : this.#claimant.noFields,
    );
    if (!isRefusal) throw error;
    if (error.code === "invalid") return this.#waiting.add(keyOf(id), []);
    this.#waiting.add(
      keyOf(id),
      this.#claimant.order(resource).requests.map(({ pool }) => pool),
    );
    return { afterMs: retryMs };
  }

  async #end(id: ClaimId, resource: T, readiness: Readiness, fields: object = {}): Promise<void> {
    const { connection, ledger } = this.#context;
    const hasEnded: boolean =
      readyCondition(resource)?.reason === readiness.reason && !ledger.view.claim(id)?.owner;
    if (hasEnded || (await this.#release(id, resource))) {
      await writeStatus(connection, this.#claimant.kind, resource, readiness, {
        ...this.#claimant.noFields,
        ...fields,
      });
    }
  }

  /** Also releases a predecessor's claim that the resource had yet to inherit. False if the resource has changed. */
  async #release(id: ClaimId, resource: T): Promise<boolean> {
    const { ledger } = this.#context;
    const claim: ClaimRecord | undefined = (await ledger.refresh()).claim(id);
    if (!claim?.owner) return true;
    const isOwnDeletion: boolean =
      claim.owner === resource.metadata.uid && !!resource.metadata.deletionTimestamp;
    if (!isOwnDeletion && !(await this.#isCurrent(resource))) return false;
    await ledger.release({ ...id, owner: claim.owner });
    return true;
  }

  async #isCurrent({ metadata }: T): Promise<boolean> {
    const fresh: T | undefined = await this.#context.connection.get(this.#claimant.kind, metadata);
    return fresh?.metadata.resourceVersion === metadata.resourceVersion;
  }
}
