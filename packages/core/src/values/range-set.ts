import { formatRange, parseRange, type Range } from "./range.ts";
import type { ValueType } from "./value.ts";

/** An immutable set of ports or addresses. Its ranges are sorted, IPv4 before IPv6, and never touch. */
export class RangeSet {
  static readonly empty: RangeSet = new RangeSet([]);

  readonly ranges: readonly Range[];

  private constructor(ranges: readonly Range[]) {
    this.ranges = ranges;
  }

  static parse(type: ValueType, inputs: readonly (number | string)[]): RangeSet {
    return RangeSet.of(inputs.map((input) => parseRange(type, input)));
  }

  /** The ranges may come in any order and overlap. */
  static of(ranges: Iterable<Range>): RangeSet {
    const merged: Range[] = [];
    for (const range of [...ranges].sort(byStart)) {
      if (range.first > range.last) continue;
      const previous: Range | undefined = merged.at(-1);
      if (previous?.family !== range.family || previous.last + 1n < range.first) merged.push(range);
      else if (previous.last < range.last) merged[merged.length - 1] = { ...previous, last: range.last };
    }
    return new RangeSet(merged);
  }

  /** How many ports or addresses it has. */
  get size(): bigint {
    return this.ranges.reduce((sum, { first, last }) => sum + last - first + 1n, 0n);
  }

  get isEmpty(): boolean {
    return this.ranges.length === 0;
  }

  union(other: RangeSet): RangeSet {
    return RangeSet.of([...this.ranges, ...other.ranges]);
  }

  subtract(other: RangeSet): RangeSet {
    const kept: Range[] = [];
    for (const range of this.ranges) {
      const { family, last } = range;
      let first: bigint = range.first;
      for (const cut of other.#touching(range)) {
        if (first < cut.first) kept.push({ family, first, last: cut.first - 1n });
        first = cut.last + 1n;
      }
      if (first <= last) kept.push({ family, first, last });
    }
    return new RangeSet(kept);
  }

  intersect(other: RangeSet): RangeSet {
    return new RangeSet(
      this.ranges.flatMap((range) =>
        other.#touching(range).map(({ family, first, last }) => ({
          family,
          first: first > range.first ? first : range.first,
          last: last < range.last ? last : range.last,
        })),
      ),
    );
  }

  /** Whether all of the range is in the set. */
  contains(range: Range): boolean {
    const found: Range | undefined = this.ranges[this.#seek(range)];
    return found?.family === range.family && found.first <= range.first && range.last <= found.last;
  }

  /** Whether any of the range is in the set. */
  overlaps(range: Range): boolean {
    return reaches(this.ranges[this.#seek(range)], range);
  }

  toString(): string {
    return this.ranges.map(formatRange).join(", ");
  }

  #touching(range: Range): Range[] {
    const start: number = this.#seek(range);
    let end: number = start;
    while (reaches(this.ranges[end], range)) end++;
    return this.ranges.slice(start, end);
  }

  /** The index of the first range that does not end before this one starts. */
  #seek({ family, first }: Range): number {
    let low = 0;
    let high: number = this.ranges.length;
    while (low < high) {
      const middle: number = (low + high) >> 1;
      const range: Range = this.ranges[middle]!;
      if (range.family === family ? range.last < first : range.family < family) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function reaches(candidate: Range | undefined, range: Range): boolean {
  return candidate?.family === range.family && candidate.first <= range.last;
}

function byStart(a: Range, b: Range): number {
  if (a.family !== b.family) return a.family < b.family ? -1 : 1;
  return a.first < b.first ? -1 : Number(a.first > b.first);
}
