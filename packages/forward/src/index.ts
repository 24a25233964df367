export type { Means } from "./back-ends.ts";
export { Forwards } from "./forwards.ts";
export type { GitCredentials } from "./git/program.ts";
