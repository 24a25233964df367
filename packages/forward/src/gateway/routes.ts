import { BerthError } from "@berth/core/errors";
import type { Protocol } from "@berth/core/resources";
import { type Kind, type Service, services } from "@berth/kube/objects";
import pLimit, { type LimitFunction } from "p-limit";
import type { ClusterReads } from "../cluster/reads.ts";
import { type ClusterWrites, ownLabels } from "../cluster/writes.ts";
import {
  type Changes,
  Declined,
  type Entry,
  type Mapping,
  Outdated,
  slotOf,
} from "../publishing/back-end.ts";
import { covers, type ParentRef, type Route, type Served } from "./api.ts";

/** Its value is the Gateway's tag. */
export const gatewayLabel = "berth.dev/gateway";
const forwardAnnotation = "berth.dev/forward";
const writesAtOnce = 16;

interface RouteEntry extends Entry {
  readonly route: Route;
  readonly protocol: Protocol;
}

/** Waits for all before it throws, so that no write outlives the turn that made it. */
async function anyWrote(work: Promise<boolean>[]): Promise<boolean> {
  await Promise.allSettled(work);
  return (await Promise.all(work)).includes(true);
}

/** One reading of the routes that Berth has made for a Gateway. Each is in its forward's namespace, named for its port. */
export class Routes {
  readonly entries: RouteEntry[] = [];
  readonly #tag: string;
  readonly #served: Served;
  readonly #bySlot = new Map<string, Route>();
  readonly #limit: LimitFunction = pLimit(writesAtOnce);

  constructor(
    tag: string,
    served: Served,
    found: Readonly<Record<Protocol, readonly Route[]>>,
    hasListener: (slot: Pick<Entry, "port" | "protocol" | "namespace">) => boolean,
  ) {
    this.#tag = tag;
    this.#served = served;
    for (const [protocol, routes] of Object.entries(found) as [Protocol, Route[]][]) {
      for (const route of routes) {
        const { namespace, name, annotations } = route.metadata;
        const port = Number(/^berth-(\d+)-/.exec(name)?.[1]);
        if (name !== this.#nameFor(port)) continue;
        const mark = `${namespace}/${annotations?.[forwardAnnotation]}`;
        this.entries.push({
          port,
          protocol,
          route,
          mark,
          provisional: !hasListener({ port, protocol, namespace }),
          serves: (mapping) => mapping.namespace === namespace,
        });
        this.#bySlot.set(`${namespace} ${slotOf({ port, protocol })}`, route);
      }
    }
  }

  find(mapping: Mapping): Route | undefined {
    return this.#bySlot.get(`${mapping.namespace} ${slotOf(mapping)}`);
  }

  /** A route names its target's port by number only, so names are looked up. Refuses those that have none. */
  async targetPorts(reads: ClusterReads, changes: Changes): Promise<Map<Mapping, number>> {
    const ports = new Map<Mapping, number>();
    await Promise.all(
      changes.wanted.map(async (mapping) => {
        const { namespace, protocol, target } = mapping;
        if (typeof target.port === "number") return void ports.set(mapping, target.port);
        const key = `${namespace}/${target.service}`;
        const service: Service | undefined = await reads.once(`Service ${key}`, (connection) =>
          this.#limit(() => connection.get(services, { namespace, name: target.service })),
        );
        const found = service?.spec.ports?.find(
          (port) => port.name === target.port && port.protocol === protocol,
        );
        if (found) return void ports.set(mapping, found.port);
        const message = `There is no Service ${key} with a ${protocol} port named ${target.port}, and a Gateway needs its number. Create it first, or give the number.`;
        changes.refuse(mapping, new BerthError("back-end-refused", message));
      }),
    );
    return ports;
  }

  /** A mapping with no parent yet gets its route in a later pass. */
  apply(
    reads: ClusterReads,
    writes: ClusterWrites,
    changes: Changes,
    ports: ReadonlyMap<Mapping, number>,
    parentOf: (mapping: Mapping) => ParentRef | undefined,
  ): Promise<boolean> {
    const { wanted, unwanted } = changes;
    const removals: Promise<boolean>[] = this.entries
      .filter((entry) => unwanted.has(entry))
      .map(({ protocol, route }) => this.#limit(() => writes.delete(this.#served[protocol]!, route)));
    const puts: Promise<boolean>[] = wanted.flatMap((mapping) => {
      const parent: ParentRef | undefined = parentOf(mapping);
      const route: Route | undefined = parent && this.#routeFor(mapping, parent, ports.get(mapping)!);
      if (!route || covers(this.find(mapping), route)) return [];
      const kind: Kind<Route> = this.#served[mapping.protocol]!;
      return this.#limit(async () => {
        try {
          return await this.#put(reads, writes, kind, route, this.find(mapping));
        } catch (error) {
          // A missing namespace, a quota or a policy concerns this forward alone.
          if (!(error instanceof Declined)) throw error;
          changes.refuse(mapping, new BerthError("back-end-refused", error.message, { cause: error }));
          return false;
        }
      });
    });
    return anyWrote([...removals, ...puts]);
  }

  async #put(
    reads: ClusterReads,
    writes: ClusterWrites,
    kind: Kind<Route>,
    route: Route,
    present: Route | undefined,
  ): Promise<true> {
    if (present) return writes.patch(kind, present, route);
    try {
      return await writes.create(kind, route);
    } catch (error) {
      // A route that has lost its label is in no list.
      const found = error instanceof Outdated && (await reads.connection.get(kind, route.metadata));
      if (!found || found.metadata.labels?.[gatewayLabel] === this.#tag) throw error;
      return writes.patch(kind, found, route);
    }
  }

  #nameFor(port: number): string {
    return `berth-${port}-${this.#tag}`;
  }

  #routeFor({ namespace, holder, port, target }: Mapping, parent: ParentRef, targetPort: number): Route {
    const backend = { group: "", kind: "Service", name: target.service, port: targetPort, weight: 1 };
    return {
      metadata: {
        namespace,
        name: this.#nameFor(port),
        labels: { ...ownLabels, [gatewayLabel]: this.#tag },
        annotations: { [forwardAnnotation]: holder.slice(namespace.length + 1) },
      },
      spec: { parentRefs: [parent], rules: [{ backendRefs: [backend] }] },
    };
  }
}
