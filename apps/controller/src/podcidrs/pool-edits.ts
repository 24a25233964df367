// A Node's CIDRs are written once, so they must not come from half of a set of pools that is being applied.
import { isDeepStrictEqual } from "node:util";
import type { Named } from "@berth/core/ledger";
import type { Pool, PoolSpec } from "@berth/core/resources";
import { pools } from "@berth/kube/objects";
import { pause } from "@berth/kube/queue";
import type { Index } from "@berth/kube/watch";
import type { Context } from "../feature.ts";

/** Longer than kubectl or Helm takes between two objects. */
const settleMs = 500;

/** Follows the Pool resources that serve Nodes, whether or not they are in force. */
export class PoolEdits {
  readonly #context: Context;
  readonly #signal: AbortSignal;
  readonly #forNodes: Index<Pool>;
  #settledAt = 0;

  /** `onWithdrawn` is called when a pool that was not in force is edited or deleted. */
  constructor(context: Context, signal: AbortSignal, onWithdrawn: () => void) {
    const watch = context.watches.of(pools);
    this.#context = context;
    this.#signal = signal;
    this.#forNodes = watch.index(({ spec }) => (spec.nodes ? ["nodes"] : []), signal);
    watch.onChange((_, now, before) => {
      if (isDeepStrictEqual(now?.spec, before?.spec)) return;
      if (now?.spec.nodes && !this.#isInForce(now)) this.#settledAt = performance.now() + settleMs;
      if (before?.spec.nodes && !this.#isInForce(before)) onWithdrawn();
    }, signal);
  }

  /** Resolves once no such pool has been made or edited for a moment. */
  async settled(): Promise<void> {
    await this.#context.watches.of(pools).whenSynced(this.#signal);
    while (!this.#signal.aborted && performance.now() < this.#settledAt) {
      await pause(this.#settledAt - performance.now(), this.#signal);
    }
  }

  /** Those that await admission, or were refused it. */
  notInForce(): Named<PoolSpec>[] {
    return this.#forNodes("nodes")
      .filter((pool) => !this.#isInForce(pool))
      .map(({ metadata: { name }, spec }) => ({ name, spec }));
  }

  #isInForce({ metadata, spec }: Pool): boolean {
    return isDeepStrictEqual(spec, this.#context.ledger.view.pool(metadata.name));
  }
}
