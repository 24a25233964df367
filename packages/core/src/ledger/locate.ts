import {
  familyOf,
  isPortType,
  rangeOf,
  RangeSet,
  readValue,
  type Value,
  type ValueType,
} from "../values/index.ts";
import type { Holder, LedgerView } from "./view.ts";

export interface Location {
  readonly value: Value;
  /** The pools whose ranges have the value, or a part of it. */
  readonly pools: string[];
  readonly holders: Holder[];
}

/** Looks up text as every type of value that it could be: a port is also a node port, and an address lies in subnets. */
export function locate(view: LedgerView, text: string): Location {
  const { type, value } = readValue(text);
  const readings: [ValueType, Value][] = [[type, value]];
  if (type === "Port") readings.push(["NodePort", value]);
  if (type === "Address") readings.push(["Subnet", `${value}/${familyOf(value) === "IPv4" ? 32 : 128}`]);

  const range = rangeOf(type, value);
  const pools: string[] = view.configuration.pools
    .filter(({ spec }) => isPortType(spec.type) === isPortType(type))
    .filter(({ spec }) => RangeSet.parse(spec.type, spec.ranges ?? []).overlaps(range))
    .map(({ name }) => name);
  return { value, pools, holders: readings.flatMap(([reading, as]) => view.holders(reading, as)) };
}
