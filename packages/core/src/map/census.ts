import { countTaken } from "../allocator/extents.ts";
import { prefixLengthOf, unitsOf } from "../allocator/layout.ts";
import type { Survey } from "../ledger/index.ts";
import { widths } from "../values/block.ts";
import { type Range, rangeOf, RangeSet, type Value } from "../values/index.ts";
import type { MapCounts } from "../wire/index.ts";

/**
 * Counts one family of a pool by state. Its ranges are in units, as the pool's usage is: a subnet of the pool's
 * prefix length, or else a single value. A count costs the depth of the allocator's tree, not the number of holders.
 */
export class Census {
  readonly units: RangeSet;
  readonly #family: Range["family"];
  readonly #shift: bigint;
  readonly #taken: (first: bigint, last: bigint) => bigint;
  readonly #usable: RangeSet;
  readonly #sets: Record<"pinned" | "reserved" | "used" | "cooling", RangeSet>;

  constructor({ picker, space, reserved, pinned, used, cooling }: Survey, family: Range["family"]) {
    const length: number = prefixLengthOf(picker.spec, family) ?? widths[family];
    const own = (ranges: readonly Range[]): Range[] => ranges.filter((range) => range.family === family);
    const inside = ({ ranges }: RangeSet): RangeSet =>
      RangeSet.of(own(ranges).map((range) => ({ family, ...unitsOf(range, length) })));
    const touching = (ranges: readonly Range[]): RangeSet =>
      RangeSet.of(own(ranges).map((range) => this.toUnits(range)));
    const under = (values: readonly Value[]): RangeSet =>
      touching(values.map((value) => rangeOf(space.type, value)));

    this.#family = family;
    this.#shift = BigInt(widths[family] - length);
    this.#taken = (first, last) => countTaken(space.tree(family), length, first, last);
    this.units = inside(picker.layout.ranges);
    this.#usable = inside(picker.layout.usable);
    const inUse: RangeSet = under(used);
    this.#sets = {
      pinned: under(pinned),
      reserved: touching(reserved.ranges),
      used: inUse,
      cooling: under(cooling).subtract(inUse),
    };
  }

  /** The units that a range of values touches. */
  toUnits({ family, first, last }: Range): Range {
    return { family, first: first >> this.#shift, last: last >> this.#shift };
  }

  toValues({ family, first, last }: Range): Range {
    return { family, first: first << this.#shift, last: ((last + 1n) << this.#shift) - 1n };
  }

  count(units: RangeSet): MapCounts {
    const takenIn = ({ ranges }: RangeSet): bigint =>
      ranges.reduce((sum, { first, last }) => sum + this.#taken(first, last), 0n);
    const rest: RangeSet = units.subtract(this.#sets.pinned);
    const usable: RangeSet = rest.intersect(this.#usable);
    const open: RangeSet = usable.subtract(this.#sets.reserved);
    const [taken, usableTaken, openTaken] = [takenIn(rest), takenIn(usable), takenIn(open)];
    const used: bigint = rest.intersect(this.#sets.used).size;
    const cooling: bigint = rest.intersect(this.#sets.cooling).size;
    const free: bigint = open.size - openTaken;
    const counts: Record<keyof MapCounts, bigint> = {
      pinned: units.size - rest.size,
      claimed: taken - used - cooling,
      used,
      cooling,
      reserved: usable.size - usableTaken - free,
      excluded: rest.size - usable.size - (taken - usableTaken),
      free,
    };
    return Object.fromEntries(
      Object.entries(counts).flatMap(([state, n]) => (n > 0n ? [[state, String(n)]] : [])),
    );
  }

  /** From the first unit in `window` that has a holder or is set aside, to the last. */
  busyPart(window: Range): Range | undefined {
    const family = this.#family;
    const isBusy = (first: bigint, last: bigint): boolean =>
      this.#sets.reserved.overlaps({ family, first, last }) || this.#taken(first, last) > 0n;
    if (!isBusy(window.first, window.last)) return undefined;
    return {
      family,
      first: leastWhere(window, (unit) => isBusy(window.first, unit)),
      last: leastWhere(window, (unit) => unit === window.last || !isBusy(unit + 1n, window.last)),
    };
  }
}

function leastWhere({ first, last }: Range, holds: (unit: bigint) => boolean): bigint {
  while (first < last) {
    const middle: bigint = (first + last) >> 1n;
    if (holds(middle)) last = middle;
    else first = middle + 1n;
  }
  return first;
}
