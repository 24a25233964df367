import { createHash } from "node:crypto";
import { BerthError } from "@berth/core/errors";
import { type BackEndSpec, matchesSelector, type Protocol } from "@berth/core/resources";
import { keyOf, namespaces } from "@berth/kube/objects";
import type { ClusterReads } from "../cluster/reads.ts";
import { ClusterWrites, isOwn } from "../cluster/writes.ts";
import type { BackEnd, Changes, Mapping, Reading, Standing } from "../publishing/back-end.ts";
import { discover, gateways, type Parent, type Route, type Served } from "./api.ts";
import { Listeners, type Parents } from "./listeners.ts";
import { readiness } from "./readiness.ts";
import { gatewayLabel, Routes } from "./routes.ts";

type Spec = NonNullable<BackEndSpec["gateway"]>;

/** Publishes a forward as a listener, on the Gateway or a ListenerSet of it, and a route that names the listener. */
export class GatewayBackEnd implements BackEnd {
  readonly #spec: Spec;
  readonly #reads: ClusterReads;
  readonly #writes: ClusterWrites;
  /** Stands for the Gateway in names and labels, which have no room for its own. It is stored. */
  readonly #tag: string;

  constructor(spec: Spec, reads: ClusterReads) {
    this.#spec = spec;
    this.#reads = reads;
    this.#writes = new ClusterWrites(reads);
    this.#tag = createHash("sha256").update(keyOf(spec)).digest("hex").slice(0, 10);
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    this.#reads.watch(onChange, signal);
  }

  async read(afterWrite: boolean): Promise<Reading> {
    if (!afterWrite) this.#reads.expire();
    const served: Served = await this.#reads.once("kinds", discover);
    const list = async (protocol: Protocol): Promise<Route[]> =>
      served[protocol] ? this.#reads.list(served[protocol], [gatewayLabel, this.#tag]) : [];
    const [parents, TCP, UDP] = await Promise.all([this.#parents(served), list("TCP"), list("UDP")]);
    const listeners = new Listeners(parents, `berth-${this.#tag}`);
    const routes = new Routes(this.#tag, served, { TCP, UDP }, (slot) => listeners.admits(slot));
    const addresses: string[] | undefined = parents.gateway?.status?.addresses?.map(({ value }) => value);

    const apply = async (changes: Changes): Promise<boolean> => {
      for (const mapping of changes.wanted) {
        const objection: string | undefined = this.#objection(mapping, parents, served);
        if (objection) changes.refuse(mapping, new BerthError("back-end-refused", objection));
      }
      const ports: Map<Mapping, number> = await routes.targetPorts(this.#reads, changes);
      const wrote: boolean = await listeners.apply(this.#writes, changes);
      return (
        (await routes.apply(
          this.#reads,
          this.#writes,
          changes,
          ports,
          (mapping) => listeners.find(mapping)?.ref,
        )) || wrote
      );
    };
    const standing = (mapping: Mapping): Standing | undefined => {
      const [listener, route] = [listeners.find(mapping), routes.find(mapping)];
      return listener && route && { ...readiness(route, listener, parents.gateway), addresses };
    };
    return { entries: [...listeners.entries, ...routes.entries], apply, standing };
  }

  async #parents({ listenerSets: setKind }: Served): Promise<Parents> {
    const { namespace, name } = this.#spec;
    const [gateway, all] = await Promise.all([
      this.#reads.get(gateways, this.#spec),
      setKind ? this.#reads.list(setKind) : [],
    ]);
    const own: Parent[] = [];
    const foreign: Parent[] = [];
    for (const set of all) {
      const { metadata, spec } = set;
      if (spec.parentRef?.name !== name || (spec.parentRef.namespace ?? metadata.namespace) !== namespace)
        continue;
      if (isOwn(set) && metadata.namespace === namespace) own.push(set);
      else if (await this.#admits(gateway, metadata.namespace!)) foreign.push(set);
    }
    return { gateway, own, foreign, setKind, admitsOwn: await this.#admits(gateway, namespace) };
  }

  /** Whether the Gateway takes ListenerSets from a namespace. Those from any other hold no port. */
  async #admits(gateway: Parent | undefined, name: string): Promise<boolean> {
    const { from, selector } = gateway?.spec.allowedListeners?.namespaces ?? {};
    if (from !== "Selector") return from === "All" || (from === "Same" && name === this.#spec.namespace);
    const namespace = await this.#reads.once(`Namespace ${name}`, (connection) =>
      connection.get(namespaces, { name }),
    );
    return selector !== undefined && matchesSelector(selector, namespace?.metadata.labels);
  }

  #objection({ protocol, proxyProtocol }: Mapping, { gateway }: Parents, served: Served): string | undefined {
    if (!gateway)
      return `There is no Gateway ${keyOf(this.#spec)}. Create it, or correct the pool's forward.gateway.`;
    if (!served[protocol]) {
      return `The cluster serves no ${protocol}Route. Install its CRD: it is in Gateway API 1.6, and in the experimental channel before that.`;
    }
    return (
      proxyProtocol &&
      "The Gateway API has no setting for the PROXY protocol. Leave out proxyProtocol, and set it in the Gateway's controller."
    );
  }
}
