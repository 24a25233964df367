import { BerthError } from "@berth/core/errors";
import {
  findingsOf,
  type Objection,
  objectionsTo,
  planService,
  type ServicePorts,
} from "@berth/core/nodeports";
import { keyOf, services } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import { Executor, rangeNamedBy } from "@berth/kube/repair";
import type { Context, Term } from "../feature.ts";
import type { Observer } from "./observer.ts";

const starvedRetryMs = 2000;
/**
 * A write that changes node ports and then loses its version check leaves the new port stuck in the API server's
 * allocator for minutes. Load-balancer controllers write to a Service just after anything about it changes, so
 * a LoadBalancer is moved only once it has been quiet for this long, or has been waited for long enough.
 */
const quietMs = 200;
const longestWaitMs = 2000;

export interface MoverListener {
  moved(): void;
  /** A Service's turn is over, with this error if it failed. */
  handled(key: string, error: unknown): void;
}

/** Plans and carries out the moves of one Service at a time, so that no two plans pick one free port. */
export class Mover {
  readonly #context: Context;
  readonly #observer: Observer;
  readonly #listener: MoverListener;
  readonly #executor: Executor;
  readonly #queue: Queue;
  /** When each Service that is to move was first and last found so. */
  readonly #due = new Map<string, { readonly first: number; readonly last: number }>();
  /** The version of each Service whose last turn failed. A failed move touches holds, and must not wake itself. */
  readonly #failed = new Map<string, string | undefined>();

  constructor(context: Context, term: Term, observer: Observer, listener: MoverListener) {
    this.#context = context;
    this.#observer = observer;
    this.#listener = listener;
    this.#executor = new Executor(context.connection, observer.holds, context.events);
    this.#queue = term.queue(
      "node-port-moves",
      async (key) => {
        const afterMs: number = this.#restLeft(key);
        if (afterMs > 0) return { afterMs };
        const version: string | undefined = observer.state.service(key)?.resourceVersion;
        let failure: unknown;
        try {
          await observer.current(term.signal);
          const outcome: Outcome = await this.#mend(key);
          this.#failed.delete(key);
          return outcome;
        } catch (error) {
          this.#failed.set(key, version);
          this.#learnFrom((failure = error));
          throw error;
        } finally {
          this.#due.delete(key);
          listener.handled(key, failure);
        }
      },
      { backoff: { firstMs: 50, longestMs: 5000 } },
    );
  }

  /** Queues a Service if there is anything against it. */
  consider(key: string): void {
    const service: ServicePorts | undefined = this.#observer.state.service(key);
    if (!service || this.#failed.get(key) === service.resourceVersion) return;
    const objections: Objection[] = objectionsTo(this.#observer.state, service);
    const now: number = performance.now();
    if (objections.some(({ obstacle }) => !obstacle))
      this.#due.set(key, { first: this.#due.get(key)?.first ?? now, last: now });
    if (objections.length > 0 || service.untidy || service.moved?.resume !== undefined) this.#queue.add(key);
  }

  /** Whether a Service is about to be given its ports, which are then not worth holding. */
  isDue(key: string): boolean {
    return this.#due.has(key);
  }

  #restLeft(key: string): number {
    const due = this.#due.get(key);
    if (!due || this.#observer.state.service(key)?.type !== "LoadBalancer") return 0;
    return Math.min(due.last + quietMs, due.first + longestWaitMs) - performance.now();
  }

  async #mend(key: string): Promise<Outcome> {
    const { state, range } = this.#observer;
    await range.get();
    const { steps, starved } = planService(state, key);
    const afterMs: number = Math.max(
      ...steps.map((step) => (step.kind === "move" ? this.#restLeft(keyOf(step.service)) : 0)),
    );
    if (afterMs > 0) return { afterMs };
    await this.#executor.carryOut(steps, ({ kind }) => kind === "move" && this.#listener.moved());

    const service: ServicePorts | undefined = state.service(key);
    const blocked: Objection[] = service
      ? objectionsTo(state, service).filter(({ obstacle }) => obstacle)
      : [];
    for (const { message, wayOut } of findingsOf(blocked)) {
      this.#context.events.warning(services, service!, "NodePortBlocked", `${message} ${wayOut}`);
    }
    return starved ? { afterMs: starvedRetryMs } : undefined;
  }

  #learnFrom(error: unknown): void {
    if (rangeNamedBy(error)) this.#observer.range.doubt();
    if (error instanceof BerthError && typeof error.details.value === "number")
      this.#observer.refused.set(error.details.value, true);
  }
}
