import type { Value } from "../values/index.ts";
import type { Space } from "./space.ts";

/** Released values that may not go out again yet. They stay marked in the space until their time is up. */
export class Cooling {
  readonly #space: Space;
  readonly #delayMs: number;
  readonly #now: () => number;
  readonly #until = new Map<Value, number>();
  /** In order of release, from `#head` on. Reading a Map from its start would step over every deleted entry. */
  #queue: Value[] = [];
  #head = 0;

  constructor(space: Space, seconds: number, now: () => number) {
    this.#space = space;
    this.#delayMs = seconds * 1000;
    this.#now = now;
  }

  add(value: Value): void {
    this.#until.set(value, this.#now() + this.#delayMs);
    this.#queue.push(value);
  }

  has(value: Value): boolean {
    return this.#until.has(value);
  }

  /** How long until the value is free, by default the one that has waited longest. Undefined if it is not waiting. */
  secondsLeft(value: Value | undefined = this.#queue[this.#head]): number | undefined {
    const until: number | undefined = value === undefined ? undefined : this.#until.get(value);
    return until === undefined ? undefined : Math.max(1, Math.ceil((until - this.#now()) / 1000));
  }

  /** Frees the values whose time is up. */
  expire(): void {
    const now: number = this.#now();
    for (; this.#head < this.#queue.length; this.#head++) {
      const value: Value = this.#queue[this.#head]!;
      if (this.#until.get(value)! > now) break;
      this.#until.delete(value);
      this.#space.unmark(value);
    }
    if (2 * this.#head > this.#queue.length) {
      this.#queue = this.#queue.slice(this.#head);
      this.#head = 0;
    }
  }
}
