import type { ClaimRecord } from "./records.ts";
import type { Settler } from "./settler.ts";
import type { State } from "./state.ts";

interface Watch {
  readonly revision: number;
  /** Sweeps left before the next try. */
  wait: number;
  failures: number;
}

const longestWait = 60;

/** Finishes the claims that a crashed process, or a failed back end, left pending or removing. */
export class Sweeper {
  readonly #state: State;
  readonly #settler: Settler;
  readonly #watched = new Map<string, Watch>();

  constructor(state: State, settler: Settler) {
    this.#state = state;
    this.#settler = settler;
  }

  /** A claim is left to its caller until the sweep after the one that first sees it. Returns the tries begun. */
  sweep(): Promise<unknown>[] {
    const { unsettled } = this.#state;
    for (const key of this.#watched.keys()) if (!unsettled.has(key)) this.#watched.delete(key);

    const tries: Promise<unknown>[] = [];
    for (const key of unsettled) {
      const claim = this.#state.get<ClaimRecord>(key)!;
      const watch: Watch | undefined = this.#watched.get(key);
      if (watch?.revision !== claim.revision) {
        this.#watched.set(key, { revision: claim.revision, wait: 0, failures: 0 });
      } else if (watch.wait-- <= 0 && this.#settler.covers(claim)) {
        watch.wait = Number.POSITIVE_INFINITY;
        tries.push(
          this.#settler
            .settle(claim)
            .finally(() => (watch.wait = Math.min(2 ** watch.failures++, longestWait))),
        );
      }
    }
    return tries;
  }
}
