import { messageOf } from "@berth/core/errors";
import { defaultNodePortRange, type PortRange } from "@berth/core/nodeports";
import { learnNodePortRange } from "@berth/kube/repair";
import type { Context } from "../feature.ts";

export interface RangeFlags {
  readonly nodePortRange?: PortRange;
}

/** The cluster's node port range. It is asked for when first needed, and again once something suggests a change. */
export class ClusterRange {
  readonly #context: Context<RangeFlags>;
  readonly #onLearned: (range: PortRange) => void;
  #learning: Promise<PortRange> | undefined;
  #askedAt = 0;

  constructor(context: Context<RangeFlags>, onLearned: (range: PortRange) => void) {
    this.#context = context;
    this.#onLearned = onLearned;
  }

  get(): Promise<PortRange> {
    return (this.#learning ??= this.#learn().then(
      (range) => {
        this.#onLearned(range);
        return range;
      },
      (error: unknown) => {
        this.#learning = undefined;
        throw error;
      },
    ));
  }

  /** Has the next `get` ask again, unless the answer is younger than `trustMs`. */
  doubt(trustMs = 0): void {
    if (performance.now() - this.#askedAt >= trustMs) this.#learning = undefined;
  }

  async #learn(): Promise<PortRange> {
    const { connection, namespace, flags, dryRun, log } = this.#context;
    this.#askedAt = performance.now();
    if (flags.nodePortRange) return flags.nodePortRange;
    try {
      return await learnNodePortRange(connection, namespace);
    } catch (error) {
      if (!dryRun) throw error;
      log.warn(
        { range: defaultNodePortRange, error: messageOf(error) },
        "assuming the default node port range",
      );
      return defaultNodePortRange;
    }
  }
}
