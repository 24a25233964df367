import { messageOf } from "@berth/core/errors";
import { type Log, silentLog } from "../connection/index.ts";
import { type Backoff, delayAfter } from "./backoff.ts";

/** Nothing: done. `afterMs`: come back later. A throw retries. */
export type Outcome = void | { readonly afterMs: number };

export type Handler = (key: string) => Promise<Outcome>;

export interface QueueOptions {
  readonly name: string;
  /** Ends the queue. Keys being handled run to their end. */
  readonly signal: AbortSignal;
  /** Default: 1. One key is never handled twice at once. */
  readonly concurrency?: number;
  readonly backoff?: Backoff;
  readonly log?: Log;
  readonly onHandled?: (result: "done" | "later" | "failed", seconds: number) => void;
}

/** Keys that need work, oldest first. A key added many times before its turn is handled once. */
export class Queue {
  readonly #handle: Handler;
  readonly #options: QueueOptions;
  readonly #waiting: Set<string> = new Set();
  /** Kept between keys: a fresh iterator would step over every entry deleted so far. */
  #cursor: Iterator<string, undefined> = this.#waiting.values();
  /** True for a key that was added again meanwhile. */
  readonly #running: Map<string, boolean> = new Map();
  readonly #timers: Map<string, { readonly at: number; readonly timer: NodeJS.Timeout }> = new Map();
  readonly #failures: Map<string, number> = new Map();
  #idlers: (() => void)[] = [];
  #scheduled = false;

  constructor(handle: Handler, options: QueueOptions) {
    this.#handle = handle;
    this.#options = options;
    options.signal.addEventListener("abort", () => {
      for (const { timer } of this.#timers.values()) clearTimeout(timer);
      this.#waiting.clear();
      this.#schedule();
    });
  }

  get depth(): number {
    return this.#waiting.size;
  }

  add(key: string): void {
    if (this.#options.signal.aborted) return;
    if (this.#running.has(key)) this.#running.set(key, true);
    else this.#waiting.add(key);
    this.#schedule();
  }

  /** Of two times for one key, the earlier stands. */
  addAfter(key: string, ms: number): void {
    // Node fires a longer timer at once.
    const delay: number = Math.max(0, Math.min(ms, 2 ** 31 - 1));
    const at: number = performance.now() + delay;
    const set = this.#timers.get(key);
    if (this.#options.signal.aborted || (set && set.at <= at)) return;
    clearTimeout(set?.timer);
    const timer: NodeJS.Timeout = setTimeout(() => {
      this.#timers.delete(key);
      this.add(key);
    }, delay);
    this.#timers.set(key, { at, timer });
  }

  /** Resolves when no key is waiting or being handled. Keys due later do not count. */
  idle(): Promise<void> {
    this.#schedule();
    return new Promise((resolve) => this.#idlers.push(resolve));
  }

  /** Waits a turn of the event loop, so that a burst of changes is handled once and I/O is never starved. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      while (this.#waiting.size > 0 && this.#running.size < (this.#options.concurrency ?? 1)) {
        const key: string | undefined = this.#cursor.next().value;
        if (key === undefined) this.#cursor = this.#waiting.values();
        else void this.#run(key);
      }
      if (this.#running.size === 0) for (const resolve of this.#idlers.splice(0)) resolve();
    });
  }

  async #run(key: string): Promise<void> {
    const { name, signal, log = silentLog, backoff = { firstMs: 50, longestMs: 15_000 } } = this.#options;
    const start: number = performance.now();
    let result: "done" | "later" | "failed" = "done";
    this.#waiting.delete(key);
    this.#running.set(key, false);
    try {
      const outcome: Outcome = await this.#handle(key);
      this.#failures.delete(key);
      if (outcome) {
        result = "later";
        this.addAfter(key, outcome.afterMs);
      }
    } catch (error) {
      result = "failed";
      const failures: number = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      if (!signal.aborted) log.warn({ queue: name, key, failures, error: messageOf(error) }, "will retry");
      this.addAfter(key, delayAfter(failures, backoff));
    }
    const again: boolean | undefined = this.#running.get(key);
    this.#running.delete(key);
    if (again) this.add(key);
    this.#schedule();
    this.#options.onHandled?.(result, (performance.now() - start) / 1000);
  }
}
