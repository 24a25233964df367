import { isDeepStrictEqual } from "node:util";
import {
  assignedAnnotation,
  foreignAddresses,
  observeService,
  planPublication,
  planService,
  planWithdrawal,
  type Publication,
  type ServicePlan,
  sharingKey,
  type Situation,
  situationOf,
  type Surroundings,
} from "@berth/core/loadbalancers";
import { Catalog, type Fulfilment, givenValues, type Obstacle, type Owner } from "@berth/core/owners";
import type { NodePlan } from "@berth/core/podcidrs";
import {
  keyOf,
  type Kind,
  type KubeObject,
  namespaces,
  type Node,
  type Service,
  services,
} from "@berth/kube/objects";
import type { Outcome } from "@berth/kube/queue";
import type { Watch } from "@berth/kube/watch";
import type { Context, Term } from "../feature.ts";
import { Keeper } from "../owners/keeper.ts";
import { reportOtherAllocator } from "../owners/other-allocator.ts";
import type { Upkeep } from "../owners/upkeep.ts";
import { NodeAddresses } from "./node-addresses.ts";
import { AddressPins } from "./pins.ts";
import { type Published, Publisher } from "./publisher.ts";

const wayOut =
  "Stop it, or make it the pool's announcer and turn its own assignment off (MetalLB: autoAssign: false).";

/** Gives LoadBalancer Services their addresses, and keeps what any Service has out of the pools. */
export class LoadBalancers implements Upkeep<Service, ServicePlan> {
  readonly name = "load-balancers";
  readonly kind: Kind<Service> = services;
  readonly concurrency = 32;
  readonly keeper: Keeper<Service, ServicePlan>;
  readonly #context: Context;
  readonly #term: Term;
  readonly #nodes: Keeper<Node, NodePlan>;
  readonly #pins: AddressPins;
  readonly #publisher: Publisher;
  readonly #surroundings: Surroundings;
  #nodeAddresses: NodeAddresses | undefined;
  #namespaces: Watch<KubeObject> | undefined;

  constructor(context: Context, term: Term, nodes: Keeper<Node, NodePlan>) {
    this.#context = context;
    this.#term = term;
    this.#nodes = nodes;
    this.#pins = new AddressPins(context);
    this.#publisher = new Publisher(context.connection);
    this.keeper = new Keeper(context, term, this);
    const watch: Watch<Service> = this.keeper.open();
    this.#surroundings = {
      service: (namespace, name) => watch.get({ namespace, name }),
      sharers: watch.index((service) => [sharingKey(service) ?? []].flat(), term.signal),
      namespaceLabels: (namespace) => this.#namespaces?.get(namespace)?.metadata.labels,
      isNodeAddress: (address) => this.#nodeAddresses?.has(address) ?? false,
    };
  }

  /** For when the pools or pins have changed. */
  reconfigure(): void {
    for (const key of this.#pins.services()) this.keeper.queue.add(key);
    this.keeper.revisitAll();
  }

  matters({ metadata: { namespace = "", name, annotations }, spec }: Service): boolean {
    return (
      spec.type === "LoadBalancer" ||
      spec.externalIPs !== undefined ||
      annotations?.[assignedAnnotation] !== undefined ||
      Catalog.of(this.#context.ledger.view.configuration).pinsOf(namespace, name).length > 0
    );
  }

  async beforeObserving({ pools, pins }: Catalog): Promise<void> {
    if (pins.length === 0 && !pools.some(({ spec }) => spec.type === "Address")) return;
    this.#nodeAddresses ??= new NodeAddresses(this.#nodes.open(), this.#term.signal, () => {
      for (const { spec, nodeAddresses } of this.#pins.all)
        if (nodeAddresses) this.keeper.queue.add(keyOf(spec.service));
    });
    await this.#nodes.caughtUp();
  }

  observe(service: Service, catalog: Catalog): Owner {
    return observeService(service, catalog, this.#surroundings);
  }

  async beforePlanning({ pools }: Catalog): Promise<void> {
    if (!pools.some(({ spec }) => spec.loadBalancer && spec.namespaceSelector)) return;
    if (!this.#namespaces) this.#followNamespaces();
    await this.#namespaces!.current(this.#term.signal);
  }

  plan(service: Service): ServicePlan {
    return planService(this.#situationOf(service));
  }

  groupOf(service: Service): string | undefined {
    return sharingKey(service);
  }

  adopted(service: Service, values: readonly string[]): void {
    this.#reportForeign(service, this.#situationOf(service), values);
  }

  async apply(service: Service, plan: ServicePlan, result: Fulfilment): Promise<Outcome> {
    const { situation, served, withheld } = plan;
    const { before, shown } = situation;
    this.#reportForeign(
      service,
      situation,
      shown.filter((address) => !before.some(({ value }) => value === address)),
    );
    const held: string[] = givenValues(result.claim).filter((address) => !withheld.includes(address));
    this.#reportGiven(service, situation, held);

    const publication: Publication = served
      ? planPublication(situation, held, () => this.#nodeAddresses!.list())
      : planWithdrawal(service);
    const published: Published = await this.#publisher.publish(service, publication);
    if (published === "outdated") return undefined;
    if (published === "done") return this.#pins.judgePresent(situation, result.obstacle);

    const cause =
      "Something keeps undoing the addresses that Berth writes on the Service, so Berth holds off for some minutes.";
    const undone: Obstacle = { reason: "OtherAllocator", message: `${cause} ${wayOut}` };
    reportOtherAllocator(this.#context, services, service, { pool: situation.pools[0]?.name, cause, wayOut });
    this.#pins.judgePresent(situation, undone);
    return { afterMs: published.pauseMs };
  }

  refused(key: string, obstacle: Obstacle): void {
    this.#pins.judgeRefused(key, obstacle);
  }

  gone(key: string): boolean {
    this.#publisher.forget(key);
    return this.#pins.judgeAbsent(key);
  }

  #situationOf(service: Service): Situation {
    return situationOf(service, this.#context.ledger.view, this.#surroundings);
  }

  #followNamespaces(): void {
    const { signal } = this.#term;
    const inNamespace = this.keeper
      .open()
      .index(({ metadata, spec }) => (spec.type === "LoadBalancer" ? [metadata.namespace!] : []), signal);
    this.#namespaces = this.#context.watches.of(namespaces);
    this.#namespaces.onChange((name, now, before) => {
      if (isDeepStrictEqual(now?.metadata.labels, before?.metadata.labels)) return;
      for (const { metadata } of inNamespace(name)) this.keeper.queue.add(keyOf(metadata));
    }, signal);
  }

  #reportForeign(service: Service, situation: Situation, unclaimed: readonly string[]): void {
    const foreign: string[] = unclaimed.length > 0 ? foreignAddresses(situation, unclaimed) : [];
    if (foreign.length === 0) return;
    const cause = `Something other than Berth gave the Service ${foreign.join(", ")}.`;
    reportOtherAllocator(this.#context, services, service, { pool: situation.pools[0]?.name, cause, wayOut });
  }

  #reportGiven({ metadata }: Service, { before, shown }: Situation, held: readonly string[]): void {
    const fresh: string[] = held.filter(
      (address) => !before.some(({ value, given }) => given && value === address),
    );
    if (fresh.length === 0) return;
    const { events } = this.#context;
    if (fresh.every((address) => shown.includes(address))) {
      events.normal(
        services,
        metadata,
        "AddressAdopted",
        `The Service keeps ${fresh.join(", ")}, which it had already.`,
      );
    } else
      events.normal(services, metadata, "AddressAssigned", `Berth gave the Service ${fresh.join(", ")}.`);
  }
}
