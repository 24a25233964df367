import { foldChanges } from "./changes.ts";
import type { Change, Delta, Store } from "./store.ts";

const batchesKept = 64;

/** A Store that forgets everything with its process. Several ledgers may share one. */
export class MemoryStore implements Store {
  readonly #contents = new Map<string, string>();
  readonly #recent: (readonly Change[])[] = [];
  #sequence = 0;

  read(since: number): Promise<Delta> {
    const start: number = this.#recent.length - (this.#sequence - since);
    const whole: boolean = start < 0;
    const changes: Change[] = whole ? [...this.#contents] : this.#recent.slice(start).flat();
    return Promise.resolve({ sequence: this.#sequence, whole, changes });
  }

  commit(base: number, changes: readonly Change[]): Promise<boolean> {
    if (base !== this.#sequence) return Promise.resolve(false);
    foldChanges(changes, this.#contents);
    if (this.#recent.push(changes) > batchesKept) this.#recent.shift();
    this.#sequence++;
    return Promise.resolve(true);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
