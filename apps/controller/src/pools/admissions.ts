import { messageOf } from "@berth/core/errors";
import type { Pool } from "@berth/core/resources";
import type { Outcome, Queue } from "@berth/kube/queue";
import type { PoolAdmission, Term } from "../feature.ts";
import { type Rejection, versionOf } from "./acceptance.ts";

interface Case {
  readonly pool: Pool;
  verdict: "undecided" | "admitted" | Rejection;
}

const retryMs = 5000;

/** Runs the features' admission hooks beside the main loop, so that a slow one holds back its own pool only. */
export class Admissions {
  readonly #hooks: readonly PoolAdmission[];
  readonly #onVerdict: () => void;
  readonly #cases = new Map<string, Case>();
  readonly #queue: Queue;

  constructor(hooks: readonly PoolAdmission[], term: Term, onVerdict: () => void) {
    this.#hooks = hooks;
    this.#onVerdict = onVerdict;
    this.#queue = term.queue("pool-admission", (name) => this.#decide(name), { concurrency: 64 });
  }

  verdict(pool: Pool): Case["verdict"] {
    const known: Case | undefined = this.#cases.get(pool.metadata.name);
    return known && versionOf(known.pool) === versionOf(pool) ? known.verdict : "undecided";
  }

  /** Starts on those of `pools` that are new here, and forgets all others: a verdict is good for one attempt. */
  consider(pools: readonly Pool[]): void {
    const wanted = new Map<string, Pool>(pools.map((pool) => [pool.metadata.name, pool]));
    for (const name of this.#cases.keys()) if (!wanted.has(name)) this.#cases.delete(name);
    for (const [name, pool] of wanted) {
      const known: Case | undefined = this.#cases.get(name);
      if (known && versionOf(known.pool) === versionOf(pool)) continue;
      this.#cases.set(name, { pool, verdict: "undecided" });
      this.#queue.add(name);
    }
  }

  async #decide(name: string): Promise<Outcome> {
    const open: Case | undefined = this.#cases.get(name);
    if (!open || open.verdict === "admitted") return;
    try {
      let rejection: Rejection | undefined;
      for (const hook of this.#hooks) rejection ??= await hook(open.pool);
      open.verdict = rejection ?? "admitted";
      return rejection && { afterMs: retryMs };
    } catch (error) {
      open.verdict = { reason: "Unchecked", message: `Berth will try again. ${messageOf(error)}` };
      throw error;
    } finally {
      this.#onVerdict();
    }
  }
}
