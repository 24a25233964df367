import { hash } from "node:crypto";

/** Random choices that a seed repeats. */
export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string | number) {
    this.#seed = String(seed);
  }

  /** A whole number from `first` to `last`. */
  between(first: number, last: number): number {
    const random: number = hash("sha1", `${this.#seed} ${this.#throws++}`, "buffer").readUInt32BE();
    return first + (random % (last - first + 1));
  }

  /** Dice of its own for something whose number of throws depends on timing. */
  fork(): Dice {
    return new Dice(`${this.#seed} fork ${this.#throws++}`);
  }

  chance(probability: number): boolean {
    return this.between(0, 9999) < probability * 10_000;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }
}
