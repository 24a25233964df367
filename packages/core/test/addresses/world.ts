// A cluster in memory: the pure plans, carried out on a real ledger the way the controller does it.
import { Ledger, MemoryStore } from "../../src/ledger/index.ts";
import {
  observeService,
  planPublication,
  planService,
  planWithdrawal,
  type Service,
  sharingKey,
  situationOf,
  statusAddresses,
  type Surroundings,
} from "../../src/loadbalancers/index.ts";
import {
  Catalog,
  fulfil,
  givenValues,
  type Obstacle,
  planAdoption,
  releaseAsRead,
} from "../../src/owners/index.ts";
import type { PinSpec, PoolSpec } from "../../src/resources/index.ts";

export interface Facts extends NonNullable<Service["spec"]> {
  annotations?: Record<string, string>;
  labels?: Record<string, string>;
  namespace?: string;
  shows?: string[];
}

const showing = (addresses: readonly string[]) => ({
  loadBalancer: { ingress: addresses.map((ip) => ({ ip })) },
});

export function loadBalancer(
  name: string,
  { annotations, labels, namespace = "default", shows = [], ...spec }: Facts = {},
): Service {
  return {
    metadata: { namespace, name, uid: name, annotations, labels },
    spec: {
      type: "LoadBalancer",
      loadBalancerClass: "berth.dev/berth",
      ports: [{ port: 80 }],
      ipFamilies: ["IPv4"],
      ...spec,
    },
    status: showing(shows),
  };
}

export const pool = (ranges: string[], more: Partial<PoolSpec> = {}): PoolSpec => ({
  type: "Address",
  ranges,
  loadBalancer: {},
  ...more,
});

export const named = <Spec>(specs: Record<string, Spec>) =>
  Object.entries(specs).map(([name, spec]) => ({ name, spec }));

export class World {
  readonly services = new Map<string, Service>();
  readonly obstacles = new Map<string, Obstacle | undefined>();
  nodeAddresses: string[] = [];
  writes = 0;
  ledger!: Ledger;
  readonly #surroundings: Surroundings = {
    service: (_, name) => this.services.get(name),
    sharers: (key) => [...this.services.values()].filter((service) => sharingKey(service) === key),
    namespaceLabels: () => undefined,
    isNodeAddress: (address) => this.nodeAddresses.includes(address),
  };

  static async of(pools: Record<string, PoolSpec>, pins: Record<string, PinSpec> = {}) {
    const world = new World();
    world.ledger = await Ledger.open(new MemoryStore());
    await world.ledger.configure({ pools: named(pools), pins: named(pins) });
    return world;
  }

  shown(name: string) {
    return statusAddresses(this.services.get(name)!);
  }

  /** Creates or edits a Service, whose status stays unless `shows` is given, and returns the status that results. */
  async put(name: string, facts: Facts = {}) {
    const shows =
      this.services.has(name) && (facts.type ?? "LoadBalancer") === "LoadBalancer" ? this.shown(name) : [];
    this.services.set(name, loadBalancer(name, { shows, ...facts }));
    await this.settle();
    return this.shown(name);
  }

  async remove(name: string) {
    this.services.delete(name);
    const claim = this.ledger.view.claim({ kind: "Service", namespace: "default", name });
    if (claim) await releaseAsRead(this.ledger, claim);
    await this.settle();
  }

  /** Passes over the Services until one pass writes nothing. */
  async settle() {
    for (let pass = 0; pass < 10; pass++) {
      const before = this.writes + this.ledger.view.sequence;
      for (const service of this.services.values()) await this.#adopt(service);
      for (const [name, service] of this.services) this.services.set(name, await this.#serve(service));
      if (before === this.writes + this.ledger.view.sequence) return;
    }
    throw new Error("The Services do not settle.");
  }

  async #adopt(service: Service) {
    const { view } = this.ledger;
    const catalog = Catalog.of(view.configuration);
    const owner = observeService(service, catalog, this.#surroundings);
    const plan = planAdoption(owner, view.claim(owner.id), catalog);
    if (plan) await fulfil(this.ledger, plan, view.claim(owner.id));
  }

  async #serve(service: Service): Promise<Service> {
    const { view } = this.ledger;
    const plan = planService(situationOf(service, view, this.#surroundings));
    const { claim, obstacle } = await fulfil(this.ledger, plan, view.claim(plan.owner.id));
    this.obstacles.set(service.metadata.name, obstacle);
    const held = givenValues(claim).filter((address) => !plan.withheld.includes(address));
    const { annotations, ingress } = plan.served
      ? planPublication(plan.situation, held, () => this.nodeAddresses)
      : planWithdrawal(service);
    if (annotations || ingress) this.writes++;
    const merged = Object.entries({ ...service.metadata.annotations, ...annotations }).filter(
      ([, value]) => value !== null,
    );
    const metadata = {
      ...service.metadata,
      annotations: Object.fromEntries(merged) as Record<string, string>,
    };
    return { ...service, metadata, status: ingress ? showing(ingress) : service.status };
  }
}
