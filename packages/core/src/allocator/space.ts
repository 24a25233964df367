import { type Block, type Family, type Key, widths } from "../values/block.ts";
import { parsePort } from "../values/parse.ts";
import { formatValue, isPortType, parseValue, type Value, type ValueType } from "../values/value.ts";
import { KeyTree } from "./key-tree.ts";
import { allSlots, childOf, digitOf, lowestBit, markBit, moveTo, type Page, slotsOf } from "./page.ts";
import { Tree } from "./tree.ts";

/**
 * Which values of one type are taken, whatever pool they are in. Marks are counted, and subnets may overlap:
 * an address is free only when every mark over it is gone.
 */
export class Space {
  readonly type: ValueType;
  readonly #ports: KeyTree = new KeyTree(widths.Port);
  readonly #ipv4: Tree;
  readonly #ipv6: Tree;

  constructor(type: ValueType) {
    const Marks: typeof Tree = type === "Subnet" ? Tree : KeyTree;
    this.type = type;
    this.#ipv4 = new Marks(widths.IPv4);
    this.#ipv6 = new Marks(widths.IPv6);
  }

  mark(value: Value): void {
    const { family, key, length } = parseValue(this.type, value);
    this.tree(family).add(key, length);
  }

  /** Takes away one mark on exactly this value. False if it has none. */
  unmark(value: Value): boolean {
    if (isPortType(this.type)) return this.#ports.removePort(parsePort(value));
    const { family, key, length } = parseValue(this.type, value);
    return this.tree(family).remove(key, length);
  }

  /** Whether no marked value equals, contains or lies inside this one. */
  isFree(value: Value): boolean {
    const { family, key, length } = parseValue(this.type, value);
    return this.tree(family).isFree(key, length);
  }

  /** The marked values that equal, contain or lie inside this one, each once: by address, and the larger first. */
  overlapping(value: Value, limit: number = Infinity): Value[] {
    const found: Value[] = [];
    for (const block of this.#touching(parseValue(this.type, value))) {
      if (found.length >= limit) break;
      found.push(formatValue(this.type, block));
    }
    return found;
  }

  /** Every marked value once, in the order of `overlapping`, IPv4 before IPv6. */
  *[Symbol.iterator](): Generator<Value> {
    for (const family of ["Port", "IPv4", "IPv6"] as const) {
      for (const block of marksBelow(family, this.tree(family).root, allSlots))
        yield formatValue(this.type, block);
    }
  }

  /** The marks of one family, for the searches in this folder. */
  tree(family: Family | "Port"): Tree {
    return family === "Port" ? this.#ports : family === "IPv4" ? this.#ipv4 : this.#ipv6;
  }

  *#touching({ family, key, length }: Block): Generator<Block> {
    const page: Page = this.tree(family).view(key, length);
    const above: Page[] = [];
    for (let parent = page.parent; parent; parent = parent.parent) above.unshift(parent);
    for (const parent of above) {
      if (parent.marks !== 0) yield* marksAt(family, parent, digitOf(key, parent.depth), 4);
    }
    yield* marksBelow(family, page, slotsOf(key, length));
  }
}

/** The marks in a page and its children that touch some adjacent slots. */
function* marksBelow(family: Family | "Port", page: Page, slots: number): Generator<Block> {
  let first = true;
  for (let slot = 0; slot < 16; slot++) {
    const bit: number = 1 << slot;
    if (!(slots & bit)) continue;
    // A mark that starts at an earlier slot was given there.
    if (page.covered & bit) yield* marksAt(family, page, slot, first ? 4 : lowestBit(slot));
    first = false;
    const child: Page | undefined = childOf(page, slot);
    if (child) yield* marksBelow(family, child, allSlots);
  }
}

/** The page's own marks over a slot, from those of order `largest` down. */
function marksAt(family: Family | "Port", page: Page, slot: number, largest: number): Block[] {
  const blocks: Block[] = [];
  for (let order = largest; order >= 0; order--) {
    if (!(page.marks & markBit(slot, order))) continue;
    const key: Key = page.base.slice();
    moveTo(key, page, (slot >> order) << order);
    blocks.push({ family, key, length: 4 * page.depth + 4 - order });
  }
  return blocks;
}
