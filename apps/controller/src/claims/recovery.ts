import { BerthError } from "@berth/core/errors";
import {
  type Allocation,
  claimKey,
  type ClaimOrder,
  type ClaimRecord,
  type Ledger,
  unknownPool,
} from "@berth/core/ledger";

/**
 * Records again the values that a resource's status shows and the ledger lacks, as after an older backup was
 * imported. Returns false if they are no longer to be had.
 */
export async function takeBack(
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
