import { compareKeys, type Key } from "../values/block.ts";
import { allSlots, coverOf, depthOf, digitOf, lowestBit, markBit, orderOf, Page, slotsOf } from "./page.ts";

const remembered = 1024;

/**
 * Counted marks on blocks of one family, in a radix tree of bitmaps. A page exists only while it has a mark
 * or two children, so there are fewer than two pages for each mark, however wide the keys are.
 */
export class Tree {
  readonly width: number = 0;
  readonly root: Page;
  /** Differs after any subnet is marked or unmarked. */
  version = 0;
  /** Where the last mark was made. The next mostly falls in the same page. */
  #recent: Page;
  /** The page of each of the latest versions, in a ring. */
  readonly #changed: Page[] = [];

  constructor(width: number) {
    this.width = width;
    this.root = new Page(this.zero(), 0, undefined);
    this.#recent = this.root;
  }

  /** A new key at the start of the family. */
  zero(): Key {
    return [0, 0, 0, 0, 0, 0, 0, 0].slice(0, this.width >> 4);
  }

  /** Marks a block, and returns the page that has the mark. */
  add(key: Key, length: number): Page {
    const page: Page = this.reach(key, depthOf(length));
    const bit: number = bitOf(key, length);
    if (page.marks & bit) {
      repeat(page, bit, 1);
    } else {
      this.#setMarks(page, page.marks | bit);
      fill(page);
    }
    return page;
  }

  /** Takes away one mark on exactly this block. False if there is none. */
  remove(key: Key, length: number): boolean {
    const page: Page = descend(this.root, key, depthOf(length));
    const bit: number = bitOf(key, length);
    if (page.depth < depthOf(length) || !(page.marks & bit)) return false;
    if (page.repeats?.has(bit)) {
      repeat(page, bit, -1);
    } else {
      this.#setMarks(page, page.marks & ~bit);
      unfill(page);
      this.prune(page);
    }
    return true;
  }

  /** Whether exactly this block is marked. */
  has(key: Key, length: number): boolean {
    const depth: number = depthOf(length);
    const page: Page = descend(this.root, key, depth);
    return page.depth === depth && (page.marks & bitOf(key, length)) !== 0;
  }

  /** Whether no mark touches the block. */
  isFree(key: Key, length: number): boolean {
    const page: Page = this.view(key, length);
    return !((page.covered | page.present) & slotsOf(key, length)) && !isCoveredAbove(page);
  }

  /** The page in which the block's prefix ends, or a stand-in for reading where the tree has none. */
  view(key: Key, length: number): Page {
    const depth: number = depthOf(length);
    const page: Page = descend(this.root, key, depth);
    if (page.depth === depth) return page;
    const standIn = new Page(key, depth, page);
    const child: Page | undefined = page.children?.[digitOf(key, page.depth)];
    if (child && compareKeys(child.base, key, 4 * depth) === 0) standIn.link(child);
    return standIn;
  }

  /** The pages whose marks have changed since a version. Undefined if that is too long ago. */
  changedSince(version: number): Set<Page> | undefined {
    if (this.version - version > remembered) return undefined;
    const pages = new Set<Page>();
    for (let each = version; each < this.version; each++) pages.add(this.#changed[each % remembered]!);
    return pages;
  }

  /** A page at or above `depth` from which to descend to the key. */
  protected near(key: Key, depth: number): Page {
    const page: Page = this.#recent;
    return page.depth <= depth && compareKeys(page.base, key, 4 * page.depth) === 0 ? page : this.root;
  }

  /** The key's page at `depth`, made if need be. */
  protected reach(key: Key, depth: number): Page {
    const page: Page = descend(this.near(key, depth), key, depth);
    return (this.#recent = page.depth < depth ? grow(page, key, depth) : page);
  }

  #setMarks(page: Page, marks: number): void {
    this.#changed[this.version++ % remembered] = page;
    page.marks = marks;
    page.covered = coverOf(marks);
    forget(page);
  }

  /** Gives back the pages that have no mark and fewer than two children. */
  protected prune(start: Page): void {
    for (let page = start; page.parent && page.marks === 0; page = page.parent) {
      const { parent, present } = page;
      if (present & (present - 1)) return;
      this.#recent = this.root;
      forget(parent);
      if (present !== 0) return adopt(parent, page.children![lowestBit(present)]!);
      parent.children![lowestBit(page.slot)] = undefined;
      parent.present &= ~page.slot;
    }
  }
}

/** Tells the pages above, if a page has become full. */
export function fill(start: Page): void {
  for (let page = start; (page.covered | page.filled) === allSlots;) {
    const { parent } = page;
    if (parent === undefined || parent.depth !== page.depth - 1) return;
    parent.filled |= page.slot;
    forget((page = parent));
  }
}

/** Tells the pages above, if a page is no longer full. */
export function unfill(start: Page): void {
  for (let page = start; (page.covered | page.filled) !== allSlots;) {
    const { parent, slot } = page;
    if (parent === undefined || !(parent.filled & slot)) return;
    parent.filled &= ~slot;
    forget((page = parent));
  }
}

function bitOf(key: Key, length: number): number {
  return markBit(digitOf(key, depthOf(length)), orderOf(length));
}

/** Whether a mark in a higher page contains the whole page. */
export function isCoveredAbove({ base, parent }: Page): boolean {
  for (let above = parent; above; above = above.parent) {
    if (above.covered & (1 << digitOf(base, above.depth))) return true;
  }
  return false;
}

/** The deepest page, from `start` down to `depth`, that contains the key. */
export function descend(start: Page, key: Key, depth: number): Page {
  let page: Page = start;
  while (page.depth < depth) {
    const child: Page | undefined = page.children?.[digitOf(key, page.depth)];
    if (child === undefined) break;
    const skips: boolean = child.depth > page.depth + 1;
    if (skips && (child.depth > depth || compareKeys(child.base, key, 4 * child.depth) !== 0)) break;
    page = child;
  }
  return page;
}

/** Makes the page at `depth` for a key, below the deepest page that contains it. */
function grow(above: Page, key: Key, depth: number): Page {
  forget(above);
  const other: Page | undefined = above.children?.[digitOf(key, above.depth)];
  let fork: number = other ? above.depth + 1 : depth;
  while (other && fork < depth && digitOf(other.base, fork) === digitOf(key, fork)) fork++;
  const page = new Page(key, fork, above);
  adopt(above, page);
  if (other) adopt(page, other);
  return fork === depth ? page : grow(page, key, depth);
}

function adopt(parent: Page, child: Page): void {
  parent.link(child);
  child.parent = parent;
  child.slot = 1 << digitOf(child.base, parent.depth);
  if (child.depth === parent.depth + 1 && (child.covered | child.filled) === allSlots) {
    parent.filled |= child.slot;
  }
}

/** Counts a further mark on what is marked already, or takes one away. */
export function repeat(page: Page, bit: number, change: number): void {
  const repeats: Map<number, number> = page.repeats ?? new Map();
  const count: number = (repeats.get(bit) ?? 0) + change;
  if (count > 0) repeats.set(bit, count);
  else repeats.delete(bit);
  page.repeats = repeats.size > 0 ? repeats : undefined;
}

/** Drops the summaries that were made from this page. A page with none was used for none above it. */
export function forget(start: Page): void {
  let page: Page | undefined = start;
  while (page !== undefined && (page.holes !== undefined || page.extents !== undefined)) {
    page.holes = page.extents = undefined;
    page = page.parent;
  }
}
