export { type Draft, keep, openHandOver, type Refusals } from "./draft.ts";
export { holdEffect } from "./effect.ts";
export { Holds } from "./holds.ts";
export { holdSelector } from "./manifest.ts";
export { feedNodePortUses } from "./uses.ts";
export { type HoldsOptions, isAllocated } from "./writer.ts";
