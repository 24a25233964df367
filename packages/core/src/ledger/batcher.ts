import { BerthError } from "../errors/index.ts";

/** An item, and how to answer whoever waits for it. */
export interface Ticket<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result | PromiseLike<Result>) => void;
  readonly reject: (error: unknown) => void;
}

const batchLimit = 4096;
const gatheringTurns = 4;
const queueLimit = 1_000_000;

/** Runs one batch at a time, or `atOnce`. What arrives meanwhile forms the next, so batches grow with load and nothing waits on a timer. */
export class Batcher<Item, Result> {
  readonly #run: (tickets: Ticket<Item, Result>[]) => Promise<void>;
  readonly #queue: Ticket<Item, Result>[] = [];
  readonly #atOnce: number;
  readonly #running = new Set<Promise<void>>();
  #gathering = false;

  /** `run` answers every ticket. If it throws, those not yet answered get the error. */
  constructor(run: (tickets: Ticket<Item, Result>[]) => Promise<void>, atOnce = 1) {
    this.#run = run;
    this.#atOnce = atOnce;
  }

  push(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#queue.length >= queueLimit) {
        throw new BerthError("unavailable", "Too many requests are waiting. Try again.", {
          retryAfterSeconds: 1,
        });
      }
      this.#queue.push({ item, resolve, reject });
      this.#startBatch();
    });
  }

  /** Resolves when nothing is running or waiting. */
  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  #startBatch(): void {
    if (this.#gathering || this.#queue.length === 0 || this.#running.size === this.#atOnce) return;
    const batch: Promise<void> = this.#runBatch().then(() => {
      this.#running.delete(batch);
      this.#startBatch();
    });
    this.#running.add(batch);
  }

  async #runBatch(): Promise<void> {
    this.#gathering = true;
    // Lets the event loop deliver other requests, for as long as each turn of it brings more.
    for (let turn = 0, seen = 0; turn < gatheringTurns && this.#queue.length > seen; turn++) {
      seen = this.#queue.length;
      await new Promise((resolve) => setImmediate(resolve));
    }
    this.#gathering = false;
    const tickets: Ticket<Item, Result>[] = this.#queue.splice(0, batchLimit);
    await this.#run(tickets).catch((error: unknown) => {
      for (const { reject } of tickets) reject(error);
    });
  }
}
