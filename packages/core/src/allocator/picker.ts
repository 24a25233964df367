import { BerthError } from "../errors/index.ts";
import { advance, type Block, type Key, widths } from "../values/block.ts";
import { type Family, isPortType, type Range, rangeOf, RangeSet, type Value } from "../values/index.ts";
import { formatValue, parseValue } from "../values/value.ts";
import { countTaken } from "./extents.ts";
import { KeyTree } from "./key-tree.ts";
import { type Layout, layoutOf, type PoolValues, prefixLengthOf, unitsOf } from "./layout.ts";
import type { Space } from "./space.ts";
import { BestFit, Rotation, type Supply } from "./supply.ts";

/** The most values that one pick returns. */
export const maxCount: number = 2 ** 20;

/** What to pick. */
export interface PickOptions {
  /** Default 1. */
  readonly count?: number | undefined;
  /** The values must follow one another with no gap. */
  readonly contiguous?: boolean | undefined;
  /** Default: IPv4 if the pool has any, else IPv6. */
  readonly family?: Family | undefined;
  /** The size of each subnet. Default: the pool's. */
  readonly prefixLength?: number | undefined;
  /** The search starts just past this value, and wraps around. A value of another family is ignored. */
  readonly after?: Value | undefined;
}

/** Whether a pool may give out a value, were it free. */
export type Verdict = "ok" | "outside" | "excluded" | "reserved";

/** `size` is the sum of the other three. A reserved value that has a holder counts as used. */
export interface Usage {
  readonly size: bigint;
  readonly reserved: bigint;
  readonly used: bigint;
  readonly free: bigint;
}

/** One pool's view of a {@link Space}. It keeps no state of its own, so a pool edit just makes a new one. */
export class Picker {
  readonly spec: PoolValues;
  readonly layout: Layout;
  /** The families in the pool's ranges, IPv4 first. Port pools have none. */
  readonly families: readonly Family[];
  readonly defaultFamily: Family | undefined;
  readonly #space: Space;
  readonly #reserved: RangeSet;
  readonly #supplies: Partial<Record<Family | "Port", Supply>> = {};
  /** Prefix lengths that are known to fit, by family. */
  readonly #fitting: Record<Family | "Port", boolean[]> = { Port: [], IPv4: [], IPv6: [] };

  constructor(space: Space, spec: PoolValues, reserved: RangeSet = RangeSet.empty) {
    this.spec = spec;
    this.layout = layoutOf(spec);
    this.families = (["IPv4", "IPv6"] as const).filter(
      (family) => within(this.layout.ranges, family).length > 0,
    );
    this.defaultFamily = this.families[0];
    this.#space = space;
    this.#reserved = reserved;
  }

  /** A subnet is outside unless all of it is in the pool, and excluded or reserved if any of it is. */
  verdict(value: Value): Verdict {
    const range: Range = rangeOf(this.spec.type, value);
    if (!this.layout.usable.contains(range))
      return this.layout.ranges.contains(range) ? "excluded" : "outside";
    return this.#reserved.overlaps(range) ? "reserved" : "ok";
  }

  /** Free values from the automatic ranges: all that were asked for, or nothing. They are not left marked. */
  pick(options: PickOptions = {}): Value[] | undefined {
    const { type } = this.spec;
    const supply: Supply = this.supply(options.family);
    const from: Key = supply.tree.zero();
    const after: Block | undefined =
      options.after === undefined ? undefined : parseValue(type, options.after);
    if (after?.family === supply.family) advance(Object.assign(from, after.key), after.length);
    return this.blocks(options, from)?.map((block) => formatValue(type, block));
  }

  /** Subnet pools count blocks of their prefix length, or addresses if they have none. */
  usage(): Usage {
    const { usable } = this.layout;
    const all = this.#count(usable);
    const open = usable.intersect(this.#reserved).isEmpty
      ? all
      : this.#count(usable.subtract(this.#reserved));
    const free: bigint = open.size - open.taken;
    return { size: all.size, reserved: all.size - all.taken - free, used: all.taken, free };
  }

  /** `pick` for callers in this folder, who keep their cursor as a key. */
  blocks(options: PickOptions, from: Key): Block[] | undefined {
    const { count = 1, contiguous } = options;
    if (!Number.isInteger(count) || count < 1 || count > maxCount) {
      throw new BerthError(
        "invalid",
        `A count of ${count} is not possible: give a whole number from 1 to ${maxCount}.`,
      );
    }
    const supply: Supply = this.supply(options.family);
    const { family } = supply;
    const length: number = this.length(supply, options.prefixLength);
    const keys =
      contiguous && count > 1 ? supply.run(from, length, count) : supply.several(from, length, count);
    return keys?.map((key) => ({ family, key, length }));
  }

  /** The search for a family, or for the default one. */
  supply(asked: Family | undefined): Supply {
    const { type } = this.spec;
    if (asked !== undefined && (isPortType(type) || (asked !== "IPv4" && asked !== "IPv6"))) {
      const cause: string = isPortType(type) ? "ports have none, so leave it out" : "give IPv4 or IPv6";
      throw new BerthError("invalid", `The family ${String(asked)} is not possible: ${cause}.`);
    }
    const family = isPortType(type) ? "Port" : (asked ?? this.defaultFamily ?? "IPv4");
    return (this.#supplies[family] ??= this.#newSupply(family));
  }

  /** The prefix length that a pick has. */
  length({ family, tree }: Supply, asked: number | undefined): number {
    const { type } = this.spec;
    if (type !== "Subnet") {
      if (asked === undefined) return tree.width;
      throw new BerthError("invalid", `A pool of type ${type} has no subnets, so leave out prefixLength.`);
    }
    const length: number | undefined = asked ?? prefixLengthOf(this.spec, family);
    if (typeof length === "number" && this.#fitting[family][length]) return length;
    const ranges: Range[] = within(this.layout.ranges, family);
    // With no ranges there is nothing to pick at any length, and exhaustion says so.
    if (ranges.length === 0) return widths[family];
    const shortest: number = shortestPrefix(ranges);
    const advice = `give a prefixLength from ${shortest} to ${widths[family]}`;
    if (length === undefined) {
      throw new BerthError("invalid", `The pool has no default prefix length for ${family}: ${advice}.`);
    }
    if (!Number.isInteger(length) || length < shortest || length > widths[family]) {
      throw new BerthError(
        "invalid",
        `The pool's ${family} ranges have no subnet of length ${length}: ${advice}.`,
      );
    }
    this.#fitting[family][length] = true;
    return length;
  }

  #newSupply(family: Family | "Port"): Supply {
    const tree = this.#space.tree(family);
    const ranges: Range[] = within(this.layout.automatic.subtract(this.#reserved), family);
    return tree instanceof KeyTree ? new Rotation(family, tree, ranges) : new BestFit(family, tree, ranges);
  }

  #count(set: RangeSet): { size: bigint; taken: bigint } {
    let size = 0n;
    let taken = 0n;
    for (const range of set.ranges) {
      const length: number = prefixLengthOf(this.spec, range.family) ?? widths[range.family];
      const { first, last } = unitsOf(range, length);
      if (last < first) continue;
      size += last - first + 1n;
      taken += countTaken(this.#space.tree(range.family), length, first, last);
    }
    return { size, taken };
  }
}

function within(set: RangeSet, family: Family | "Port"): Range[] {
  return set.ranges.filter((range) => range.family === family);
}

/** The length of the largest subnet in the ranges, but at least 1. */
function shortestPrefix(ranges: readonly Range[]): number {
  const fits = (range: Range, length: number): boolean => {
    const { first, last } = unitsOf(range, length);
    return first <= last;
  };
  let length: number = widths[ranges[0]!.family];
  for (const range of ranges) while (length > 1 && fits(range, length - 1)) length--;
  return length;
}
