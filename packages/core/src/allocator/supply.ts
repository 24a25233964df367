import {
  advance,
  type Block,
  compareKeys,
  copyKey,
  type Family,
  integerToKey,
  isAligned,
  type Key,
  keyToInteger,
} from "../values/block.ts";
import { blocksOf, type Range } from "../values/range.ts";
import { firstRun } from "./extents.ts";
import { HoleIndex } from "./hole-index.ts";
import type { KeyTree } from "./key-tree.ts";
import { unitsOf } from "./layout.ts";
import type { Tree } from "./tree.ts";

/** Chooses among the free values of one family in a pool's automatic ranges. It leaves nothing marked. */
export abstract class Supply<Marks extends Tree = Tree> {
  readonly family: Family | "Port";
  readonly tree: Marks;
  readonly #ranges: readonly Range[];

  constructor(family: Family | "Port", tree: Marks, ranges: readonly Range[]) {
    this.family = family;
    this.tree = tree;
    this.#ranges = ranges;
  }

  /** Moves `cursor` to the start of the block to give out next, wrapping around. False if none is free. */
  abstract next(cursor: Key, length: number): boolean;

  /** What the last `next`, which chose `key`, tells a {@link Cursor} about the ones to come. */
  abstract reach(key: Key): number;

  several(from: Key, length: number, count: number): Key[] | undefined {
    const cursor: Key = from.slice();
    const keys: Key[] = [];
    while (this.next(cursor, length) && keys.push(cursor.slice()) < count) {
      this.tree.add(cursor, length);
      advance(cursor, length);
    }
    for (const key of keys.slice(0, count - 1)) this.tree.remove(key, length);
    return keys.length === count ? keys : undefined;
  }

  /** Adjacent blocks: the first such run from `from` on, or else the first in the pool. */
  run(from: Key, length: number, count: number): Key[] | undefined {
    const shift = BigInt(this.tree.width - length);
    const start: bigint | undefined =
      this.#runFrom(-(-keyToInteger(from) >> shift), length, BigInt(count)) ??
      this.#runFrom(0n, length, BigInt(count));
    if (start === undefined) return undefined;
    const cursor: Key = integerToKey(this.family, start << shift);
    const keys: Key[] = [];
    while (keys.push(cursor.slice()) < count) advance(cursor, length);
    return keys;
  }

  #runFrom(from: bigint, length: number, count: bigint): bigint | undefined {
    let start: bigint = from;
    for (const range of this.#ranges) {
      const { first, last } = unitsOf(range, length);
      if (start < first) start = first;
      if (start + count - 1n > last) continue;
      start = firstRun(this.tree, length, start, count);
      if (start + count - 1n <= last) return start;
    }
    return undefined;
  }
}

/** Ports and addresses go out in turn, so that a released one waits as long as it can. */
export class Rotation extends Supply<KeyTree> {
  readonly #stretches: readonly { readonly first: Key; readonly last: Key }[];
  #chosen = 0;

  constructor(family: Family | "Port", tree: KeyTree, ranges: readonly Range[]) {
    super(family, tree, ranges);
    this.#stretches = ranges.map(({ first, last }) => ({
      first: integerToKey(family, first),
      last: integerToKey(family, last),
    }));
  }

  next(cursor: Key, length: number): boolean {
    return this.#forward(cursor, length) || this.#forward(cursor.fill(0), length);
  }

  /** The highest last group that keeps the key in its range. */
  reach(key: Key): number {
    const { last } = this.#stretches[this.#chosen]!;
    return compareKeys(key, last, this.tree.width - 16) === 0 ? last[last.length - 1]! : 0xffff;
  }

  #forward(cursor: Key, length: number): boolean {
    const stretches = this.#stretches;
    for (let low = 0; ; low++) {
      for (let high = stretches.length; low < high;) {
        const middle: number = (low + high) >> 1;
        if (compareKeys(stretches[middle]!.last, cursor, length) < 0) low = middle + 1;
        else high = middle;
      }
      if (low === stretches.length) return false;
      const { first, last } = stretches[low]!;
      this.#chosen = low;
      if (compareKeys(cursor, first, length) < 0) copyKey(first, cursor);
      if (!this.tree.skipTaken(cursor)) return false;
      if (compareKeys(cursor, last, length) <= 0) return true;
    }
  }
}

/** A subnet comes from the smallest hole that fits. The cursor decides among holes of that size, and where in one. */
export class BestFit extends Supply {
  readonly #holes: HoleIndex;
  #chosen = 0;

  constructor(family: Family | "Port", tree: Tree, ranges: readonly Range[]) {
    super(family, tree, ranges);
    this.#holes = new HoleIndex(tree, ranges.flatMap(blocksOf).flatMap(halveWhole));
  }

  next(cursor: Key, length: number): boolean {
    const hole: number = (this.#chosen = this.#holes.tightest(length));
    if (hole === 0) return false;
    if (!isAligned(cursor, length)) advance(cursor, length);
    const start: Key = this.#holes.find(hole, cursor) ?? this.#holes.find(hole, cursor.fill(0))!;
    if (compareKeys(start, cursor, hole) > 0) copyKey(start, cursor);
    return true;
  }

  /** The prefix length of the hole. */
  reach(): number {
    return this.#chosen;
  }
}

/** Holes are looked for within a page's slots, which a /0 exceeds. */
function halveWhole(block: Block): Block[] {
  if (block.length > 0) return [block];
  return [0, 0x8000].map((top) => ({ ...block, key: block.key.with(0, top), length: 1 }));
}
