import { BerthError } from "@berth/core/errors";
import type { ClaimFilter, ClaimRecord, Ledger } from "@berth/core/ledger";
import type { ListQuery, Page } from "@berth/core/wire";
import { type Caller, demand } from "./access/index.ts";

type Position = NonNullable<ClaimFilter["after"]>;

const resources = { Claim: "claims", Forward: "forwards" } as const;

function positionOf(token: string): Position {
  const [, namespace, name] =
    /^([a-z0-9-]+)\/([a-z0-9.-]+)$/.exec(Buffer.from(token, "base64url").toString()) ?? [];
  if (namespace && name) return { namespace, name };
  throw new BerthError("invalid", "continue: is not a token from an earlier page. Start again without it.");
}

/** One page of the acknowledged claims of a kind, in the namespaces that the caller may list. */
export async function listClaims(
  ledger: Ledger,
  caller: Caller,
  kind: keyof typeof resources,
  { namespace, pool, limit = 500, continue: token }: ListQuery,
): Promise<Page<ClaimRecord>> {
  const resource = resources[kind];
  if (namespace !== undefined) await demand(caller, "list", resource, namespace);
  const seesAll: boolean = namespace !== undefined || (await caller.may("list", resource, undefined));
  let after: Position | undefined = token === undefined ? undefined : positionOf(token);
  const view = await ledger.refresh();

  const items: ClaimRecord[] = [];
  let allowed: string | undefined;
  for (;;) {
    // The view changes across an await, so the walk stops at each new namespace, asks, and starts again there.
    let unasked: string | undefined;
    for (const claim of view.claims({ kind, namespace, after })) {
      if (claim.state === "removing" || (claim.state === "pending" && !claim.previous)) continue;
      if (pool !== undefined && !claim.allocations.some((allocation) => allocation.pool === pool)) continue;
      if (!seesAll && claim.namespace !== allowed) {
        unasked = claim.namespace;
        break;
      }
      if (items.length === limit) {
        const last: ClaimRecord = items.at(-1)!;
        return { items, continue: Buffer.from(`${last.namespace}/${last.name}`).toString("base64url") };
      }
      items.push((after = claim));
    }
    if (unasked === undefined) return { items };
    if (await caller.may("list", resource, unasked)) allowed = unasked;
    else after = { namespace: unasked, name: "\uffff" };
  }
}
