export { type Readiness, readyCondition, writeStatus } from "./status.ts";
