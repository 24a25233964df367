import { messageOf } from "@berth/core/errors";
import { blockNamed, isHold, type Keeper, type NodePortState, portsIn } from "@berth/core/nodeports";
import type { Counter, Gauge } from "prom-client";
import type { Context, Term } from "../feature.ts";
import { Holder } from "./holder.ts";
import { Mover } from "./mover.ts";
import type { Observer, Touch } from "./observer.ts";
import { Reporter } from "./reporter.ts";
import { type Rule, ruleKinds } from "./rules.ts";

export interface LeaderMetrics {
  readonly moves: Counter;
  readonly notReady: Gauge;
}

const serviceOf = (keeper: Keeper): string | undefined => ("service" in keeper ? keeper.service : undefined);

/** Sends each change to the queues that it concerns: moves, holds and status. */
export class Leader {
  readonly #state: NodePortState;
  readonly #mover: Mover;
  readonly #holder: Holder;
  readonly #reporter: Reporter;
  /** Why a Service's last move failed. */
  readonly #failures = new Map<string, string>();

  constructor(context: Context, term: Term, observer: Observer, metrics: LeaderMetrics) {
    const state: NodePortState = (this.#state = observer.state);
    this.#mover = new Mover(context, term, observer, {
      moved: () => metrics.moves.inc(),
      handled: (key, error) => {
        if (error) this.#failures.set(key, messageOf(error));
        else this.#failures.delete(key);
        for (const port of state.benefactors(key).flatMap(({ ports }) => ports)) this.#holder.consider(port);
        this.#report(state.benefactors(key));
      },
    });
    this.#holder = new Holder(context, term, observer, {
      isSpokenFor: (port) =>
        state.keepersOn(port).some((keeper) => this.#mover.isDue(serviceOf(keeper) ?? "")),
      handled: (block) => this.#report(this.#keepersOn(portsIn(block))),
    });
    const progress = {
      isStamped: (port: number) => this.#holder.isStamped(port),
      problemOf: (keeper: Keeper) => this.#problemOf(keeper),
    };
    this.#reporter = new Reporter(context, term, observer, progress, metrics.notReady);
  }

  /** Queues all that there is now, and then each change. */
  follow(observer: Observer, holdNamespace: string, signal: AbortSignal): void {
    const { state } = observer;
    observer.onTouch((touch) => this.#spread(touch), signal);
    this.#spread({ ports: [...state.keptPorts()], services: [...state.services()].map(({ key }) => key) });
    for (const service of observer.services.values()) {
      if (isHold(service, holdNamespace)) this.#holder.consider(blockNamed(service.metadata.name)!.first);
    }
    for (const kind of Object.keys(ruleKinds) as Rule["kind"][]) {
      for (const name of observer.rules.watchOf(kind).keys()) this.#reporter.consider(`${kind}/${name}`);
    }
  }

  #spread({ ports = [], services = [], source, cause }: Touch): void {
    const state: NodePortState = this.#state;
    const keepers: Set<Keeper> = this.#keepersOn(ports);
    // Owners go first, so that an eviction and the owner's move are one plan.
    const keys = new Set<string>([...keepers].flatMap((keeper) => serviceOf(keeper) ?? []));
    for (const key of services) keys.add(key);
    for (const port of ports) for (const key of state.users(port)) keys.add(key);
    for (const key of keys) {
      this.#mover.consider(key);
      if (!state.service(key)) this.#failures.delete(key);
      for (const keeper of state.benefactors(key)) keepers.add(keeper);
      for (const pool of state.poolsOf(key.slice(0, key.indexOf("/")))) keepers.add(pool);
    }

    if (typeof cause === "object") {
      // A failed attempt locks and unlocks its hold, which must not cut its own back-off short.
      if (ports.length > 0 || !this.#holder.problemWith(cause.first)) this.#holder.consider(cause.first);
    } else {
      for (const port of ports) {
        const isOfNote: boolean =
          state.keepersOn(port).length > 0 || state.isHeld(port) || !!state.handOver(port);
        if (isOfNote) this.#holder.consider(port, cause);
      }
    }
    this.#report(keepers);
    if (source) this.#reporter.consider(source);
  }

  #keepersOn(ports: readonly number[]): Set<Keeper> {
    return new Set(ports.flatMap((port) => this.#state.keepersOn(port)));
  }

  #report(keepers: Iterable<Keeper>): void {
    for (const { kind, name } of keepers) if (kind !== "Claim") this.#reporter.consider(`${kind}/${name}`);
  }

  #problemOf(keeper: Keeper): string | undefined {
    let problem: string | undefined = this.#failures.get(serviceOf(keeper) ?? "");
    for (const port of keeper.ports) {
      problem ??= this.#holder.problemWith(port) ?? this.#failures.get(this.#state.users(port)[0] ?? "");
    }
    return problem;
  }
}
