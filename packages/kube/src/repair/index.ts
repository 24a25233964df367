export { Executor } from "./executor.ts";
export { patchUnowned } from "./ownership.ts";
export { learnNodePortRange, rangeNamedBy } from "./range.ts";
