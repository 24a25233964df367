import { type DiscoveryPlan, makerOf, planDiscovery, type Upkeep } from "@berth/core/discovery";
import type { Obstacle } from "@berth/core/owners";
import type { Discovery } from "@berth/core/resources";
import { discoveries, keyOf, refOf, type Service, services } from "@berth/kube/objects";
import type { Outcome, Queue } from "@berth/kube/queue";
import { type Readiness, writeStatus } from "@berth/kube/status";
import type { Index, Watch } from "@berth/kube/watch";
import type { Context, Term } from "../feature.ts";
import { refusalOf } from "../owners/refusal.ts";
import { Rewrites } from "../owners/rewrites.ts";
import { Hosts } from "./hosts.ts";
import { carryOut, removeLeftOver } from "./services.ts";

const retryMs = 5000;

function hostsKeyOf({ discovery: { spec } }: Upkeep): string | undefined {
  return spec.hostsConfigMap && keyOf(spec.hostsConfigMap);
}

function readinessOf(upkeep: Upkeep, obstacles: readonly Obstacle[]): Readiness {
  if (obstacles[0])
    return {
      ready: false,
      reason: obstacles[0].reason,
      message: obstacles
        .slice(0, 5)
        .map(({ message }) => message)
        .join(" "),
    };
  const [count, hosts] = [upkeep.hostNames?.size, hostsKeyOf(upkeep)];
  const kept = `Keeps ${count} ${count === 1 ? "Service" : "Services"}`;
  return {
    ready: true,
    reason: "InStep",
    message: hosts ? `${kept}, and the hosts of ConfigMap ${hosts}.` : `${kept}.`,
  };
}

/** Keeps every Discovery's Services and hosts text. A cluster has few, so each pass looks at them all. */
export class Reconciler {
  readonly #context: Context;
  readonly #term: Term;
  readonly #discoveries: Watch<Discovery>;
  readonly #services: Watch<Service>;
  readonly #made: Index<Service>;
  readonly #hosts: Hosts;
  readonly #queue: Queue;
  readonly #rewrites = new Rewrites();
  #named: ReadonlySet<string> = new Set();

  constructor(context: Context, term: Term) {
    this.#queue = term.queue("discovery", () => this.#pass());
    this.#context = context;
    this.#term = term;
    this.#hosts = new Hosts(context, term.signal, (service) => this.#touched(service));
    this.#discoveries = context.watches.of(discoveries);
    this.#services = context.watches.of(services);
    this.#made = this.#services.index((service) => (makerOf(service) ? ["made"] : []), term.signal);
  }

  follow(): void {
    const { signal } = this.#term;
    this.#discoveries.onChange(() => this.#touched(), signal);
    this.#services.onChange((key, now) => this.#touched(now && makerOf(now) ? undefined : key), signal);
  }

  /** A change to a Service that no Discovery names costs no pass. */
  #touched(service?: string): void {
    if (service === undefined || this.#named.has(service)) this.#queue.add("all");
  }

  async #pass(): Promise<Outcome> {
    const { signal } = this.#term;
    await Promise.all([this.#discoveries.current(signal), this.#services.current(signal)]);
    // A kind that is not served says nothing about which Services are wanted.
    if (this.#discoveries.absent) return undefined;
    const plan: DiscoveryPlan = planDiscovery({
      discoveries: [...this.#discoveries.values()],
      service: (key) => this.#services.get(key),
      made: this.#made("made"),
    });
    this.#named = plan.named;

    const failures = new Map<Upkeep, Obstacle[]>();
    for (const upkeep of plan.upkeeps) failures.set(upkeep, await this.#keepServices(upkeep));
    for (const key of new Set(plan.upkeeps.flatMap((upkeep) => hostsKeyOf(upkeep) ?? []))) {
      const writers: Upkeep[] = plan.upkeeps.filter((upkeep) => hostsKeyOf(upkeep) === key);
      const failure: Obstacle | undefined = await this.#keepHosts(key, writers).catch(refusalOf);
      for (const writer of failure ? writers : []) failures.get(writer)!.push(failure!);
    }
    for (const [upkeep, own] of failures) {
      await writeStatus(
        this.#context.connection,
        discoveries,
        upkeep.discovery,
        readinessOf(upkeep, [...upkeep.obstacles, ...own]),
      );
    }
    for (const service of plan.leftOver) await removeLeftOver(this.#context, service);
    return [...failures.values()].some((own) => own.length > 0) ? { afterMs: retryMs } : undefined;
  }

  async #keepServices({ discovery, steps }: Upkeep): Promise<Obstacle[]> {
    const failures: Obstacle[] = [];
    for (const step of steps) {
      const title = `Service ${keyOf(step.service.metadata)}`;
      const what = `${discovery.metadata.uid} ${discovery.metadata.generation}`;
      const write = (): Promise<void> => carryOut(this.#context, discovery, step);
      const failure = await this.#unlessUndone(title, what, write).catch(refusalOf);
      if (failure) failures.push(failure);
    }
    return failures;
  }

  async #keepHosts(key: string, writers: readonly Upkeep[]): Promise<Obstacle | undefined> {
    // The names of a Discovery that is not valid are unknown, and must not drop out of the text.
    if (writers.some(({ hostNames }) => !hostNames)) return undefined;
    const edit = await this.#hosts.editFor(refOf(key), writers);
    return edit && this.#unlessUndone(`ConfigMap ${key}`, edit.hosts, () => this.#hosts.write(edit));
  }

  async #unlessUndone(
    title: string,
    what: string,
    write: () => Promise<void>,
  ): Promise<Obstacle | undefined> {
    if (this.#rewrites.pauseMs(title, what) > 0) {
      const message = `Something keeps undoing Berth's changes to ${title}, so Berth holds off for some minutes. Stop it, or make the two agree.`;
      return { reason: "Contested", message };
    }
    await write();
    this.#rewrites.wrote(title, what);
    return undefined;
  }
}
