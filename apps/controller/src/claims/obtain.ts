import { BerthError } from "@berth/core/errors";
import {
  type Allocation,
  claimKey,
  type ClaimOrder,
  type ClaimRecord,
  type Grant,
  type Ledger,
  unknownPool,
} from "@berth/core/ledger";
import type { Context } from "../feature.ts";
import { isCurrent } from "../fresh-read.ts";
import { type Claimant, expiryOf, type Owner } from "./claimant.ts";

/**
 * Records again the values that a resource's status shows and the ledger lacks, as after an older backup was
 * imported. Returns false if they are no longer to be had.
 */
async function takeBack(
  ledger: Ledger,
  order: ClaimOrder,
  shown: readonly (readonly (number | string)[])[],
  expiresAt: number | undefined,
): Promise<boolean> {
  const { kind = "Claim", namespace, name, requests, owner, route } = order;
  if (shown.length !== requests.length) return false;
  const allocations: Allocation[] = requests.map(({ pool }, index) => {
    const spec = ledger.view.pool(pool);
    if (!spec) throw unknownPool(pool, ledger.view.configuration);
    return { pool, type: spec.type, backEnd: spec.forward, values: shown[index]! };
  });
  const state = "live";
  const claim: ClaimRecord = {
    kind,
    namespace,
    name,
    requests,
    allocations,
    state,
    revision: 0,
    createdAt: Date.now(),
    expiresAt,
    owner,
    route,
  };
  try {
    return (await ledger.restore([[claimKey(claim), claim]])).clashes.length === 0;
  } catch (error) {
    if (error instanceof BerthError && error.code === "invalid") return false;
    throw error;
  }
}

/** Gets a resource its claim, with the values that its status shows if it can. Undefined if the resource has changed. */
export async function obtain<T extends Owner>(
  { connection, ledger, events }: Context,
  claimant: Claimant<T>,
  resource: T,
  order: ClaimOrder,
): Promise<ClaimRecord | undefined> {
  const shown = (expiryOf(resource) ?? Infinity) > Date.now() ? claimant.shown(resource) : undefined;
  const isLost: boolean = shown !== undefined && !(await ledger.refresh()).claim(order);
  if (isLost) {
    if (!(await isCurrent(connection, claimant.kind, resource))) return undefined;
    if (!(await takeBack(ledger, order, shown!, expiryOf(resource)))) {
      const message = `The ledger had lost this claim, and ${shown!.flat().join(", ")} could not be taken back.`;
      events.warning(claimant.kind, resource.metadata, "ValuesLost", message);
    }
  }

  // Only an edit renews: a claim that is inherited or taken back keeps the time that it had left.
  const { owner, expiresAt } = ledger.view.claim(order) ?? {};
  const left: number =
    expiresAt && (isLost || owner !== order.owner) ? (expiresAt - Date.now()) / 1000 : Infinity;
  const ttlSeconds: number | undefined =
    order.ttlSeconds && Math.min(order.ttlSeconds, Math.max(1, Math.ceil(left)));
  const grant: Grant = await (claimant.claim?.({ ...order, ttlSeconds }) ??
    ledger.claim({ ...order, ttlSeconds }));
  return grant.claim;
}
