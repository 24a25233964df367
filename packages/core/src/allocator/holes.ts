// A hole is a free aligned block whose other half is not free. Cutting each subnet from the smallest hole
// that fits keeps the large ones whole, as a buddy allocator does.
import { type Block, compareKeys, firstOf, type Key } from "../values/block.ts";
import { allSlots, lowestBit, moveTo, type Page, slotsOf } from "./page.ts";
import { isCoveredAbove, type Tree } from "./tree.ts";

/** The lengths of the holes in a block that is not a /0, as 32-bit words: bit n stands for a /(n + 1). */
export function holesIn(tree: Tree, block: Block): number[] {
  const page: Page = tree.view(block.key, block.length);
  return gather(page, isCoveredAbove(page) ? 0 : slotsOf(block.key, block.length));
}

/** The start of the first hole of exactly this prefix length in `block` that does not end before `from`. */
export function findHole(tree: Tree, block: Block, length: number, from: Key): Key | undefined {
  const page: Page = tree.view(block.key, block.length);
  return isCoveredAbove(page) ? undefined : search(page, slotsOf(block.key, block.length), length, from);
}

function search(page: Page, slots: number, length: number, from: Key): Key | undefined {
  const order: number = 4 * page.depth + 4 - length;
  if (order >= 0) {
    const key: Key = from.slice();
    for (let starts = holeStarts(page, slots, order); starts !== 0; starts &= starts - 1) {
      moveTo(key, page, lowestBit(starts));
      if (compareKeys(key, from, length) >= 0) return key;
    }
    return undefined;
  }
  for (let rest = partlyTaken(page, slots); rest !== 0; rest &= rest - 1) {
    const child: Page = page.children![lowestBit(rest)]!;
    if (length <= 4 * child.depth) {
      // In the levels left out above a child, the other half of each of its prefixes is a hole.
      const key: Key = firstOf(child.base, length);
      key[(length - 1) >> 4]! ^= 1 << (-length & 15);
      if (compareKeys(key, from, length) >= 0) return key;
    } else if (
      holesOf(child)[(length - 1) >> 5]! & (1 << (length - 1)) &&
      compareKeys(child.base, from, 4 * child.depth) >= 0
    ) {
      const key: Key | undefined = search(child, allSlots, length, from);
      if (key) return key;
    }
  }
  return undefined;
}

function holesOf(page: Page): number[] {
  return (page.holes ??= gather(page, allSlots));
}

/** The lengths of the holes in some slots. */
function gather(page: Page, slots: number): number[] {
  const { depth } = page;
  const holes: number[] = page.base.length === 2 ? [0] : [0, 0, 0, 0];
  for (let order = 0; order < 4; order++) {
    if (holeStarts(page, slots, order) !== 0) holes[depth >> 3]! |= 1 << (4 * depth + 3 - order);
  }
  for (let rest = partlyTaken(page, slots); rest !== 0; rest &= rest - 1) {
    const child: Page = page.children![lowestBit(rest)]!;
    const below: number[] = holesOf(child);
    for (let word = depth >> 3; word < holes.length; word++) {
      const leftOut: number = lowBits(4 * child.depth - 32 * word) & ~lowBits(4 * depth + 4 - 32 * word);
      holes[word]! |= below[word]! | leftOut;
    }
  }
  return holes;
}

/** The slots at which a block of 2^order slots may start. */
const aligned: readonly number[] = [0xffff, 0x5555, 0x1111, 0x0101, 0x0001];

/** The first slot of each hole that spans 2^order of the slots. */
function holeStarts(page: Page, slots: number, order: number): number {
  let free: number = slots & ~(page.covered | page.present);
  for (let half = 0; half < order; half++) free &= (free >> (1 << half)) & aligned[half + 1]!;
  const paired: number = free & (free >> (1 << order)) & aligned[order + 1]!;
  return free & ~(paired | (paired << (1 << order)));
}

function partlyTaken(page: Page, slots: number): number {
  return slots & page.present & ~(page.covered | page.filled);
}

function lowBits(count: number): number {
  return count >= 32 ? -1 : count <= 0 ? 0 : ~(-1 << count);
}
