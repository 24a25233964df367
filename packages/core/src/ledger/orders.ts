// What callers ask of the ledger. All of it survives JSON, so that one replica can relay it to another.
import type { Labels } from "../resources/index.ts";
import type { ClaimId, ClaimRecord, Request, Route, Share } from "./records.ts";

export interface ClaimOrder extends ClaimId {
  readonly requests: readonly Request[];
  /** Every repeat sets the expiry anew from this; a repeat without it removes the expiry. */
  readonly ttlSeconds?: number;
  /**
   * The UID of the object that asks. A new UID under the same name inherits the claim, as after a restore.
   * A claim with an owner and one without never take each other over.
   */
  readonly owner?: string;
  /** For pools with a namespaceSelector. */
  readonly namespaceLabels?: Labels;
  /** See ClaimRecord. A repeat sets it anew, or removes it. */
  readonly incarnation?: string;
  readonly share?: Share;
  readonly route?: Route;
  /**
   * How far exact values may depart from their pool's rules. `assign`: the value need not be in a pool, but must be
   * free and not reserved. `adopt`: it is already in use, so it is recorded whatever it clashes with.
   */
  readonly mode?: "assign" | "adopt";
  /**
   * Change an existing claim to match, instead of refusing. It keeps each value that still answers a request.
   * A claim with an outside effect may change only in ways that keep all its values.
   */
  readonly replace?: boolean;
  readonly dryRun?: boolean;
}

/** A misspelt field, such as `ttl`, is refused rather than passed over. */
export const claimFields: readonly (keyof ClaimOrder)[] = [
  "kind",
  "namespace",
  "name",
  "requests",
  "ttlSeconds",
  "owner",
  "namespaceLabels",
  "incarnation",
  "share",
  "route",
  "mode",
  "replace",
  "dryRun",
];

export interface Grant {
  readonly claim: ClaimRecord;
  /** False on a repeat. */
  readonly created: boolean;
}

export interface ReleaseOrder extends ClaimId {
  /** Release only this UID's claim; any other is left alone. Without it, a claim with an owner is refused. */
  readonly owner?: string;
  /** Release only if the claim still has this revision, whoever owns it. */
  readonly revision?: number;
  /** Release only if the claim still belongs to this life of its namespace. */
  readonly incarnation?: string;
}

/** Sets which life of its namespace a claim belongs to, if the claim still has this revision. */
export interface BindOrder extends ClaimId {
  readonly revision: number;
  readonly incarnation: string | undefined;
}
