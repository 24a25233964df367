import { messageOf } from "@berth/core/errors";
import {
  belongsInHold,
  blockOf,
  type HandOver,
  holdNameOf,
  inRange,
  isHandOverDone,
  type PortRange,
  portsIn,
  readHold,
} from "@berth/core/nodeports";
import { type Draft, isAllocated, keep, openHandOver, type Refusals } from "@berth/kube/holds";
import type { Service } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import { rangeNamedBy } from "@berth/kube/repair";
import type { Context, Term } from "../feature.ts";
import type { Observer } from "./observer.ts";

/** Whoever makes or releases a claim writes its hold. This long after, there is nothing left to race with. */
const claimGraceMs = 250;
const stranded =
  " If no Service has it, a write that lost a race left it so, and the API server frees it within ten minutes.";

export interface HolderListener {
  /** Whether a port is about to go to its Service. */
  isSpokenFor(port: number): boolean;
  handled(block: PortRange): void;
}

/** Makes each hold have exactly the kept ports of its block that no Service has. */
export class Holder {
  readonly #context: Context;
  readonly #observer: Observer;
  readonly #listener: HolderListener;
  readonly #queue: Queue;
  /** Blocks whose rules changed since their hold was last stamped, each with a mark of the latest change. */
  readonly #unstamped = new Map<number, object>();
  readonly #problems = new Map<number, string>();

  constructor(context: Context, term: Term, observer: Observer, listener: HolderListener) {
    this.#context = context;
    this.#observer = observer;
    this.#listener = listener;
    const handle = async (key: string): Promise<Outcome> => {
      const block: PortRange = blockOf(Number(key));
      try {
        const outcome: Outcome = await this.#sync(block, term.signal);
        this.#problems.delete(block.first);
        return outcome;
      } catch (error) {
        this.#problems.set(block.first, messageOf(error));
        throw error;
      } finally {
        listener.handled(block);
      }
    };
    this.#queue = term.queue("holds", handle, { concurrency: 4, backoff: { firstMs: 50, longestMs: 5000 } });
  }

  /** Queues the hold of a port. */
  consider(port: number, cause?: "rule" | "claim"): void {
    const { first } = blockOf(port);
    if (cause === "rule") this.#unstamped.set(first, {});
    if (cause === "claim") this.#queue.addAfter(String(first), claimGraceMs);
    else this.#queue.add(String(first));
  }

  /** Until it is stamped, a writer with an older view of the ledger could still drop the port. */
  isStamped(port: number): boolean {
    return !this.#unstamped.has(blockOf(port).first);
  }

  /** Why a port's hold could not be written, the last time. */
  problemWith(port: number): string | undefined {
    return this.#problems.get(blockOf(port).first);
  }

  async #sync(block: PortRange, signal: AbortSignal): Promise<Outcome> {
    const { state, services, holds, range } = this.#observer;
    const ports: number[] = portsIn(block);
    await this.#observer.current(signal);
    if (ports.some((port) => state.keepersOn(port).length > 0)) await range.get();

    // A record is judged only with every earlier change to a Service in view: its owner may have been deleted.
    const object: Service | undefined = services.get({
      namespace: this.#context.namespace,
      name: holdNameOf(block.first),
    });
    const records: ReadonlyMap<number, HandOver> = object ? readHold(object).handOvers : new Map();
    if (records.size > 0) await services.reached(object!.metadata.resourceVersion!, signal);

    const mark: object | undefined = this.#unstamped.get(block.first);
    let deadline = Infinity;
    const refusals: Refusals = await holds.edit(ports, (draft, port) => {
      if (port === block.first) dropStrays(draft, block);
      draft.stamp ||= mark !== undefined;
      this.#revise(draft, port, records.get(port));
      deadline = Math.min(deadline, openHandOver(draft, port)?.until ?? Infinity);
    });
    if (this.#unstamped.get(block.first) === mark) this.#unstamped.delete(block.first);
    for (const [port, error] of refusals) {
      if (rangeNamedBy(error)) range.doubt();
      if (belongsInHold(state, port))
        throw new Error(
          `The API server refuses node port ${port}: ${error.causes[0]?.message}.${isAllocated(error) ? stranded : ""}`,
        );
    }
    return deadline === Infinity ? undefined : { afterMs: deadline - Date.now() + 1 };
  }

  #revise(draft: Draft, port: number, judged: HandOver | undefined): void {
    const { state, rules } = this.#observer;
    if (judged && judged.until === draft.handOvers.get(port)?.until && isHandOverDone(state, judged))
      draft.handOvers.delete(port);
    if (openHandOver(draft, port)) return;
    if (belongsInHold(state, port)) {
      if (!this.#listener.isSpokenFor(port)) keep(draft, port);
    } else if (state.keepersOn(port).length === 0 && !rules.isProposed(port)) draft.ports.delete(port);
  }
}

/** Takes out what an edit by hand has put in. */
function dropStrays({ ports, handOvers }: Draft, block: PortRange): void {
  for (const port of [...ports, ...handOvers.keys()]) {
    if (inRange(block, port)) continue;
    ports.delete(port);
    handOvers.delete(port);
  }
}
