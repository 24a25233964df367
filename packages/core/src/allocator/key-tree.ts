import { advance, type Key } from "../values/block.ts";
import { allSlots, childOf, digitOf, lowestBit, moveTo, type Page } from "./page.ts";
import { descend, fill, forget, repeat, Tree, unfill } from "./tree.ts";

const noBits: readonly number[] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/**
 * A {@link Tree} whose marks are all single ports or addresses. Its lowest pages would be nothing but a mask,
 * so their parents keep them as `bits`, and a full port range stays within the processor's cache.
 */
export class KeyTree extends Tree {
  /** The depth of the pages with `bits`. Each has the 256 keys that differ in their last byte. */
  readonly #floor: number = this.width / 4 - 2;
  /** Those pages by a port's first byte. One that has left the tree has no bit set. */
  readonly #portPages: (Page | undefined)[] = Array.from({ length: this.width === 16 ? 256 : 0 });

  override add(key: Key): Page {
    const page: Page = this.reach(key, this.#floor);
    const byte: number = lastByte(key);
    if (page.bits === undefined) {
      page.bits = noBits.slice();
      if (key.length === 1) this.#portPages[key[0]! >> 8] = page;
    }
    if (isSet(page, byte)) repeat(page, byte, 1);
    else setBit(page, byte);
    return page;
  }

  override remove(key: Key): boolean {
    return this.#removeFrom(descend(this.root, key, this.#floor), lastByte(key));
  }

  /** `remove` for a port, which needs no key. */
  removePort(port: number): boolean {
    const page: Page | undefined = this.#portPages[port >> 8];
    return page !== undefined && this.#removeFrom(page, port & 255);
  }

  override has(key: Key): boolean {
    return isSet(descend(this.root, key, this.#floor), lastByte(key));
  }

  override isFree(key: Key): boolean {
    return !this.has(key);
  }

  override view(key: Key, length: number): Page {
    const page: Page = descend(this.root, key, this.#floor);
    return (page.bits && childOf(page, lastByte(key) >> 4)) ?? super.view(key, length);
  }

  /** Moves `key` forward to the first free key, if there is one. */
  skipTaken(key: Key): boolean {
    let page: Page = this.near(key, this.#floor);
    for (;;) {
      page = descend(page, key, this.#floor);
      if (page.bits === undefined) return true;
      const byte: number = firstClear(page, lastByte(key));
      if (byte >= 0) {
        key[key.length - 1] = (key[key.length - 1]! & 0xff00) | byte;
        return true;
      }
      let open = 0;
      while (open === 0 && page.parent?.depth === page.depth - 1) {
        page = page.parent;
        open = ~page.filled & (allSlots << (digitOf(key, page.depth) + 1)) & allSlots;
      }
      if (open !== 0) moveTo(key, page, lowestBit(open));
      else if (advance(key, 4 * page.depth)) page = this.root;
      else return false;
    }
  }

  #removeFrom(page: Page, byte: number): boolean {
    const { bits, filled } = page;
    const bit: number = 1 << (byte & 15);
    const mask: number = bits === undefined ? 0 : bits[byte >> 4]!;
    if ((mask & bit) === 0) return false;
    if (page.repeats !== undefined && page.repeats.has(byte)) {
      repeat(page, byte, -1);
      return true;
    }
    const slot: number = 1 << (byte >> 4);
    bits![byte >> 4] = mask ^ bit;
    page.filled = filled & ~slot;
    forget(page);
    if (filled === allSlots) unfill(page);
    if (mask === bit && (page.present &= ~slot) === 0) this.prune(page);
    return true;
  }
}

/** The first free key of a page with `bits`, from `byte` on, or -1. */
export function firstClear(page: Page, byte: number): number {
  const bits: number[] = page.bits!;
  const here: number = (bits[byte >> 4]! ^ allSlots) & (-1 << (byte & 15));
  // All ones if the slot of `byte` has nothing left. A branch on that would be guessed wrong half the time.
  const spent: number = (here - 1) >> 31;
  const slots: number = (page.filled ^ allSlots) & ((spent - 1) << (byte >> 4));
  if (slots === 0) return -1;
  const slot: number = lowestBit(slots);
  return (slot << 4) | lowestBit(here | (~bits[slot]! & spent));
}

/** Marks a free key of a page with `bits`. */
export function setBit(page: Page, byte: number): void {
  const slot: number = byte >> 4;
  const mask: number = (page.bits![slot]! |= 1 << (byte & 15));
  page.present |= 1 << slot;
  page.filled |= ((mask + 1) >> 16) << slot;
  forget(page);
  if (page.filled === allSlots) fill(page);
}

function isSet({ bits }: Page, byte: number): boolean {
  return bits !== undefined && (bits[byte >> 4]! & (1 << (byte & 15))) !== 0;
}

function lastByte(key: Key): number {
  return key[key.length - 1]! & 255;
}
