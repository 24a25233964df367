import { setMaxListeners } from "node:events";
import { messageOf } from "@berth/core/errors";
import { delayAfter, pause, Queue } from "@berth/kube/queue";
import type { Logger } from "pino";
import { Gauge, Histogram, type Registry } from "prom-client";
import type { Running, Term } from "./feature.ts";

export interface Started {
  readonly running: Running;
  readonly log: Logger;
}

/** Runs the features' work for each term as the leader. */
export class Leadership {
  readonly #queues: Map<Queue, string> = new Map();
  readonly #leader: Gauge;
  readonly #handled: Histogram;

  constructor(metrics: Registry) {
    const queues: Map<Queue, string> = this.#queues;
    const registers: Registry[] = [metrics];
    this.#leader = new Gauge({ name: "berth_leader", help: "1 while this replica leads.", registers });
    this.#handled = new Histogram({
      name: "berth_reconcile_duration_seconds",
      help: "How long it took to handle a key, by queue and result.",
      labelNames: ["queue", "result"],
      buckets: [0.001, 0.01, 0.1, 1, 10],
      registers,
    });
    metrics.registerMetric(
      new Gauge({
        name: "berth_queue_depth",
        help: "Keys that wait to be handled.",
        labelNames: ["queue"],
        registers: [],
        collect() {
          this.reset();
          for (const [{ depth }, queue] of queues) this.inc({ queue }, depth);
        },
      }),
    );
  }

  /** Resolves once `signal` has aborted and the work under way has ended. */
  async lead(features: readonly Started[], signal: AbortSignal): Promise<void> {
    this.#leader.set(1);
    await Promise.all(features.map((feature) => this.#keepLeading(feature, signal)));
    this.#leader.set(0);
  }

  async #keepLeading({ running, log }: Started, leading: AbortSignal): Promise<void> {
    for (let failures = 1; !leading.aborted; failures++) {
      const attempt: AbortController = new AbortController();
      const signal: AbortSignal = AbortSignal.any([leading, attempt.signal]);
      const ended: Promise<unknown> = new Promise((resolve) => signal.addEventListener("abort", resolve));
      const queues: Queue[] = [];
      setMaxListeners(0, signal);
      const term: Term = {
        signal,
        queue: (name, handle, options) => {
          const onHandled = (result: string, seconds: number): void =>
            this.#handled.observe({ queue: name, result }, seconds);
          const queue: Queue = new Queue(handle, { ...options, name, signal, log, onHandled });
          queues.push(queue);
          this.#queues.set(queue, name);
          return queue;
        },
      };
      try {
        await Promise.race([running.lead?.(term), ended]);
        await ended;
      } catch (error) {
        if (!leading.aborted) log.error({ error: messageOf(error) }, "cannot start leading; will retry");
        attempt.abort();
      }
      await Promise.all(queues.map((queue) => queue.idle()));
      for (const queue of queues) this.#queues.delete(queue);
      await pause(delayAfter(failures, { firstMs: 200, longestMs: 15_000 }), leading);
    }
  }
}
