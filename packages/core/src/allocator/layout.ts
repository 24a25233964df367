import { widths } from "../values/block.ts";
import { type Family, parseRange, type Range, RangeSet, type ValueType } from "../values/index.ts";

/** The part of a Pool's spec that says which values it has. */
export interface PoolValues {
  readonly type: ValueType;
  /** Each entry is a value, first-last, or a CIDR. */
  readonly ranges?: readonly (number | string)[] | undefined;
  readonly exclude?: readonly (number | string)[] | undefined;
  /** Automatic picks come from here. Default: all of `ranges`. */
  readonly autoRanges?: readonly (number | string)[] | undefined;
  /** The size of a subnet when a request names none. */
  readonly prefixLength?:
    | { readonly ipv4?: number | undefined; readonly ipv6?: number | undefined }
    | undefined;
}

/** A pool's ranges, parsed. */
export interface Layout {
  readonly ranges: RangeSet;
  /** The addresses that stand for a whole CIDR, not for a host in it. */
  readonly edges: RangeSet;
  /** The ranges less exclusions and edges. */
  readonly usable: RangeSet;
  /** The usable values that automatic picks come from. */
  readonly automatic: RangeSet;
}

/** ::ffff:0:0/96. Its addresses are IPv4 addresses, so no IPv6 range has them. */
const mapped: RangeSet = RangeSet.of([{ family: "IPv6", first: 0xffff_0000_0000n, last: 0xffff_ffff_ffffn }]);

export function layoutOf({ type, ranges = [], exclude = [], autoRanges }: PoolValues): Layout {
  const parsed: Range[] = ranges.map((entry) => parseRange(type, entry));
  const all: RangeSet = RangeSet.of(parsed);
  const cidrs: Range[] = type === "Address" ? parsed.filter((_, at) => `${ranges[at]}`.includes("/")) : [];
  const edges: RangeSet = RangeSet.of(cidrs.flatMap(edgesOf));
  const usable: RangeSet = all.subtract(RangeSet.parse(type, exclude).union(edges).union(mapped));
  const automatic: RangeSet = autoRanges ? usable.intersect(RangeSet.parse(type, autoRanges)) : usable;
  return { ranges: all, edges, usable, automatic };
}

/**
 * IPv4's network and broadcast addresses, and IPv6's first address, on which the subnet's routers answer (RFC 4291).
 * A CIDR of one or two addresses has none (RFC 3021, RFC 6164).
 */
function edgesOf({ family, first, last }: Range): Range[] {
  if (last - first < 2n) return [];
  return (family === "IPv4" ? [first, last] : [first]).map((edge) => ({ family, first: edge, last: edge }));
}

/** The pool's own prefix length for a family. Only Subnet pools have one. */
export function prefixLengthOf(spec: PoolValues, family: Family | "Port"): number | undefined {
  return spec.type === "Subnet" ? spec.prefixLength?.[family === "IPv4" ? "ipv4" : "ipv6"] : undefined;
}

/** The aligned blocks of a prefix length that lie wholly in a range, by their numbers. `last` is below `first` if none do. */
export function unitsOf({ family, first, last }: Range, length: number): { first: bigint; last: bigint } {
  const shift = BigInt(widths[family] - length);
  return { first: -(-first >> shift), last: ((last + 1n) >> shift) - 1n };
}
