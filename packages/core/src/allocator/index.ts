export { type AllocateOptions, Allocator, type AllocatorOptions, type ValueOf } from "./allocator.ts";
export type { PoolValues } from "./layout.ts";
export { Picker, type PickOptions, type Usage, type Verdict } from "./picker.ts";
export { drainingRefusal, exhaustedRefusal, rangeRefusal } from "./refusals.ts";
export { Space } from "./space.ts";
export { type AllocatorSpec, checkFields } from "./spec.ts";
