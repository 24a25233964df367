import type { BerthError } from "../errors/index.ts";
import type { BackEndSpec } from "../resources/index.ts";
import type { ClaimRecord } from "./records.ts";
import type { LedgerReader } from "./view.ts";

/** Something outside the ledger that a claim needs: a hold on a node port, or a published forward. */
export interface Effect {
  /** Undefined if the claim is none of this effect's business. Claims of one lane are synced together. */
  lane(claim: ClaimRecord): string | undefined;

  /**
   * Makes the outside match the ledger for these claims: a pending one is put in place, a removing one undone.
   * It must be idempotent, and safe beside other processes doing the same, so: read the outside object, then
   * `ledger.refresh()`, then write with a version check. Calls for one lane never overlap within a process.
   *
   * Returns the pending claims that can never succeed as they are, by `claimKey`. Those are rolled back; with code
   * `taken` and an automatically picked `details.value`, other values are tried. Throwing leaves every claim as it is,
   * to be tried again, and the callers get the error.
   */
  sync(claims: readonly ClaimRecord[], ledger: LedgerReader): Promise<ReadonlyMap<string, BerthError>>;

  /** Resolves once the uses on a pool's back end have been read at least once. A new Claim on the pool waits for it. */
  learnUses?(backEnd: BackEndSpec): Promise<void>;
}
