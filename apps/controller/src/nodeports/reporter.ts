import { type Keeper, verdictOn } from "@berth/core/nodeports";
import type { Kind } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import { type Readiness, writeStatus } from "@berth/kube/status";
import type { Gauge } from "prom-client";
import type { Context, Term } from "../feature.ts";
import { notInForce, problemOf } from "../pools/index.ts";
import type { Observer } from "./observer.ts";
import { type Rule, ruleKinds, splitSource } from "./rules.ts";

/** Work that is done within this time is never reported as pending, which saves a write and a flicker. */
const pendingGraceMs = 1000;
/** Judging a pool or reservation visits all its ports, so a burst of changes is judged once. */
const burstMs = 25;

/** What the writers know that the state does not. */
export interface Progress {
  isStamped(port: number): boolean;
  /** Why the last attempt to hold or move one of the keeper's ports failed. */
  problemOf(keeper: Keeper): string | undefined;
}

/** Writes the Ready condition of Pins, NodePort Reservations and exclusive Pools. */
export class Reporter {
  readonly #context: Context;
  readonly #observer: Observer;
  readonly #progress: Progress;
  readonly #notReady: Gauge;
  readonly #queue: Queue;
  readonly #pendingSince = new Map<string, number>();
  readonly #counted = new Map<string, { kind: string; reason: string }>();

  constructor(context: Context, term: Term, observer: Observer, progress: Progress, notReady: Gauge) {
    this.#context = context;
    this.#observer = observer;
    this.#progress = progress;
    this.#notReady = notReady;
    const handle = (source: string): Promise<Outcome> =>
      observer.current(term.signal).then(() => this.#report(source));
    this.#queue = term.queue("node-port-status", handle, { concurrency: 4 });
    context.addressVerdicts.onChange((name) => this.consider(`Pin/${name}`), term.signal);
    term.signal.addEventListener("abort", () => notReady.reset());
  }

  consider(source: string): void {
    if (source.startsWith("Pin/")) this.#queue.add(source);
    else this.#queue.addAfter(source, burstMs);
  }

  async #report(source: string): Promise<Outcome> {
    const { connection, events } = this.#context;
    const [kindName] = splitSource(source);
    const kind = ruleKinds[kindName].kind as Kind<Rule>;
    if (this.#observer.state.keepersFrom(source)[0]?.ports.length) {
      await this.#observer.range.get().catch(() => {});
    }
    const resource: Rule | undefined = this.#observer.rules.resource(source);
    const readiness: Readiness | undefined = resource && this.#judge(source, resource);
    if (readiness?.reason !== "Pending") this.#pendingSince.delete(source);
    else {
      if (!this.#pendingSince.has(source)) this.#pendingSince.set(source, performance.now());
      const afterMs: number = this.#pendingSince.get(source)! + pendingGraceMs - performance.now();
      if (afterMs > 0) return { afterMs };
    }
    this.#count(
      source,
      readiness?.ready === false ? { kind: kindName, reason: readiness.reason } : undefined,
    );
    if (!resource || !readiness) return;
    const wrote: boolean = await writeStatus(connection, kind, resource, readiness);
    if (wrote && !readiness.ready && readiness.reason !== "Pending") {
      events.warning(kind, resource.metadata, readiness.reason, readiness.message);
    }
  }

  /** Undefined if the status is another feature's, or cannot be told yet. */
  #judge(source: string, resource: Rule): Readiness | undefined {
    const { state, rules } = this.#observer;
    const [kind] = splitSource(source);
    if ("type" in resource.spec && resource.spec.type !== "NodePort") return undefined;
    if (!rules.isInForce(source)) {
      const problem = kind === "Pool" ? undefined : problemOf(kind, resource);
      return (
        problem &&
        notInForce(resource, problem, this.#context.ledger.view.configuration[ruleKinds[kind].list])
      );
    }
    const [keeper] = state.keepersFrom(source);
    if (!keeper || keeper.kind === "Claim") return undefined;

    let own: Readiness = verdictOn(state, keeper);
    const isUnsure: boolean = keeper.ports.length > 0 && !state.range;
    if (own.ready && (isUnsure || !keeper.ports.every((port) => this.#progress.isStamped(port)))) {
      own = { ready: false, reason: "Pending", message: "Its node ports are being held." };
    }
    const problem: string | undefined =
      own.reason === "Pending" ? this.#progress.problemOf(keeper) : undefined;
    if (problem) own = { ...own, message: `${own.message} The last attempt failed: ${problem}` };
    if (keeper.kind !== "Pin" || !keeper.spec.loadBalancer || !own.ready) return own;

    const theirs: Readiness | undefined = this.#context.addressVerdicts.of(
      resource as Extract<Rule, { kind: "Pin" }>,
    );
    return theirs?.ready && (keeper.ports.length > 0 || keeper.spec.externalTrafficPolicy) ? own : theirs;
  }

  #count(source: string, labels: { kind: string; reason: string } | undefined): void {
    const before = this.#counted.get(source);
    if (before) this.#notReady.dec(before);
    if (!labels) return void this.#counted.delete(source);
    this.#counted.set(source, labels);
    this.#notReady.inc(labels);
  }
}
