import { type Block, compareKeys, type Key } from "../values/block.ts";
import { findHole, holesIn } from "./holes.ts";
import { lowestBit } from "./page.ts";
import type { Tree } from "./tree.ts";

/** The blocks that have a hole of one prefix length, a bit for each. */
interface Having {
  count: number;
  readonly blocks: Int32Array;
}

/**
 * Which of a pool's blocks have holes of which length. Exclusions can cut a pool into thousands of blocks,
 * so only those where the tree has changed are looked at again.
 */
export class HoleIndex {
  readonly #tree: Tree;
  /** In order, and apart. */
  readonly #blocks: readonly Block[];
  /** What {@link holesIn} last said of each block. */
  readonly #holes: (readonly number[])[] = [];
  readonly #having: (Having | undefined)[] = [];
  #version: number | undefined;

  constructor(tree: Tree, blocks: readonly Block[]) {
    this.#tree = tree;
    this.#blocks = blocks;
  }

  /** The prefix length of the smallest hole that has room for a /`length`, or 0. */
  tightest(length: number): number {
    this.#update();
    let hole: number = length;
    while (hole > 0 && !this.#having[hole]?.count) hole--;
    return hole;
  }

  /** The start of the first hole that does not end before `from`, of a length that `tightest` has just given. */
  find(hole: number, from: Key): Key | undefined {
    const { blocks } = this.#having[hole]!;
    const first: number = this.#firstReaching(from, this.#tree.width);
    for (let word = first >> 5, wanted = -1 << first; word < blocks.length; word++, wanted = -1) {
      for (let rest = blocks[word]! & wanted; rest !== 0; rest &= rest - 1) {
        const start = findHole(this.#tree, this.#blocks[32 * word + lowestBit(rest)]!, hole, from);
        if (start) return start;
      }
    }
    return undefined;
  }

  #update(): void {
    const [tree, blocks] = [this.#tree, this.#blocks];
    const behind: number = tree.version - (this.#version ?? -Infinity);
    const changed = behind < blocks.length ? tree.changedSince(this.#version!) : undefined;
    this.#version = tree.version;
    if (!changed) return blocks.forEach((_, at) => this.#look(at));
    for (const { base, depth } of changed) {
      const length: number = 4 * depth;
      for (let at = this.#firstReaching(base, length); at < blocks.length; at++) {
        if (this.#compare(at, base, length) > 0) break;
        this.#look(at);
      }
    }
  }

  #look(at: number): void {
    const before: readonly number[] | undefined = this.#holes[at];
    const holes: readonly number[] = (this.#holes[at] = holesIn(this.#tree, this.#blocks[at]!));
    holes.forEach((now, word) => {
      for (let rest = now ^ (before?.[word] ?? 0); rest !== 0; rest &= rest - 1) {
        const having: Having = (this.#having[32 * word + lowestBit(rest) + 1] ??= {
          count: 0,
          blocks: new Int32Array((this.#blocks.length + 31) >> 5),
        });
        having.count += now & rest & -rest ? 1 : -1;
        having.blocks[at >> 5]! ^= 1 << at;
      }
    });
  }

  /** Zero if a block and a prefix overlap. */
  #compare(at: number, key: Key, length: number): number {
    const block: Block = this.#blocks[at]!;
    return compareKeys(block.key, key, Math.min(block.length, length));
  }

  /** The first block that does not end before a prefix. */
  #firstReaching(key: Key, length: number): number {
    let [low, high] = [0, this.#blocks.length];
    while (low < high) {
      const middle: number = (low + high) >> 1;
      if (this.#compare(middle, key, length) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
