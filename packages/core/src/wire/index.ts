export {
  claimBody,
  type ClaimBody,
  claimPage,
  type ListQuery,
  listQuery,
  type Page,
  pageOf,
  presentClaim,
} from "./claims.ts";
export { findingList } from "./findings.ts";
export { holderReport, type HolderReport } from "./holders.ts";
export { type MapCell, type MapCounts, mapQuery, type MapQuery, poolMap, type PoolMap } from "./map.ts";
export { poolBody, type PoolBody, poolList } from "./pools.ts";
export { problemBody, type ProblemBody } from "./problem.ts";
