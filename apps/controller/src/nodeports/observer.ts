import { isDeepStrictEqual } from "node:util";
import { claimKey, type ClaimRecord } from "@berth/core/ledger";
import {
  blockNamed,
  claimKeepers,
  editedAt,
  type Hold,
  isHold,
  type Keeper,
  nodePortsOf,
  NodePortState,
  type PortRange,
  portsIn,
  readHold,
  readService,
  type ServicePorts,
} from "@berth/core/nodeports";
import { servesNamespace } from "@berth/core/resources";
import { Holds } from "@berth/kube/holds";
import { type KubeObject, namespaces, type Service, services } from "@berth/kube/objects";
import type { Watch } from "@berth/kube/watch";
import { LRUCache } from "lru-cache";
import type { Context } from "../feature.ts";
import { ClusterRange, type RangeFlags } from "./cluster-range.ts";
import { ruleKinds, Rules } from "./rules.ts";

/** What a change may have put out of order. */
export interface Touch {
  readonly ports?: readonly number[];
  /** Keys. */
  readonly services?: Iterable<string>;
  /** A resource, as `Kind/name`. */
  readonly source?: string;
  /** The change is in a reservation, pin or pool, in a claim, or in the hold of this block. */
  readonly cause?: "rule" | "claim" | PortRange;
}

const refusalRememberedMs = 60_000;
const rangeTrustedMs = 60_000;

const portsAndPolicy = ({ slots, policy }: ServicePorts): string =>
  `${policy} ${slots.map(({ nodePort }) => nodePort).join()}`;

/** Keeps a NodePortState in step with the cluster and the ledger, on every replica. */
export class Observer {
  /** Ports that the API server refused although no Service is known to have them. */
  readonly refused = new LRUCache<number, true>({ max: 4096, ttl: refusalRememberedMs });
  readonly state: NodePortState = new NodePortState({
    avoid: (port) => this.refused.has(port) || this.#isCooling(port),
  });
  readonly services: Watch<Service>;
  readonly holds: Holds;
  readonly rules: Rules;
  readonly range: ClusterRange;
  /** Set once an exclusive pool selects namespaces by label. */
  namespaces: Watch<KubeObject> | undefined;
  readonly #context: Context;
  readonly #listeners = new Set<(touch: Touch) => void>();

  constructor(context: Context<RangeFlags>) {
    const { connection, watches, ledger, namespace, signal } = context;
    this.#context = context;
    this.services = watches.of(services);
    this.holds = new Holds(connection, { namespace, ledger, cache: this.services });
    this.range = new ClusterRange(context, (range) => this.#setRange(range));
    this.rules = new Rules(context, {
      changed: (source, keeper) => this.#setRule(source, keeper),
      edited: (source, ports) => this.#tell({ source, ports }),
    });
    this.rules.start();
    for (const claim of ledger.view.claims({ kind: "Claim" })) this.#setClaim(claim, claim);
    const unsubscribe = ledger.subscribe(({ claims, configuration }) => {
      if (configuration) this.rules.readLedger();
      for (const { before, after } of claims) this.#setClaim((after ?? before)!, after);
    });
    signal.addEventListener("abort", unsubscribe);
    this.services.onChange((key, now, before) => {
      if (isHold((now ?? before)!, namespace)) this.#setHold((now ?? before)!.metadata.name, now);
      else this.#setService(key, now, before);
    }, signal);
  }

  onTouch(listener: (touch: Touch) => void, signal: AbortSignal): void {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Waits for the first lists, and throws while a watch is stale: nothing is moved or freed from an old view. */
  async current(signal: AbortSignal): Promise<void> {
    const ruleWatches = Object.values(ruleKinds).map(({ kind }) =>
      this.#context.watches.of<KubeObject>(kind),
    );
    for (const watch of [this.services, this.namespaces, ...ruleWatches])
      if (watch?.stale) await watch.current(signal);
  }

  /**
   * Reads the ledger if it may have news for a namespace: a claim, which the namespace can have made a moment ago
   * through another replica, or a resource on its way in. Most Services are spared the read.
   */
  async catchUpWithLedger(namespace: string): Promise<void> {
    const { ledger } = this.#context;
    const mayClaim: boolean = ledger.view.configuration.pools.some(
      ({ spec }) => spec.type === "NodePort" && (spec.namespaceSelector || servesNamespace(spec, namespace)),
    );
    const mayLackPool: boolean = this.rules.hasProposals || !this.rules.watchOf("Pool").following;
    // Without it the view at hand must do: holds still keep the Service from any port that is not its own.
    if (mayClaim || mayLackPool) await ledger.refresh().catch(() => {});
  }

  #setNamespace(name: string, object: KubeObject | undefined): void {
    this.state.setNamespace(
      name,
      object && { labels: object.metadata.labels, editedAt: editedAt(object.metadata) },
    );
    const keys: string[] = [...this.state.residents(name)];
    this.#tell({ services: keys, ports: keys.flatMap((key) => nodePortsOf(this.state.service(key))) });
  }

  #setService(key: string, now: Service | undefined, before: Service | undefined): void {
    const was: ServicePorts | undefined = this.state.service(key);
    let service: ServicePorts | undefined = now && readService(now);
    if (service && was?.moved && !service.moved) {
      // A writer that replaces the whole Service drops Berth's note too. Only its removal alone lets Berth try again.
      const isForgiven: boolean =
        readService(before!).moved !== undefined && portsAndPolicy(was) === portsAndPolicy(service);
      if (!isForgiven) service = { ...service, moved: { from: was.moved.from } };
    }
    this.state.setService(key, service);
    const [had, has] = [nodePortsOf(was), nodePortsOf(service)];
    if (has.some((port) => !had.includes(port) && !this.state.isNodePort(port)))
      this.range.doubt(rangeTrustedMs);
    const wished: number[] = this.state.benefactors(key).flatMap(({ ports }) => ports);
    this.#tell({ services: [key], ports: [...had, ...has, ...wished] });
  }

  #setHold(name: string, object: Service | undefined): void {
    const block: PortRange = blockNamed(name)!;
    const hold: Hold | undefined = object && readHold(object);
    const factsOf = (port: number): string =>
      `${this.state.isHeld(port)} ${this.state.handOver(port)?.until}`;
    const before: string[] = portsIn(block).map(factsOf);
    this.state.setHold(name, hold);
    this.#tell({ cause: block, ports: portsIn(block).filter((port, at) => factsOf(port) !== before[at]) });
  }

  #setClaim(id: ClaimRecord, claim: ClaimRecord | undefined): void {
    if (!id.allocations.some(({ type }) => type === "NodePort")) return;
    const keepers: Keeper[] = claim ? claimKeepers(claim) : [];
    // A hand-over stops if its port's keepers are replaced, which a renewal or a tie to a namespace must not do.
    if (keepers.length > 0 && isDeepStrictEqual(keepers, this.state.keepersFrom(claimKey(id)))) return;
    this.#setKeepers(claimKey(id), keepers, "claim");
  }

  #setRule(source: string, keeper: Keeper | undefined): void {
    if (keeper?.kind === "Pool" && keeper.spec.namespaceSelector && !this.namespaces) {
      this.namespaces = this.#context.watches.of(namespaces);
      this.namespaces.onChange((name, now) => this.#setNamespace(name, now), this.#context.signal);
    }
    if (keeper?.ports.some((port) => !this.state.isNodePort(port))) this.range.doubt();
    this.#setKeepers(source, keeper ? [keeper] : [], "rule");
  }

  #setKeepers(source: string, keepers: readonly Keeper[], cause: Touch["cause"]): void {
    const all: Keeper[] = [...this.state.keepersFrom(source), ...keepers];
    this.state.setKeepers(source, keepers);
    const concerned = (keeper: Keeper): string[] | string => {
      if (keeper.kind === "Pool") return this.state.team(keeper);
      return keeper.kind === "Reservation" ? [] : (keeper.service ?? []);
    };
    this.#tell({ cause, ports: all.flatMap(({ ports }) => ports), services: all.flatMap(concerned) });
  }

  #setRange(range: PortRange): void {
    const { state } = this;
    if (state.range?.first === range.first && state.range.last === range.last) return;
    this.#context.log.info({ range }, "node port range");
    state.range = range;
    this.#tell({ ports: [...state.keptPorts()] });
  }

  #isCooling(port: number): boolean {
    return this.#context.ledger.view.holders("NodePort", port).some(({ by }) => by === "cooling");
  }

  #tell(touch: Touch): void {
    for (const listener of this.#listeners) listener(touch);
  }
}

const observers = new WeakMap<object, Observer>();

/** The process's one Observer. */
export function observerOf(context: Context<RangeFlags>): Observer {
  if (!observers.has(context.ledger)) observers.set(context.ledger, new Observer(context));
  return observers.get(context.ledger)!;
}
