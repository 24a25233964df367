// How a claim goes live, and how it ends.
import type { Draft } from "./draft.ts";
import type { BindOrder, ReleaseOrder } from "./orders.ts";
import { type Allocation, claimKey, type ClaimRecord, isClaimKind, kindOf } from "./records.ts";
import { ownedByResource } from "./refusals.ts";

/** Reports that a claim's effect was synced, as the claim stood at `revision`. */
export interface Finish {
  readonly key: string;
  readonly revision: number;
  readonly refused?: boolean;
}

/** Keeps `allocations` from other names for their pools' `reuseAfterSeconds`, but for values still claimed. */
export function cool(draft: Draft, claim: ClaimRecord, allocations: readonly Allocation[]): void {
  const { kind, namespace, name } = claim;
  for (const allocation of allocations) {
    const seconds: number | undefined = draft.state.pool(allocation.pool)?.reuseAfterSeconds;
    if (!seconds) continue;
    for (const value of allocation.values) {
      if (draft.state.holdings.over(allocation, value).some(([, { by }]) => by === "claim")) continue;
      draft.put(`Cooling/${allocation.pool}/${value}`, {
        holder: { kind, namespace, name },
        allocation: { ...allocation, values: [value] },
        expiresAt: draft.now + seconds * 1000,
      });
    }
  }
}

function drop(draft: Draft, key: string, claim: ClaimRecord): undefined {
  draft.put(key, undefined);
  if (!claim.aborted) cool(draft, claim, claim.allocations);
}

function put(draft: Draft, key: string, claim: ClaimRecord): ClaimRecord {
  draft.put(key, claim);
  return claim;
}

/** Returns the claim as it ends: still removing, if it has an effect to undo first. */
function end(draft: Draft, key: string, claim: ClaimRecord): ClaimRecord {
  if (claim.state === "removing") return claim;
  if (claim.state === "pending" || draft.hasEffect(claim)) {
    return put(draft, key, { ...claim, state: "removing", revision: draft.sequence });
  }
  drop(draft, key, claim);
  return claim;
}

export function release(draft: Draft, order: ReleaseOrder): ClaimRecord | undefined {
  const key: string = claimKey(order);
  const claim = draft.state.get<ClaimRecord>(key);
  if (!claim) return undefined;
  if (order.revision !== undefined && order.revision !== claim.revision) return undefined;
  if (order.incarnation !== undefined && order.incarnation !== claim.incarnation) return undefined;
  if (order.owner !== undefined && order.owner !== claim.owner) return undefined;
  if (claim.owner !== undefined && order.owner === undefined && order.revision === undefined) {
    throw ownedByResource(claim);
  }
  return end(draft, key, claim);
}

export function bind(draft: Draft, { revision, incarnation, ...id }: BindOrder): void {
  const key: string = claimKey(id);
  const claim = draft.state.get<ClaimRecord>(key);
  if (claim?.revision === revision) draft.put(key, { ...claim, incarnation });
}

export function expire(draft: Draft): void {
  for (const key of draft.state.due(draft.now)) {
    if (isClaimKind(kindOf(key))) end(draft, key, draft.state.get<ClaimRecord>(key)!);
    else draft.put(key, undefined);
  }
}

/** Returns the claim as it now stands. A report on an older revision changes nothing. */
export function finish(draft: Draft, { key, revision, refused }: Finish): ClaimRecord | undefined {
  const claim = draft.state.get<ClaimRecord>(key);
  if (claim?.revision !== revision || claim.state === "live") return claim;
  if (claim.state === "removing") return drop(draft, key, claim);

  const { previous, ...settled } = claim;
  if (!refused) return put(draft, key, { ...settled, state: "live" });
  if (!previous)
    return put(draft, key, { ...settled, state: "removing", revision: draft.sequence, aborted: true });
  // An edit goes back to what was acknowledged, which is published again and never given up.
  const isEdit: boolean =
    JSON.stringify([claim.share, claim.route]) !== JSON.stringify([previous.share, previous.route]);
  if (!isEdit) return put(draft, key, { ...settled, state: "live" });
  return put(draft, key, {
    ...claim,
    share: previous.share,
    route: previous.route,
    revision: draft.sequence,
  });
}
