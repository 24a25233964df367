import type { ClaimRecord, LedgerRecord } from "./records.ts";
import type { State } from "./state.ts";

/** Records by key; undefined is a removal. */
export type Edits = Map<string, LedgerRecord | undefined>;

/**
 * One batch being decided. Its edits go straight into the State, so each command sees those before it, and are
 * withdrawn before anything else runs, so readers see committed records only.
 */
export class Draft {
  readonly state: State;
  readonly now: number;
  /** Whether a claim has an outside effect. */
  readonly hasEffect: (claim: ClaimRecord) => boolean;
  readonly #keys: string[] = [];
  readonly #earlier: (LedgerRecord | undefined)[] = [];

  constructor(state: State, now: number, hasEffect: (claim: ClaimRecord) => boolean) {
    this.state = state;
    this.now = now;
    this.hasEffect = hasEffect;
  }

  /** The sequence that this batch will have. */
  get sequence(): number {
    return this.state.sequence + 1;
  }

  put(key: string, record: LedgerRecord | undefined): void {
    this.#earlier.push(this.state.put(key, record));
    this.#keys.push(key);
  }

  /** Runs `work`, and takes its edits back if it throws or `keep` is false. */
  attempt<T>(work: () => T, keep = true): T {
    const mark: number = this.#keys.length;
    try {
      const result: T = work();
      if (!keep) this.#undoTo(mark);
      return result;
    } catch (error) {
      this.#undoTo(mark);
      throw error;
    }
  }

  /** Takes all edits back out of the State, and returns their net result. */
  withdraw(): Edits {
    const edits: Edits = new Map();
    for (const key of this.#keys) edits.set(key, this.state.get(key));
    this.#undoTo(0);
    for (const [key, record] of edits) if (this.state.get(key) === record) edits.delete(key);
    return edits;
  }

  #undoTo(mark: number): void {
    while (this.#keys.length > mark) this.state.put(this.#keys.pop()!, this.#earlier.pop());
  }
}
