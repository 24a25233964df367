export { type Caller, demand, type Resource } from "./caller.ts";
export type { Authenticator } from "./credentials.ts";
export type { AccessFlags } from "./flags.ts";
export { loadAccess } from "./load.ts";
export { type AccessOptions, registerAccess } from "./register.ts";
export { clusterReviewer } from "./reviews.ts";
