export type { Family } from "./block.ts";
export { formatRange, parseRange, type Range, rangeOf } from "./range.ts";
export { RangeSet } from "./range-set.ts";
export {
  canonical,
  familyOf,
  isPortType,
  maskSubnet,
  readValue,
  type Value,
  type ValueType,
} from "./value.ts";
