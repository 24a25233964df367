/** A key's new value, or `null` for its removal. Neither holds a tab or a line break. */
export type Change = readonly [key: string, value: string | null];

/** What a reader has missed. */
export interface Delta {
  readonly sequence: number;
  /** True: `changes` are all the contents, and any other key is gone. */
  readonly whole: boolean;
  /** In order. A key may appear more than once. */
  readonly changes: readonly Change[];
}

/**
 * Keeps a ledger: a map of strings with a sequence number, changed by compare-and-swap. It decides nothing.
 * One ledger uses a Store, one call at a time; any number of Stores may share what lies behind it.
 * Calls throw a BerthError: `unavailable` when a retry may help, `damaged` when data is wrong or missing.
 */
export interface Store {
  /** All that was committed after `since` and before this call. An empty ledger is at sequence 0. */
  read(since: number): Promise<Delta>;

  /**
   * Durably applies all of `changes`, however many, as sequence `base + 1`, and returns true.
   * Returns false, with nothing written, if the sequence is no longer `base`: the store may also have advanced it
   * for its own upkeep. After a throw the outcome is unknown, and is settled before the next call returns.
   */
  commit(base: number, changes: readonly Change[]): Promise<boolean>;

  close(): Promise<void>;
}
