import { BerthError } from "@berth/core/errors";
import type { Change, Delta, Store } from "@berth/core/ledger";
import type { Log } from "../connection/index.ts";

/** Follows a real store, which need not exist yet. Commits are logged, and live only in the caller's memory. */
export class DryRunStore implements Store {
  readonly #real: Store;
  readonly #log: Log;
  #realSequence = 0;
  #pretended = 0;

  constructor(real: Store, log: Log) {
    this.#real = real;
    this.#log = log;
  }

  async read(): Promise<Delta> {
    const delta: Delta = await this.#real.read(this.#realSequence).catch((error: unknown) => {
      if (error instanceof BerthError && error.code === "not-found")
        return { sequence: 0, whole: false, changes: [] };
      throw error;
    });
    this.#realSequence = delta.sequence;
    return { ...delta, sequence: delta.sequence + this.#pretended };
  }

  commit(_base: number, changes: readonly Change[]): Promise<boolean> {
    for (const [key, record] of changes) {
      this.#log.info(
        { dryRun: true, key, record },
        `would ${record === null ? "remove" : "record"} ${key} in the ledger`,
      );
    }
    this.#pretended++;
    return Promise.resolve(true);
  }

  close(): Promise<void> {
    return this.#real.close();
  }
}
