export { type Caller, demand, type Resource, type Verb } from "./caller.ts";
export type { Authenticator } from "./credentials.ts";
export { type AccessFlags, addAccessFlags, loadAccess } from "./flags.ts";
export { type AccessOptions, registerAccess } from "./register.ts";
export { clusterReviewer } from "./reviews.ts";
