export type { PoolValues } from "./layout.ts";
export { Picker, type PickOptions, type Usage, type Verdict } from "./picker.ts";
export { draining, exhausted, outOfRange } from "./refusals.ts";
export { Space } from "./space.ts";
