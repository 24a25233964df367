import { BerthError } from "../errors/index.ts";
import { Assembly } from "./assembly.ts";
import type { Draft } from "./draft.ts";
import { cool } from "./lifecycle.ts";
import type { ClaimOrder, Grant } from "./orders.ts";
import { type Allocation, claimKey, type ClaimRecord } from "./records.ts";
import { otherRequests, ownedByCaller, ownedByResource, ttlRequired } from "./refusals.ts";
import { normalise } from "./requests.ts";

/** JSON in which the order of an object's keys does not show. */
function fingerprint(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === "object" && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
}

function isRepeat(order: ClaimOrder, claim: ClaimRecord): boolean {
  if (order.requests.length !== claim.requests.length) return false;
  if (order.requests.some(({ pool }, index) => pool !== claim.requests[index]!.pool)) return false;
  const requests = order.requests.map((request, index) =>
    normalise(request, claim.allocations[index]!.type, index),
  );
  return (
    JSON.stringify(requests) === JSON.stringify(claim.requests) &&
    fingerprint([order.share, order.route]) === fingerprint([claim.share, claim.route])
  );
}

function expiryOf(
  { state, now }: Draft,
  { kind = "Claim", requests, ttlSeconds }: ClaimOrder,
): number | undefined {
  for (const { pool } of kind === "Claim" ? requests : []) {
    const most: number | undefined = state.rules.pool(pool)?.spec.maxTtlSeconds;
    if (most !== undefined && (ttlSeconds ?? Number.POSITIVE_INFINITY) > most) throw ttlRequired(pool, most);
  }
  return ttlSeconds === undefined ? undefined : now + ttlSeconds * 1000;
}

/** Changes a claim in place. With an outside effect it goes pending again, and remembers what was acknowledged. */
function replace(draft: Draft, existing: ClaimRecord, claim: ClaimRecord): ClaimRecord {
  const kept = new Set(claim.allocations.flatMap(({ values }) => values));
  const dropped: Allocation[] = existing.allocations.map((allocation) => ({
    ...allocation,
    values: allocation.values.filter((value) => !kept.has(value)),
  }));
  cool(draft, existing, dropped);
  if (!draft.hasEffect(existing) && !draft.hasEffect(claim)) return claim;

  const before: number = existing.allocations.reduce((sum, { values }) => sum + values.length, 0);
  if (kept.size !== before || dropped.some(({ values }) => values.length > 0)) {
    const { kind, namespace, name } = claim;
    const message = `${kind} ${namespace}/${name} cannot change its values in place. Release it first, or use another name.`;
    throw new BerthError("name-in-use", message);
  }
  const { share, route, state, previous } = existing;
  return { ...claim, state: "pending", previous: state === "live" ? { share, route } : previous };
}

/** Decides a claim. A result that is not live has an effect that the caller must settle before it answers. */
export function grant(draft: Draft, order: ClaimOrder): Grant {
  const key: string = claimKey(order);
  let existing = draft.state.get<ClaimRecord>(key);
  if (existing?.state === "removing") {
    if (!order.dryRun) return { claim: existing, created: false };
    draft.put(key, (existing = undefined));
  }
  const { kind = "Claim", namespace, name, owner, incarnation, share, route } = order;
  const expiresAt: number | undefined = expiryOf(draft, order);

  if (existing) {
    if (existing.owner !== undefined && owner === undefined) throw ownedByResource(existing);
    if (existing.owner === undefined && owner !== undefined) throw ownedByCaller(existing);
    if (isRepeat(order, existing)) {
      if (
        existing.expiresAt === expiresAt &&
        existing.owner === owner &&
        existing.incarnation === incarnation
      )
        return { claim: existing, created: false };
      const revision: number = existing.owner === owner ? existing.revision : draft.sequence;
      const renewed: ClaimRecord = { ...existing, expiresAt, owner, incarnation, revision };
      draft.put(key, renewed);
      return { claim: renewed, created: false };
    }
    if (!order.replace) throw otherRequests(existing);
    draft.put(key, undefined);
  }

  const blank: ClaimRecord = {
    kind,
    namespace,
    name,
    requests: [],
    allocations: [],
    state: "live",
    revision: draft.sequence,
    createdAt: existing?.createdAt ?? draft.now,
    expiresAt,
    owner,
    incarnation,
    share,
    route,
  };
  const built: ClaimRecord = new Assembly(draft, key, order, blank).build(existing);
  let claim: ClaimRecord = built;
  if (existing) claim = replace(draft, existing, built);
  else if (draft.hasEffect(built)) claim = { ...built, state: "pending" };
  if (claim !== built) draft.put(key, claim);
  return { claim, created: !existing };
}
