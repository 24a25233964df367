import { BerthError, messageOf } from "../errors/index.ts";
import { parseRange, RangeSet, type ValueType } from "../values/index.ts";
import type { PoolValues } from "./layout.ts";

/** A Pool's spec. Its fields about namespaces, claims and the cluster are accepted, and mean nothing here. */
export interface AllocatorSpec<T extends ValueType = ValueType> extends PoolValues {
  readonly type: T;
  /** For this long after its release, a value is not given out. */
  readonly reuseAfterSeconds?: number | undefined;
  /** Keeps its holders and serves nobody new. */
  readonly draining?: boolean | undefined;
}

const types: readonly string[] = ["Port", "NodePort", "Address", "Subnet"];
const fields: readonly string[] = [
  "type",
  "ranges",
  "exclude",
  "autoRanges",
  "prefixLength",
  "reuseAfterSeconds",
  "draining",
  "namespaces",
  "namespaceSelector",
  "exclusive",
  "evict",
  "quota",
  "maxTtlSeconds",
  "loadBalancer",
  "nodes",
  "forward",
];

/** Throws at the first fault, naming its field. The Pool schema would do this, but loading it costs more than all else. */
export function checkSpec(spec: AllocatorSpec): void {
  checkFields("spec", spec, fields);
  const { type, prefixLength, reuseAfterSeconds = 0, draining = false } = spec;
  if (!types.includes(type)) throw fault("spec.type", `must be one of ${types.join(", ")}`);
  const ranges: RangeSet = rangesAt("spec.ranges", type, spec.ranges);
  if (ranges.isEmpty) throw fault("spec.ranges", "needs at least one range");
  rangesAt("spec.exclude", type, spec.exclude);
  const stray: RangeSet = rangesAt("spec.autoRanges", type, spec.autoRanges).subtract(ranges);
  if (!stray.isEmpty) throw fault("spec.autoRanges", `${stray.toString()} lies outside the pool's ranges`);
  if (!Number.isFinite(reuseAfterSeconds) || reuseAfterSeconds < 0) {
    throw fault("spec.reuseAfterSeconds", "must be a number, 0 or more");
  }
  if (typeof draining !== "boolean") throw fault("spec.draining", "must be true or false");
  if (prefixLength === undefined) return;
  if (type !== "Subnet") throw fault("spec.prefixLength", "applies to Subnet pools only");
  checkFields("spec.prefixLength", prefixLength, ["ipv4", "ipv6"]);
  for (const [family, width] of [
    ["ipv4", 32],
    ["ipv6", 128],
  ] as const) {
    const length: number = prefixLength[family] ?? width;
    if (!Number.isInteger(length) || length < 1 || length > width) {
      throw fault(`spec.prefixLength.${family}`, `must be a whole number from 1 to ${width}`);
    }
  }
}

/** Refuses what is not an object, and any field that is not known: a misspelt one would be ignored otherwise. */
export function checkFields(path: string, object: unknown, known: readonly string[]): void {
  if (typeof object !== "object" || object === null || Array.isArray(object))
    throw fault(path, "must be an object");
  for (const field in object) {
    if (!known.includes(field))
      throw fault(`${path}.${field}`, `unknown field; the fields are ${known.join(", ")}`);
  }
}

/** Parses a list of ranges, naming the entry that is wrong. */
export function rangesAt(
  path: string,
  type: ValueType,
  entries: readonly (number | string)[] = [],
): RangeSet {
  if (!Array.isArray(entries)) throw fault(path, "must be a list");
  return RangeSet.of(
    entries.map((entry: number | string, index) => {
      try {
        return parseRange(type, entry);
      } catch (error) {
        throw new BerthError("invalid", `${path}[${index}]: ${messageOf(error)}`);
      }
    }),
  );
}

function fault(path: string, cause: string): BerthError {
  return new BerthError("invalid", `${path}: ${cause}.`);
}
