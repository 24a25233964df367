import { type Labels, servesNamespace } from "../resources/index.ts";
import { blockNamed, blockOf, type HandOver, type Hold } from "./hold.ts";
import type { ClaimKeeper, Keeper, PinKeeper, PoolKeeper } from "./keeper.ts";
import { MultiMap } from "./multi-map.ts";
import { defaultNodePortRange, inRange, type PortRange } from "./range.ts";
import { nodePortsOf, type ServicePorts } from "./service.ts";

export interface NamespaceFacts {
  readonly labels: Labels | undefined;
  readonly editedAt: number;
}

export interface StateOptions {
  /** Left out where it is not known: nothing is then called out of range, and picks come from the default. */
  readonly range?: PortRange | undefined;
  /** Ports that look free but must not be picked. */
  readonly avoid?: (port: number) => boolean;
  readonly now?: () => number;
}

/**
 * Who has and who keeps each node port. Every change and look-up costs in proportion to the object concerned,
 * never to the cluster.
 */
export class NodePortState {
  range: PortRange | undefined;
  readonly avoid: (port: number) => boolean;
  readonly now: () => number;
  readonly #services = new Map<string, ServicePorts>();
  readonly #users = new MultiMap<number, string>();
  readonly #residents = new Map<string, Set<string>>();
  readonly #namespaces = new Map<string, NamespaceFacts>();
  readonly #holds = new Map<number, Hold>();
  readonly #sources = new Map<string, readonly Keeper[]>();
  readonly #keepers = new MultiMap<number, Keeper>();
  readonly #benefactors = new MultiMap<string, PinKeeper | ClaimKeeper>();
  /** For each pool whose team has been asked for: the namespaces that it serves and that have Services. */
  readonly #teams = new Map<PoolKeeper, Set<string>>();
  #pools: readonly PoolKeeper[] = [];
  #undo: Map<string, ServicePorts | undefined> | undefined;

  constructor({ range, avoid = () => false, now = Date.now }: StateOptions = {}) {
    this.range = range;
    this.avoid = avoid;
    this.now = now;
  }

  setService(key: string, service: ServicePorts | undefined): void {
    const before: ServicePorts | undefined = this.#services.get(key);
    if (this.#undo && !this.#undo.has(key)) this.#undo.set(key, before);
    for (const port of nodePortsOf(before)) this.#users.delete(port, key);
    for (const port of nodePortsOf(service)) this.#users.add(port, key);
    if (service) {
      this.#services.set(key, service);
      if (!this.#residents.has(service.namespace)) this.#enrol(service.namespace);
      this.#residents.set(
        service.namespace,
        (this.#residents.get(service.namespace) ?? new Set<string>()).add(key),
      );
    } else if (before) {
      this.#services.delete(key);
      const residents: Set<string> = this.#residents.get(before.namespace)!;
      if (residents.delete(key) && residents.size === 0) {
        this.#residents.delete(before.namespace);
        for (const team of this.#teams.values()) team.delete(before.namespace);
      }
    }
  }

  /** Runs `trial`, then takes back what it did to Services. */
  suppose<Result>(trial: () => Result): Result {
    const outer = this.#undo;
    const undo = (this.#undo = new Map<string, ServicePorts | undefined>());
    try {
      return trial();
    } finally {
      this.#undo = undefined;
      for (const [key, service] of undo) this.setService(key, service);
      this.#undo = outer;
    }
  }

  setHold(name: string, hold: Hold | undefined): void {
    const { first } = blockNamed(name)!;
    if (hold) this.#holds.set(first, hold);
    else this.#holds.delete(first);
  }

  setNamespace(name: string, facts: NamespaceFacts | undefined): void {
    if (facts) this.#namespaces.set(name, facts);
    else this.#namespaces.delete(name);
    if (this.#residents.has(name)) this.#enrol(name);
  }

  #enrol(namespace: string): void {
    for (const [pool, team] of this.#teams) {
      if (this.serves(pool, namespace)) team.add(namespace);
      else team.delete(namespace);
    }
  }

  /** Replaces the keepers that come from `source`: `Pin/name`, `Pool/name`, `Reservation/name` or a claim's key. */
  setKeepers(source: string, keepers: readonly Keeper[]): void {
    for (const keeper of this.keepersFrom(source)) {
      for (const port of keeper.ports) this.#keepers.delete(port, keeper);
      if (keeper.kind === "Pool") this.#pools = this.#pools.filter((pool) => pool !== keeper);
      else if (keeper.kind !== "Reservation" && keeper.service)
        this.#benefactors.delete(keeper.service, keeper);
    }
    for (const pool of this.#teams.keys()) if (!this.#pools.includes(pool)) this.#teams.delete(pool);
    for (const keeper of keepers) {
      for (const port of keeper.ports) this.#keepers.add(port, keeper);
      if (keeper.kind === "Pool")
        this.#pools = [...this.#pools, keeper].sort((a, b) => (a.name < b.name ? -1 : 1));
      else if (keeper.kind !== "Reservation" && keeper.service) this.#benefactors.add(keeper.service, keeper);
    }
    if (keepers.length > 0) this.#sources.set(source, keepers);
    else this.#sources.delete(source);
  }

  service(key: string): ServicePorts | undefined {
    return this.#services.get(key);
  }

  services(): Iterable<ServicePorts> {
    return this.#services.values();
  }

  /** The keys of a namespace's Services. */
  residents(namespace: string): Iterable<string> {
    return this.#residents.get(namespace) ?? [];
  }

  /** The keys of the Services whose namespaces a pool serves. */
  team(pool: PoolKeeper): string[] {
    const team: Set<string> =
      this.#teams.get(pool) ?? new Set([...this.#residents.keys()].filter((name) => this.serves(pool, name)));
    if (this.#pools.includes(pool)) this.#teams.set(pool, team);
    return [...team].flatMap((namespace) => [...this.residents(namespace)]);
  }

  /** The keys of the Services on a port. Only manifests can make it more than one. */
  users(port: number): readonly string[] {
    return this.#users.get(port);
  }

  namespace(name: string): NamespaceFacts | undefined {
    return this.#namespaces.get(name);
  }

  keepers(): Keeper[] {
    return [...this.#sources.values()].flat();
  }

  keepersFrom(source: string): readonly Keeper[] {
    return this.#sources.get(source) ?? [];
  }

  /** Everyone who names a port. `keeperOf` says which of them stands. */
  keepersOn(port: number): readonly Keeper[] {
    return this.#keepers.get(port);
  }

  keptPorts(): Iterable<number> {
    return this.#keepers.keys();
  }

  /** The pins and claims that are for a Service. */
  benefactors(service: string): readonly (PinKeeper | ClaimKeeper)[] {
    return this.#benefactors.get(service);
  }

  serves({ spec }: PoolKeeper, namespace: string): boolean {
    return servesNamespace(spec, namespace, this.#namespaces.get(namespace)?.labels);
  }

  /** The exclusive pools that a namespace's Services must draw from. */
  poolsOf(namespace: string): PoolKeeper[] {
    return this.#pools.filter((pool) => !pool.spec.draining && this.serves(pool, namespace));
  }

  /** Whether the API server would take this number, as far as is known. */
  isNodePort(port: number): boolean {
    return !this.range || inRange(this.range, port);
  }

  get assumedRange(): PortRange {
    return this.range ?? defaultNodePortRange;
  }

  isHeld(port: number): boolean {
    return this.#holds.get(blockOf(port).first)?.ports.has(port) ?? false;
  }

  /** The record stays past its deadline, until the port is with its owner or held again. */
  handOver(port: number): HandOver | undefined {
    return this.#holds.get(blockOf(port).first)?.handOvers.get(port);
  }

  /** A hand-over whose owner may still come. */
  openHandOver(port: number): HandOver | undefined {
    const record: HandOver | undefined = this.handOver(port);
    return record && record.until > this.now() ? record : undefined;
  }
}
