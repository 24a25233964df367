export { holdEffect } from "./effect.ts";
export { handOverMs, Holds, keep, openHandOver } from "./holds.ts";
export { holdSelector } from "./manifest.ts";
export { feedNodePortUses } from "./uses.ts";
export { type Draft, type HoldsOptions, isAllocated, type Refusals } from "./writer.ts";
