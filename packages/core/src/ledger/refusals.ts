// The wording of the ledger's refusals. Each names the value, the cause and the way out.
import { BerthError } from "../errors/index.ts";
import { limits } from "../resources/index.ts";
import type { Value } from "../values/index.ts";
import type { ClaimRecord, Configuration } from "./records.ts";
import type { Holder } from "./view.ts";

function titleOf({ kind, namespace, name }: Pick<Holder, "kind" | "namespace" | "name">): string {
  return kind === "Pin" || !namespace ? `${kind} ${name}` : `${kind} ${namespace}/${name}`;
}

const verbs = {
  claim: "is held by",
  use: "is used by",
  reservation: "is reserved by",
  pin: "is pinned by",
  cooling: "was last held by",
} as const;

/** A sentence that says who has `value`, and the same for a reader who may not see the holder's namespace. */
export function describeHolder(value: Value, holder: Holder): { open: string; concealed: string } {
  const subject: string = holder.value === value ? `${value}` : `${value} overlaps ${holder.value}, which`;
  const start = `${subject} ${verbs[holder.by]}`;
  const reason: string = holder.reason ? ` (${holder.reason})` : "";
  return {
    open: `${start} ${titleOf(holder)}${reason}.`,
    concealed: `${start} a ${holder.kind} in another namespace${holder.by === "cooling" ? reason : ""}.`,
  };
}

export function taken(value: Value, pool: string, holder: Holder): BerthError {
  const { open, concealed } = describeHolder(value, holder);
  const wayOut = "Ask for another value, or name none and get a free one.";
  const { namespace, by } = holder;
  return new BerthError(by === "reservation" || by === "pin" ? "reserved" : "taken", `${open} ${wayOut}`, {
    value,
    pool,
    ...(namespace && { concealed: { namespace, message: `${concealed} ${wayOut}` } }),
  });
}

export function askedTwice(value: Value): BerthError {
  return new BerthError("invalid", `requests: ${value} is asked for twice. Ask for each value once.`, {
    value,
  });
}

export function unknownPool(pool: string, { pools }: Configuration): BerthError {
  const known: string[] = pools.slice(0, 20).map(({ name }) => name);
  const wayOut: string =
    known.length > 0
      ? `The pools are: ${known.join(", ")}${pools.length > known.length ? " and more" : ""}.`
      : "No pool is in force yet: define one, and in a cluster wait until the controller marks it Ready.";
  return new BerthError("unknown-pool", `There is no pool ${pool}. ${wayOut}`, { pool });
}

export function namespaceNotAllowed(pool: string, namespace: string): BerthError {
  const message = `Pool ${pool} does not serve namespace ${namespace}. Use another pool, or have the namespace added to this one.`;
  return new BerthError("namespace-not-allowed", message, { pool });
}

export function quotaExceeded(pool: string, namespace: string, quota: number, total: number): BerthError {
  const message = `Namespace ${namespace} would hold ${total} values of pool ${pool}, whose quota is ${quota}. Release some, or have the quota raised.`;
  return new BerthError("quota-exceeded", message, { pool });
}

export function ledgerFull(): BerthError {
  const message = `A ledger holds at most ${limits.valuesPerLedger} values, and this claim would pass that. Release some, and give the pools quotas.`;
  return new BerthError("ledger-full", message);
}

export function ttlRequired(pool: string, most: number): BerthError {
  const message = `Claims on pool ${pool} must expire within ${most} seconds. Set ttlSeconds to that or less, and repeat the claim to renew it.`;
  return new BerthError("ttl-required", message, { pool });
}

export function otherRequests(claim: ClaimRecord): BerthError {
  const asked: string = JSON.stringify(
    claim.route ? { ...claim.requests[0], ...claim.route } : claim.requests,
  );
  const message = `${titleOf(claim)} exists and asks for something else: ${asked}. Repeat that, release it first, or use another name.`;
  return new BerthError("name-in-use", message);
}

export function ownedByResource(claim: ClaimRecord): BerthError {
  const message = `${titleOf(claim)} belongs to the resource of that name in the cluster. Change or delete the resource, or use another name.`;
  return new BerthError("name-in-use", message);
}

export function ownedByCaller(claim: ClaimRecord): BerthError {
  const message = `${titleOf(claim)} was made through the API, and a resource does not take it over. Release it there, or use another name.`;
  return new BerthError("name-in-use", message);
}
