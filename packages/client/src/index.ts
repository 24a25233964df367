export { BerthError, type ErrorCode } from "@berth/core/errors";
export type { Finding } from "@berth/core/findings";
export type { ClaimRequest, ClaimSpec, ForwardReport, ForwardSpec } from "@berth/core/resources";
export type { ClaimBody, HolderReport, PoolBody } from "@berth/core/wire";
export { BerthClient } from "./client.ts";
export type { Collection } from "./collection.ts";
export type { ClientOptions } from "./transport.ts";
