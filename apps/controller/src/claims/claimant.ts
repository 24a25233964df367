import type { ClaimOrder, ClaimRecord, Grant } from "@berth/core/ledger";
import type { Condition, Kind, KubeObject } from "@berth/kube/objects";
import type { Readiness } from "@berth/kube/status";

/** A namespaced resource that owns the ledger's claim of the same kind and name. */
export interface Owner extends KubeObject {
  readonly status?: {
    readonly observedGeneration?: number;
    readonly conditions?: readonly Condition[];
    readonly expiresAt?: string;
  };
}

export interface Report {
  readonly readiness: Readiness;
  /** Fields of the status. */
  readonly fields: object;
  /** Ask again after this long. */
  readonly afterMs?: number;
}

/** What is particular to one kind of Owner. `Fulfiller` does the rest. */
export interface Claimant<T extends Owner> {
  readonly kind: Kind<T>;
  /** What the resource asks for. Throws `invalid` for a bad spec. */
  order(resource: T): ClaimOrder;
  /** Default: `ledger.claim`. */
  claim?(order: ClaimOrder): Promise<Grant>;
  /** The status of a resource whose claim is live. It is asked for on every pass, so keep it cheap. */
  report(resource: T, claim: ClaimRecord): Report | Promise<Report>;
  /** Every field that `report` sets, as undefined. */
  readonly noFields: object;
  /** The values that the status shows, a list for each request. They are taken back if the ledger has lost them. */
  shown(resource: T): readonly (readonly (number | string)[])[] | undefined;
}

export function expiryOf({ status }: Owner): number | undefined {
  return status?.expiresAt ? Date.parse(status.expiresAt) : undefined;
}
