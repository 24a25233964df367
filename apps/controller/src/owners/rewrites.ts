const mendsAllowed = 3;
/** A write that stands this long was in no fight, and whatever undoes it later is mended afresh. */
const standsMs = 15_000;
const holdOffMs = 300_000;

/** Keeps Berth from a loop of writes with another program that wants something else in the same field. */
export class Rewrites {
  readonly #written = new Map<
    string,
    { readonly what: string; readonly at: number; readonly count: number }
  >();
  readonly #now: () => number;

  constructor(now: () => number = () => performance.now()) {
    this.#now = now;
  }

  /** How long to hold off, when `what` has been written to `key` and undone again and again. Else 0. */
  pauseMs(key: string, what: string): number {
    const last = this.#written.get(key);
    return last?.what === what && last.count > mendsAllowed
      ? Math.max(0, last.at + holdOffMs - this.#now())
      : 0;
  }

  wrote(key: string, what: string): void {
    const last = this.#written.get(key);
    const at: number = this.#now();
    const isAgain: boolean = last?.what === what && at < last.at + standsMs;
    this.#written.set(key, { what, at, count: isAgain ? last!.count + 1 : 1 });
  }

  forget(key: string): void {
    this.#written.delete(key);
  }
}
