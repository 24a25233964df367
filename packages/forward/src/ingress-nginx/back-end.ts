import { BerthError } from "@berth/core/errors";
import { type BackEndSpec, type Protocol, protocols } from "@berth/core/resources";
import { unless } from "@berth/kube/connection";
import { configMaps, services } from "@berth/kube/objects";
import type { ClusterReads } from "../cluster/reads.ts";
import { ClusterWrites } from "../cluster/writes.ts";
import {
  type BackEnd,
  type Changes,
  type Entry,
  type Mapping,
  type Reading,
  slotOf,
  type Standing,
} from "../publishing/back-end.ts";
import { StreamMap } from "./config-map.ts";
import { ControllerService } from "./controller-service.ts";
import { admissionPort, skippedEntries, unservable } from "./entries.ts";

type Spec = NonNullable<BackEndSpec["ingressNginx"]>;

const fields = { TCP: "tcpConfigMap", UDP: "udpConfigMap" } as const;
const seatOf = (mapping: Mapping): string => `${mapping.holder} ${slotOf(mapping)}`;

/** Publishes on a running ingress-nginx: an entry in a ConfigMap, and a port on the controller's Service. */
export class IngressNginxBackEnd implements BackEnd {
  readonly #spec: Spec;
  readonly #reads: ClusterReads;
  readonly #writes: ClusterWrites;
  /** Node ports as last seen, for a reset that takes the Service's annotations too. */
  #nodePorts = new Map<string, number | undefined>();

  constructor(spec: Spec, reads: ClusterReads) {
    this.#spec = spec;
    this.#reads = reads;
    this.#writes = new ClusterWrites(reads);
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    this.#reads.watch(onChange, signal);
  }

  async read(afterWrite: boolean): Promise<Reading> {
    if (!afterWrite) this.#reads.expire();
    const { namespace, service: name } = this.#spec;
    const admission = { namespace, name: `${name}-admission` };
    const [object, webhook, ...maps] = await Promise.all([
      this.#reads.get(services, { namespace, name }),
      this.#reads.once("admission", (connection) => unless(connection.get(services, admission), 403)),
      ...protocols.flatMap((protocol) => (this.#spec[fields[protocol]] ? this.#readMap(protocol) : [])),
    ]);
    const mapOf = (protocol: Protocol): StreamMap | undefined =>
      maps.find((map) => map.protocol === protocol);
    const service = object && new ControllerService(object, (port, protocol) => mapOf(protocol)?.at(port));
    const entries: Entry[] = [
      ...skippedEntries,
      ...maps.flatMap((map) => map.entries),
      ...(service?.entries ?? []),
    ];
    if (webhook) entries.push(unservable(admissionPort, { kind: "Service", ...admission }, "TCP"));

    const standing = (mapping: Mapping): Standing | undefined => {
      if (!service?.has(mapping) || !mapOf(mapping.protocol)?.at(mapping.port)?.serves(mapping))
        return undefined;
      const message = `ingress-nginx ${namespace}/${name} has it.`;
      return {
        ready: true,
        reason: "Published",
        message,
        addresses: service.addresses,
        nodePort: service.nodePort(mapping),
      };
    };
    return { entries, standing, apply: (changes) => this.#apply(maps, service, changes) };
  }

  async #readMap(protocol: Protocol): Promise<StreamMap> {
    const ref = { namespace: this.#spec.namespace, name: this.#spec[fields[protocol]]! };
    return new StreamMap(protocol, ref, await this.#reads.get(configMaps, ref));
  }

  async #apply(
    maps: readonly StreamMap[],
    service: ControllerService | undefined,
    changes: Changes,
  ): Promise<boolean> {
    const { namespace, service: name } = this.#spec;
    for (const mapping of changes.wanted) {
      const field = fields[mapping.protocol];
      const refuse = (message: string): void =>
        changes.refuse(mapping, new BerthError("back-end-refused", message));
      if (!service)
        refuse(
          `There is no Service ${namespace}/${name}. Install ingress-nginx, or correct the pool's forward.ingressNginx.`,
        );
      else if (!this.#spec[field])
        refuse(`The pool cannot forward ${mapping.protocol}. Give it a forward.ingressNginx.${field}.`);
    }
    const former = (mapping: Mapping): number | undefined => this.#nodePorts.get(seatOf(mapping));
    if (service)
      this.#nodePorts = new Map(
        changes.wanted.map((one) => [seatOf(one), service.nodePort(one) ?? former(one)]),
      );

    let wrote = false;
    for (const map of maps) wrote = (await map.apply(this.#writes, changes)) || wrote;
    return (await service?.apply(this.#writes, changes, former)) || wrote;
  }
}
