export { replaceLedger } from "../store/index.ts";
export { type ClusterLedgerOptions, openClusterLedger } from "./open.ts";
