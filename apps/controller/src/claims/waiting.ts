import type { LedgerChange } from "@berth/core/ledger";

/** The resources that were refused, in the order they came, and the pools that each asked. */
export class Waiting {
  readonly #pools = new Map<string, readonly string[]>();

  add(key: string, pools: readonly string[]): void {
    this.#pools.set(key, pools);
  }

  delete(key: string): void {
    this.#pools.delete(key);
  }

  inNamespace(namespace: string): string[] {
    return [...this.#pools.keys()].filter((key) => key.startsWith(`${namespace}/`));
  }

  /** Those that the change may have made room for. */
  helpedBy({ claims, configuration, cooling }: LedgerChange): string[] {
    if (configuration || cooling) return [...this.#pools.keys()];
    const freed = new Set<string>();
    for (const { before, after } of claims) {
      // An aborted claim is a waiter's own failed try, and would wake it for ever.
      if (before && !after && !before.aborted) for (const { pool } of before.allocations) freed.add(pool);
    }
    if (freed.size === 0) return [];
    return [...this.#pools].filter(([, pools]) => pools.some((pool) => freed.has(pool))).map(([key]) => key);
  }
}
