import { claimKey, type ClaimRecord } from "@berth/core/ledger";
import { Namespaces } from "@berth/kube/namespaces";
import { namespaces } from "@berth/kube/objects";
import type { Queue } from "@berth/kube/queue";
import { LRUCache } from "lru-cache";
import type { Context, Term } from "../feature.ts";
import { lifeOf, tieFor } from "./orphans.ts";

/** The claims of Services and Nodes end with those objects instead. */
const kinds = ["Claim", "Forward"] as const;
/** Lets other callers' commits in between those of a large namespace. */
const claimsAtOnce = 2000;

/** Ties claims and forwards to their namespace once it exists, and releases them once it is deleted. */
export async function reapNamespaces(
  { connection, watches, ledger, log }: Context,
  term: Term,
): Promise<void> {
  const all = new Namespaces(connection, watches.of(namespaces));
  await all.watch.whenSynced(term.signal);
  /** The ledger's sequence just after each incarnation was seen to end. */
  const endings = new LRUCache<string, Promise<number>>({ max: 10_000 });

  const sequenceNow = async (): Promise<number> =>
    (await ledger.refresh().catch(() => undefined))?.sequence ?? Infinity;

  const isAstray = (claim: ClaimRecord): boolean =>
    (claim.kind === "Claim" || claim.kind === "Forward") &&
    claim.state !== "removing" &&
    lifeOf(claim) !== all.known(claim.namespace).incarnation;

  /** Returns the claim's key if it was released. */
  async function settle(claim: ClaimRecord, current: string | undefined): Promise<string | undefined> {
    const { kind, namespace, name, revision, incarnation } = claim;
    const life: string | undefined = lifeOf(claim);
    if (life === current) return undefined;
    // A replica whose watch lags may tie a new claim to a namespace that has already gone.
    if (all.isLocal(life) && revision <= ((await endings.get(life!)) ?? Infinity)) {
      return (await ledger.release({ kind, namespace, name, revision, incarnation })) && claimKey(claim);
    }
    await ledger.bind({ kind, namespace, name, revision, incarnation: tieFor(claim, current) });
    return undefined;
  }

  const queue: Queue = term.queue(
    "namespaces",
    async (namespace) => {
      const view = await ledger.refresh();
      const astray: ClaimRecord[] = kinds.flatMap((kind) =>
        [...view.claims({ kind, namespace })].filter(isAstray),
      );
      if (astray.length === 0) return;
      // Read after the claims, so that it is newer than whatever they were tied to.
      const { incarnation } = await all.fresh(namespace);
      for (let start = 0; start < astray.length && !term.signal.aborted; start += claimsAtOnce) {
        const some: ClaimRecord[] = astray.slice(start, start + claimsAtOnce);
        const released = (await Promise.all(some.map((claim) => settle(claim, incarnation)))).filter(Boolean);
        if (released.length > 0) log.info({ namespace, released }, "released with their namespace");
      }
    },
    { concurrency: 16 },
  );

  all.watch.onChange((name, now, before) => {
    const [was, is] = [all.factsOf(before).incarnation, all.factsOf(now).incarnation];
    if (was === is) return;
    if (was) endings.set(was, sequenceNow());
    queue.add(name);
  }, term.signal);
  const unsubscribe = ledger.subscribe(({ claims }) => {
    for (const { after } of claims) if (after && isAstray(after)) queue.add(after.namespace);
  });
  term.signal.addEventListener("abort", unsubscribe);
  for (const kind of kinds)
    for (const claim of ledger.view.claims({ kind })) if (isAstray(claim)) queue.add(claim.namespace);
}
