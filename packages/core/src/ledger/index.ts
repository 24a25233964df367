export { mayShare } from "./assembly.ts";
export { Batcher, type Ticket } from "./batcher.ts";
export { decodeChanges, encodeChanges, foldChanges } from "./changes.ts";
export type { Command, Outcome, RelayedBatch } from "./commands.ts";
export type { Effect } from "./effect.ts";
export { Ledger, type LedgerOptions } from "./ledger.ts";
export { locate, type Location } from "./locate.ts";
export { MemoryStore } from "./memory-store.ts";
export type { ClaimOrder, Grant, ReleaseOrder } from "./orders.ts";
export { findOverlaps, type Overlap } from "./overlaps.ts";
export {
  type Allocation,
  type ClaimId,
  claimKey,
  type ClaimKind,
  type ClaimRecord,
  type Configuration,
  type CoolingRecord,
  isClaimKind,
  kindOf,
  type LedgerRecord,
  type Named,
  type Request,
  type Route,
  type Share,
} from "./records.ts";
export { describeHolder, taken, unknownPool } from "./refusals.ts";
export type { Relay } from "./relay.ts";
export type { RestoreReport } from "./restore.ts";
export type { Change, Delta, Store } from "./store.ts";
export type {
  ClaimFilter,
  Holder,
  LedgerChange,
  LedgerReader,
  LedgerView,
  OutsideUse,
  Survey,
  Usage,
} from "./view.ts";
