// What the ledger stores. Each record is JSON under a key that starts with its kind. This is a stored format.
import type {
  BackEndSpec,
  ClaimRequest,
  ForwardSpec,
  PinSpec,
  PoolSpec,
  ReservationSpec,
} from "../resources/index.ts";
import type { Value, ValueType } from "../values/index.ts";

/** What asked for the values. Each kind has names of its own. */
export type ClaimKind = "Claim" | "Forward" | "Service" | "Node";

export interface ClaimId {
  /** Default: Claim. */
  readonly kind?: ClaimKind;
  /** Empty for a Node. */
  readonly namespace: string;
  readonly name: string;
}

/** A request. `type` lets an assigned or adopted value do without a pool; `pool` may then be empty. */
export interface Request extends ClaimRequest {
  readonly type?: ValueType;
}

export interface Allocation {
  readonly pool: string;
  readonly type: ValueType;
  /** The pool's back end when the values were given. It outlives the pool, so a forward can always be undone. */
  readonly backEnd?: BackEndSpec;
  readonly values: readonly Value[];
}

/** Claims may hold one value together if they have the same key and no slot in common. */
export interface Share {
  readonly key: string;
  readonly slots: readonly string[];
}

/** Where a forward's port leads. */
export type Route = Omit<ForwardSpec, "pool" | "port">;

export interface ClaimRecord extends ClaimId {
  readonly kind: ClaimKind;
  readonly requests: readonly Request[];
  /** One for each request. */
  readonly allocations: readonly Allocation[];
  /** A claim with an outside effect is pending until that is made, and removing until it is undone. */
  readonly state: "pending" | "live" | "removing";
  /** The sequence at which it last changed, other than by a renewal or by going live. */
  readonly revision: number;
  /** Milliseconds since 1970, like `expiresAt`. */
  readonly createdAt: number;
  readonly expiresAt?: number;
  /** The UID of the object that it belongs to. Absent for a claim made through the API. */
  readonly owner?: string;
  /** The life of its namespace that it ends with. Absent until the namespace is seen to exist. */
  readonly incarnation?: string;
  readonly share?: Share;
  readonly route?: Route;
  /** While an edit is pending: what to go back to if the back end refuses it. */
  readonly previous?: Pick<ClaimRecord, "share" | "route">;
  /** Set on a claim that is being removed without ever having been live, so its values need not cool. */
  readonly aborted?: true;
}

/** A released value that only its last holder's name may have, until `expiresAt`. */
export interface CoolingRecord {
  readonly holder: Required<ClaimId>;
  readonly allocation: Allocation;
  readonly expiresAt: number;
}

/** Voids a replica's relayed batches up to `number`, in case one of them still arrives. */
export interface FenceRecord {
  readonly number: number;
  readonly expiresAt: number;
}

export interface Named<Spec> {
  readonly name: string;
  readonly spec: Spec;
}

/** The accepted pools, reservations and pins. */
export interface Configuration {
  readonly pools: readonly Named<PoolSpec>[];
  readonly reservations: readonly Named<ReservationSpec>[];
  readonly pins: readonly Named<PinSpec>[];
}

/** A cursor is the last value that a pool gave automatically in one family. */
export type LedgerRecord =
  | ClaimRecord
  | CoolingRecord
  | FenceRecord
  | PoolSpec
  | ReservationSpec
  | PinSpec
  | Value;

export type RecordKind = ClaimKind | "Cooling" | "Fence" | "Cursor" | "Pool" | "Reservation" | "Pin";

export const recordKinds: ReadonlySet<string> = new Set<RecordKind>([
  "Claim",
  "Forward",
  "Service",
  "Node",
  "Cooling",
  "Fence",
  "Cursor",
  "Pool",
  "Reservation",
  "Pin",
]);

export function claimKey({ kind = "Claim", namespace, name }: ClaimId): string {
  return `${kind}/${namespace}/${name}`;
}

export function kindOf(key: string): RecordKind {
  return key.slice(0, key.indexOf("/")) as RecordKind;
}

export function isClaimKind(kind: string): kind is ClaimKind {
  return kind === "Claim" || kind === "Forward" || kind === "Service" || kind === "Node";
}
