import { copyKey, firstOf, type Key } from "../values/block.ts";
import type { Extent } from "./extents.ts";

export const allSlots = 0xffff;

/**
 * One node of a {@link Tree}: the keys that share `depth` hexadecimal digits, in 16 slots by the next digit.
 * A mask has one bit for each slot.
 */
export class Page {
  readonly depth: number = 0;
  /** The slot of the parent that leads here, as a mask. */
  slot = 0;
  /** The marks whose prefix ends in this page's digit, a bit for each: see {@link markBit}. */
  marks = 0;
  /** Slots under one of `marks`. */
  covered = 0;
  /** Slots whose child leaves nothing free. */
  filled = 0;
  parent: Page | undefined;
  /** A child may be several levels deeper: a level that would only lead to one page is left out. */
  children: (Page | undefined)[] | undefined = undefined;
  /** In the lowest pages of a KeyTree, in place of children: the mask of marks that each child would have. */
  bits: number[] | undefined = undefined;
  /** Slots with a child. */
  present = 0;
  /** The page's first key. */
  readonly base: Key;
  /** How often each mark was made beyond the first time. */
  repeats: Map<number, number> | undefined = undefined;
  /** Summaries of all that is below, made when first asked for and dropped on a change. */
  holes: number[] | undefined = undefined;
  extents: Extent[] | undefined = undefined;

  constructor(key: Key, depth: number, parent: Page | undefined) {
    this.depth = depth;
    this.base = firstOf(key, 4 * depth);
    this.parent = parent;
  }

  /** Links downwards only, so that a stand-in page can borrow a child. */
  link(child: Page): void {
    const slot: number = digitOf(child.base, this.depth);
    (this.children ??= noChildren.slice())[slot] = child;
    this.present |= 1 << slot;
  }
}

const noChildren: undefined[] = Array.from({ length: 16 }, () => undefined);

/** The child in a slot, for reading only: it may be made up from `bits`. */
export function childOf(page: Page, slot: number): Page | undefined {
  if (!page.bits?.[slot]) return page.children?.[slot];
  const child = new Page(page.base, page.depth + 1, page);
  moveTo(child.base, page, slot);
  child.marks = child.covered = page.bits[slot];
  return child;
}

export function digitOf(key: Key, depth: number): number {
  return (key[depth >> 2]! >> (12 - 4 * (depth & 3))) & 15;
}

/** Sets `key` to the first key of a slot. */
export function moveTo(key: Key, { base, depth }: Page, slot: number): void {
  copyKey(base, key);
  key[depth >> 2]! |= slot << (12 - 4 * (depth & 3));
}

/** The depth of the page in which a prefix of this length ends. */
export function depthOf(length: number): number {
  return length === 0 ? 0 : (length - 1) >> 2;
}

/** The order of a prefix in its page: it spans 2^order slots. */
export function orderOf(length: number): number {
  return length === 0 ? 4 : -length & 3;
}

/** The aligned 2^order slots around `slot`. */
export function spanOf(slot: number, order: number): number {
  return ((1 << (1 << order)) - 1) << ((slot >> order) << order);
}

/** The slots that a block spans in the page where its prefix ends. */
export function slotsOf(key: Key, length: number): number {
  return spanOf(digitOf(key, depthOf(length)), orderOf(length));
}

/** Bits 0-15 are marks on one slot, 16-23 on two, 24-27 on four, 28-29 on eight, and 30 on all. */
export function markBit(slot: number, order: number): number {
  return 1 << (32 - (32 >> order) + (slot >> order));
}

/** The slots under each bit of `marks`. */
const spans: readonly number[] = [0, 1, 2, 3, 4].flatMap((order) =>
  Array.from({ length: 16 >> order }, (_, index) => spanOf(index << order, order)),
);

/** The slots under any of the marks. */
export function coverOf(marks: number): number {
  let covered: number = marks & allSlots;
  for (let rest = marks & ~allSlots; rest !== 0; rest &= rest - 1) covered |= spans[lowestBit(rest)]!;
  return covered;
}

export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}
