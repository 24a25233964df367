import { BerthError, type ErrorCode, errorCodes } from "@berth/core/errors";
import type { ClaimId, ClaimKind, ClaimRecord } from "@berth/core/ledger";
import { KubeError } from "@berth/kube/connection";
import { setFinalizer } from "@berth/kube/finalizer";
import { type NamespaceFacts, Namespaces } from "@berth/kube/namespaces";
import { keyOf, namespaces, refOf } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import { type Readiness, readyCondition, writeStatus } from "@berth/kube/status";
import type { Watch } from "@berth/kube/watch";
import type { Context, Term } from "../feature.ts";
import { isCurrent } from "../fresh-read.ts";
import { waitFor, Waiting } from "../waiting.ts";
import { type Claimant, expiryOf, type Owner } from "./claimant.ts";
import { obtain } from "./obtain.ts";
import { isAwaited, lifeOf, releaseOrphan } from "./orphans.ts";

/** The front of each line also tries this often, since a Service that gives up a port changes nothing in the ledger. */
const retryMs = 5000;

/** Refusals that do not depend on which resource asks. */
const impersonal: ReadonlySet<ErrorCode> = new Set<ErrorCode>([
  "exhausted",
  "quota-exceeded",
  "ledger-full",
  "draining",
  "unknown-pool",
  "namespace-not-allowed",
]);

function reasonOf({ code }: BerthError): string {
  return code.replaceAll(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Leaves out what a failing pass does itself, a renewal or an aborted try, which would undo its backoff. */
function isNews(before: ClaimRecord | undefined, after: ClaimRecord | undefined): boolean {
  const claim: ClaimRecord = (after ?? before)!;
  const isRenewal: boolean = before?.revision === after?.revision && before?.state === after?.state;
  return (
    claim.owner !== undefined &&
    !claim.aborted &&
    claim.state !== "pending" &&
    (!isRenewal || isAwaited(claim))
  );
}

/** Gives each resource of one kind its claim in the ledger, keeps its status true, and releases it on deletion. */
export class Fulfiller<T extends Owner> {
  /** Keyed by `namespace/name`. */
  readonly queue: Queue;
  readonly #context: Context;
  readonly #claimant: Claimant<T>;
  readonly #watch: Watch<T>;
  readonly #namespaces: Namespaces;
  readonly #waiting: Waiting;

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
    this.#waiting = new Waiting(ledger, queue, term.signal);

    const unmetIn = this.#watch.index(
      (resource) => (readyCondition(resource)?.status === "False" ? [resource.metadata.namespace!] : []),
      term.signal,
    );
    this.#watch.onChange((key) => queue.add(key), term.signal);
    this.#namespaces.watch.onChange((name) => {
      for (const { metadata } of unmetIn(name)) queue.add(keyOf(metadata));
    }, term.signal);
    for (const claim of ledger.view.claims({ kind: claimant.kind.kind as ClaimKind }))
      if (claim.owner) queue.add(keyOf(claim));
    const unsubscribe = ledger.subscribe((change) => {
      for (const { before, after } of change.claims) {
        const claim: ClaimRecord = (after ?? before)!;
        if (claim.kind === claimant.kind.kind && isNews(before, after)) queue.add(keyOf(claim));
      }
    });
    term.signal.addEventListener("abort", unsubscribe);
  }

  async #pass(key: string, signal: AbortSignal): Promise<Outcome> {
    const { connection } = this.#context;
    const { kind } = this.#claimant;
    await Promise.all([this.#watch.whenSynced(signal), this.#namespaces.watch.whenSynced(signal)]);
    const id = { ...refOf(key), kind: kind.kind as ClaimKind } as ClaimId;
    const seen: T | undefined = this.#watch.get(key);
    if (!seen) {
      this.#waiting.leave(key);
      const isDone: boolean =
        !this.#watch.absent && (await releaseOrphan(this.#context, this.#namespaces, kind, id));
      return isDone ? undefined : { afterMs: retryMs };
    }
    if (seen.metadata.deletionTimestamp) {
      this.#waiting.leave(key);
      if (await this.#release(id, seen)) await setFinalizer(connection, kind, seen, false);
      return;
    }
    const resource: T | undefined = await setFinalizer(connection, kind, seen, true);
    if (!resource) return;
    try {
      const outcome: Outcome = await this.#fulfil(id, resource);
      this.#waiting.leave(key);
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
      claim = await obtain(this.#context, this.#claimant, resource, {
        ...this.#claimant.order(resource),
        ...facts,
        owner: metadata.uid,
        replace: true,
      });
      if (!claim) return { afterMs: retryMs };
    } else if (isAwaited(claim))
      await ledger.bind({ ...id, revision: claim.revision, incarnation: lifeOf(claim) });
    const { readiness, fields, afterMs } = await this.#claimant.report(resource, claim);
    await writeStatus(connection, this.#claimant.kind, resource, readiness, fields);
    return afterMs === undefined ? undefined : { afterMs };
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
    const key: string = keyOf(id);
    if (error.code === "invalid") return void this.#waiting.join(key, { line: key, types: [] });
    const { requests } = this.#claimant.order(resource);
    const terms: string = impersonal.has(error.code) ? error.code : key;
    const isAtFront: boolean = this.#waiting.join(key, waitFor(ledger.view, id.namespace, requests, terms));
    return isAtFront ? { afterMs: retryMs } : undefined;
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
    const { connection, ledger } = this.#context;
    const claim: ClaimRecord | undefined = (await ledger.refresh()).claim(id);
    if (!claim?.owner) return true;
    const isOwnDeletion: boolean =
      claim.owner === resource.metadata.uid && !!resource.metadata.deletionTimestamp;
    if (!isOwnDeletion && !(await isCurrent(connection, this.#claimant.kind, resource))) return false;
    await ledger.release({ ...id, owner: claim.owner });
    return true;
  }
}
