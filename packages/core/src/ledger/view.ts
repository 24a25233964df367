import type { Picker, Space } from "../allocator/index.ts";
import type { BackEndSpec, PoolSpec } from "../resources/index.ts";
import type { RangeSet, Value, ValueType } from "../values/index.ts";
import type { ClaimId, ClaimKind, ClaimRecord, Configuration, LedgerRecord } from "./records.ts";

/** Who has a value. */
export interface Holder {
  /** A claim's kind, Reservation, Pin, or the kind of the object that uses the value. */
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  /** How it has it. `cooling`: released, but not yet given to others. */
  readonly by: "claim" | "use" | "reservation" | "pin" | "cooling";
  readonly type: ValueType;
  /** What it has: for a subnet, this may contain or lie within the value asked about. */
  readonly value: Value;
  readonly pool?: string;
  /** A reservation's reason, a pin's Service, or the field that a use was seen in. */
  readonly reason?: string;
}

/** A value seen on an object that the ledger does not record, such as a Service's node port. It counts as taken. */
export interface OutsideUse {
  readonly type: ValueType;
  /** Canonical. */
  readonly value: Value;
  readonly backEnd?: BackEndSpec;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly field?: string;
  /** Claims with this share key may name the value too. Their effect has the last word. */
  readonly sharedWith?: string;
}

export interface Usage {
  readonly size: bigint;
  readonly reserved: bigint;
  readonly used: bigint;
  readonly free: bigint;
}

/** What a pool's map is drawn from. The values in `space` that are neither used nor cooling are claimed. */
export interface Survey {
  readonly picker: Picker;
  readonly space: Space;
  /** With the pinned values. */
  readonly reserved: RangeSet;
  readonly pinned: readonly Value[];
  /** In outside use, with no claim. */
  readonly used: readonly Value[];
  readonly cooling: readonly Value[];
}

export interface ClaimFilter {
  readonly kind: ClaimKind;
  readonly namespace?: string;
  /** Start after this claim. */
  readonly after?: Pick<ClaimId, "namespace" | "name">;
}

/** The ledger as last read. It shows committed records only, and changes between turns of the event loop. */
export interface LedgerView {
  readonly sequence: number;
  /** How often outside uses have changed in this process. */
  readonly useChanges: number;
  /** The same object until a pool, reservation or pin changes. Each list is sorted by name. */
  readonly configuration: Configuration;
  pool(name: string): PoolSpec | undefined;
  usage(pool: string): Usage | undefined;
  survey(pool: string): Survey | undefined;
  /** How many of the pool's values count against a namespace's quota. */
  heldBy(pool: string, namespace: string): number;
  /** In any state. */
  claim(id: ClaimId): ClaimRecord | undefined;
  /** In any state, by namespace and name. Finish iterating before the next `await`. */
  claims(filter: ClaimFilter): Iterable<ClaimRecord>;
  /** Everyone who has a canonical value or, for a subnet, a part of it. */
  holders(type: ValueType, value: Value): Holder[];
  /** Every stored record by key. */
  records(): Iterable<readonly [string, LedgerRecord]>;
}

/** What a commit changed, made here or by another replica. */
export interface LedgerChange {
  readonly claims: readonly { readonly before?: ClaimRecord; readonly after?: ClaimRecord }[];
  readonly configuration: boolean;
  /** Whether a cooling value came or went. */
  readonly cooling: boolean;
}

export interface LedgerReader {
  readonly view: LedgerView;
  /** Resolves once `view` is no older than this call. */
  refresh(): Promise<LedgerView>;
  /** Replaces the uses known from `source`, such as one Service. They are kept in memory only. */
  setUses(source: string, uses: readonly OutsideUse[]): void;
}
