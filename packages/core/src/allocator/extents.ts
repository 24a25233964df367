// Counting and the search for contiguous runs. Both work in units: aligned blocks of one prefix length,
// numbered from zero. A unit is taken when any mark touches it.
import { keyToInteger } from "../values/block.ts";
import { childOf, type Page, spanOf } from "./page.ts";
import type { Tree } from "./tree.ts";

/** A stretch of units that starts and ends with a taken one. */
export interface Extent {
  /** The prefix length of a unit. */
  readonly length: number;
  readonly first: bigint;
  readonly last: bigint;
  readonly taken: bigint;
  /** The longest free run inside. */
  readonly gap: bigint;
  /** The page that has the detail, unless all of the stretch is taken. */
  readonly page: Page | undefined;
}

/** How many of the units from `first` to `last` are taken. */
export function countTaken(tree: Tree, length: number, first: bigint, last: bigint): bigint {
  const count = (page: Page): bigint => {
    let taken = 0n;
    for (const part of partsOf(page, length)) {
      if (part.first > last) break;
      if (part.last < first) continue;
      if (first <= part.first && part.last <= last) taken += part.taken;
      else if (part.page) taken += count(part.page);
      else taken += (part.last < last ? part.last : last) - (part.first > first ? part.first : first) + 1n;
    }
    return taken;
  };
  return count(tree.root);
}

/** The first unit, at or after `from`, that starts `count` free ones. The run may pass the end of the family. */
export function firstRun(tree: Tree, length: number, from: bigint, count: bigint): bigint {
  let start: bigint = from;
  const search = (page: Page): boolean => {
    for (const part of partsOf(page, length)) {
      if (part.last < start) continue;
      if (part.first - start >= count) return true;
      if (!part.page || part.gap < count) start = part.last + 1n;
      else if (search(part.page)) return true;
    }
    return false;
  };
  search(tree.root);
  return start;
}

/** The taken stretches of a page, in order. A unit is never larger than the page. */
function partsOf(page: Page, length: number): Extent[] {
  const origin: bigint = originOf(page, length);
  // Either a unit spans several slots, or a slot has several units.
  const order: number = Math.max(0, 4 * page.depth + 4 - length);
  const scale = BigInt(Math.max(0, length - 4 * page.depth - 4));
  const solid: number = page.covered | (scale === 0n ? page.present : page.filled);
  const parts: Extent[] = [];
  const step: number = 1 << order;
  for (let slot = 0; slot < 16; slot += step) {
    if (solid & spanOf(slot, order)) {
      const first: bigint = origin + (BigInt(slot >> order) << scale);
      while (solid & spanOf(slot + step, order)) slot += step;
      parts.push(solidExtent(length, first, origin + (BigInt((slot >> order) + 1) << scale) - 1n));
    } else if (page.present & (1 << slot)) {
      parts.push(extentOf(childOf(page, slot)!, length));
    }
  }
  return parts;
}

function extentOf(page: Page, length: number): Extent {
  if (length <= 4 * page.depth) {
    const unit: bigint = originOf(page, length);
    return solidExtent(length, unit, unit);
  }
  const known: Extent | undefined = page.extents?.find((extent) => extent.length === length);
  if (known) return known;
  const parts: Extent[] = partsOf(page, length);
  const { first } = parts[0]!;
  let last: bigint = first - 1n;
  let taken = 0n;
  let gap = 0n;
  for (const part of parts) {
    const between: bigint = part.first - last - 1n;
    if (between > gap) gap = between;
    if (part.gap > gap) gap = part.gap;
    taken += part.taken;
    last = part.last;
  }
  const extent: Extent = { length, first, last, taken, gap, page };
  page.extents = page.extents ? [...page.extents, extent] : [extent];
  return extent;
}

function originOf({ base }: Page, length: number): bigint {
  return keyToInteger(base) >> BigInt(16 * base.length - length);
}

function solidExtent(length: number, first: bigint, last: bigint): Extent {
  return { length, first, last, taken: last - first + 1n, gap: 0n, page: undefined };
}
