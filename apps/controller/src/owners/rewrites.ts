const mendsAllowed = 3;
const windowMs = 300_000;

/** Keeps Berth from a loop of writes with another program that wants something else in the same field. */
export class Rewrites {
  readonly #written = new Map<string, { readonly what: string; readonly since: number; count: number }>();
  readonly #now: () => number;

  constructor(now: () => number = () => performance.now()) {
    this.#now = now;
  }

  /** How long to hold off, when `what` has been written to `key` and undone again and again. Else 0. */
  pauseMs(key: string, what: string): number {
    const last = this.#written.get(key);
    return last?.what === what && last.count > mendsAllowed
      ? Math.max(0, last.since + windowMs - this.#now())
      : 0;
  }

  wrote(key: string, what: string): void {
    const last = this.#written.get(key);
    if (last?.what === what && this.#now() < last.since + windowMs) last.count++;
    else this.#written.set(key, { what, since: this.#now(), count: 1 });
  }

  forget(key: string): void {
    this.#written.delete(key);
  }
}
