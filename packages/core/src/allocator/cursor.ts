import { advance, compareKeys, copyKey, isAligned, type Key } from "../values/block.ts";
import { firstClear, setBit } from "./key-tree.ts";
import { allSlots, lowestBit, type Page } from "./page.ts";
import type { Supply } from "./supply.ts";
import type { Tree } from "./tree.ts";

/**
 * Where an {@link Allocator} last took from a supply. It takes what the supply would choose,
 * but spares the search where the last one has settled the answer.
 */
export class Cursor {
  readonly supply: Supply;
  /** The block taken last. It starts as the end of the family, so that the first search wraps to the start. */
  readonly key: Key;
  #length: number;
  readonly #tree: Tree;
  readonly #trial: Key;
  /** Ports and addresses: the page of `key`, and how far its last group may grow within the range. */
  #page: Page | undefined = undefined;
  #limit = 0;
  /** Subnets: the prefix length of the hole that is being cut from its start, as of the tree's `#version`. */
  #hole = 0;
  #version = -1;

  constructor(supply: Supply) {
    this.supply = supply;
    this.#tree = supply.tree;
    this.key = supply.tree.zero().fill(0xffff);
    this.#length = supply.tree.width;
    this.#trial = supply.tree.zero();
  }

  /** Where the next search starts. The key is the cursor's own, and lasts until the next call. */
  from(): Key {
    copyKey(this.key, this.#trial);
    advance(this.#trial, this.#length);
    return this.#trial;
  }

  /** Marks a block, and goes on from there. */
  takeAt(key: Key, length: number): Page {
    copyKey(key, this.key);
    this.#length = length;
    this.#page = undefined;
    return this.#tree.add(key, length);
  }

  /** Marks the next port or address, which becomes `key`. False if none is free. */
  takeSingle(): boolean {
    return this.#takeNearby() || this.#searchSingle();
  }

  /** Marks the next subnet, which becomes `key`. False if none is free. */
  takeSubnet(length: number): boolean {
    const next: Key = this.from();
    // What is left of the smallest hole is smaller than any other, so it is used up in order.
    const unchanged: boolean = this.#version === this.#tree.version && this.#length === length;
    if (!unchanged || compareKeys(next, this.key, this.#hole) !== 0) {
      if (!this.supply.next(next, length)) return false;
      const hole: number = this.supply.reach(next);
      this.#hole = isAligned(next, hole) ? hole : length;
    }
    this.takeAt(next, length);
    this.#version = this.#tree.version;
    return true;
  }

  #searchSingle(): boolean {
    const next: Key = this.from();
    const { width } = this.#tree;
    if (!this.supply.next(next, width)) return false;
    this.#page = this.takeAt(next, width);
    this.#limit = this.supply.reach(next);
    return true;
  }

  /** Takes the next free key, if it is in the last page or a neighbour under the same parent. */
  #takeNearby(): boolean {
    let page: Page | undefined = this.#page;
    // A page without marks has left the tree.
    if (page === undefined || page.present === 0) return false;
    const { key } = this;
    let low: number = key[key.length - 1]!;
    let byte: number = (low & 255) === 255 ? -1 : firstClear(page, (low & 255) + 1);
    if (byte < 0) {
      const parent: Page = page.parent!;
      const open: number = (parent.filled ^ allSlots) & -(page.slot << 1);
      if (open === 0 || parent.depth !== page.depth - 1) return false;
      this.#page = page = parent.children![lowestBit(open)];
      if (page === undefined) return false;
      low = (low & 0xf000) | (lowestBit(open) << 8);
      const slot: number = lowestBit(~page.filled);
      byte = (slot << 4) | lowestBit(~page.bits![slot]!);
    }
    low = (low & 0xff00) | byte;
    if (low > this.#limit) {
      this.#page = undefined;
      return false;
    }
    key[key.length - 1] = low;
    setBit(page, byte);
    return true;
  }
}
