// The library's public face. The other folders' exports are for Berth's own programs.
export {
  type AllocateOptions,
  Allocator,
  type AllocatorOptions,
  type AllocatorSpec,
  type Usage,
  type ValueOf,
} from "./allocator/index.ts";
export { BerthError, type ErrorCode, errorCodes, type ErrorDetails } from "./errors/index.ts";
export {
  type Allocation,
  type Change,
  type ClaimId,
  type ClaimOrder,
  type ClaimRecord,
  type Configuration,
  type Delta,
  type Effect,
  type Grant,
  type Holder,
  Ledger,
  type LedgerOptions,
  type LedgerView,
  MemoryStore,
  type ReleaseOrder,
  type Store,
} from "./ledger/index.ts";
export {
  type Claim,
  type ClaimRequest,
  type ClaimSpec,
  customResourceDefinitions,
  type Discovery,
  type Forward,
  limits,
  parseResource,
  type Pin,
  type PinSpec,
  type Pool,
  type PoolSpec,
  type Reservation,
  type ReservationSpec,
  type Resource,
} from "./resources/index.ts";
export { canonical, type Family, RangeSet, type Value, type ValueType } from "./values/index.ts";
