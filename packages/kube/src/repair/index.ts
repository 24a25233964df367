export { Executor } from "./executor.ts";
export { disown, patchUnowned } from "./ownership.ts";
export { learnNodePortRange, rangeNamedBy } from "./range.ts";
