import { isDeepStrictEqual } from "node:util";
import type { Protocol } from "@berth/core/resources";
import { type Service, type ServicePort, services } from "@berth/kube/objects";
import { type Marks, marksOf } from "../cluster/marks.ts";
import type { ClusterWrites } from "../cluster/writes.ts";
import {
  type Changes,
  Declined,
  type Entry,
  type Mapping,
  type Place,
  slotOf,
} from "../publishing/back-end.ts";
import { portName, type StreamEntry, unservable } from "./entries.ts";

interface PortEntry extends Entry {
  readonly spec: ServicePort;
}

/** One reading of the ingress controller's Service. */
export class ControllerService {
  readonly entries: Entry[] = [];
  readonly addresses: string[];
  readonly #service: Service;
  readonly #marks: Marks;
  readonly #ports = new Map<string, PortEntry>();

  constructor(service: Service, streamAt: (port: number, protocol: Protocol) => StreamEntry | undefined) {
    const { metadata, spec, status } = (this.#service = service);
    this.#marks = marksOf(service);
    const balanced: string[] = (status?.loadBalancer?.ingress ?? []).flatMap(
      ({ ip, hostname }) => ip ?? hostname ?? [],
    );
    this.addresses = [...new Set([...balanced, ...(spec.externalIPs ?? [])])];

    for (const [index, one] of (spec.ports ?? []).entries()) {
      const { port, targetPort } = one;
      const protocol = one.protocol as Protocol;
      const place: Place = {
        kind: "Service",
        namespace: metadata.namespace,
        name: metadata.name,
        field: `spec.ports[${index}]`,
      };
      const stream: StreamEntry | undefined = streamAt(port, protocol);
      const mark: string | undefined = this.#marks.get(slotOf({ port, protocol }))?.forward;
      const serves = (mapping: Mapping): boolean =>
        stream
          ? stream.serves(mapping) || stream.mark === mapping.holder
          : mapping.established && one.name?.endsWith(portName(mapping)) === true;
      const entry: PortEntry = {
        port,
        protocol,
        place,
        mark,
        namespace: stream?.namespace,
        serves,
        spec: one,
      };
      this.entries.push(entry);
      this.#ports.set(slotOf(entry), entry);
      // The controller already listens there, for something else.
      if (typeof targetPort === "number" && targetPort !== port && !mark && !streamAt(targetPort, protocol)) {
        this.entries.push(unservable(targetPort, { ...place, field: `${place.field}.targetPort` }, protocol));
      }
    }
  }

  has(mapping: Mapping): boolean {
    return this.#ports.has(slotOf(mapping));
  }

  nodePort(mapping: Pick<Entry, "port" | "protocol">): number | undefined {
    return this.#service.spec.type === "NodePort"
      ? this.#ports.get(slotOf(mapping))?.spec.nodePort
      : undefined;
  }

  /** `former` gives the node port that a forward had before a reset. It gets that back if it is still free. */
  async apply(
    writes: ClusterWrites,
    changes: Changes,
    former: (mapping: Mapping) => number | undefined,
  ): Promise<boolean> {
    const remembered = (mapping: Mapping): number | undefined =>
      mapping.established ? (this.#marks.get(slotOf(mapping))?.nodePort ?? former(mapping)) : undefined;
    try {
      return await this.#write(writes, changes, remembered);
    } catch (error) {
      if (!(error instanceof Declined) || !changes.wanted.some((one) => !this.has(one) && remembered(one)))
        throw error;
      // The API server names the ports that it refuses, so the others can still go back.
      const isRefused = (port?: number): boolean => error.message.includes(` ${port}:`);
      const withoutRefused = (mapping: Mapping): number | undefined =>
        isRefused(remembered(mapping)) ? undefined : remembered(mapping);
      return this.#write(writes, changes, withoutRefused).catch(() =>
        this.#write(writes, changes, () => undefined),
      );
    }
  }

  #write(
    writes: ClusterWrites,
    { wanted, unwanted, withdrawn }: Changes,
    remembered: (mapping: Mapping) => number | undefined,
  ): Promise<boolean> {
    const isNodePort: boolean = this.#service.spec.type === "NodePort";
    const ports = new Map<string, ServicePort>();
    const marks: Marks = new Map();
    for (const [slot, entry] of this.#ports) {
      if (unwanted.has(entry)) continue;
      ports.set(slot, entry.spec);
      if (entry.mark) marks.set(slot, this.#marks.get(slot)!);
    }

    for (const mapping of wanted) {
      const { port, protocol, holder } = mapping;
      const slot: string = slotOf(mapping);
      const present: ServicePort | undefined = ports.get(slot);
      if (present) {
        if (marks.has(slot) && typeof present.targetPort === "number" && present.name === portName(mapping)) {
          ports.set(slot, { ...present, targetPort: port });
        }
        if (marks.has(slot) || mapping.established)
          marks.set(slot, { forward: holder, nodePort: this.nodePort(mapping) });
        continue;
      }
      // TCP and UDP share a node port, so one waits a pass for the API server to give the other its number.
      const twin: ServicePort | undefined = ports.get(
        slotOf({ port, protocol: protocol === "TCP" ? "UDP" : "TCP" }),
      );
      if (isNodePort && twin && !twin.nodePort) continue;
      const nodePort: number | undefined = isNodePort ? (twin?.nodePort ?? remembered(mapping)) : undefined;
      ports.set(slot, {
        name: portName(mapping),
        protocol,
        port,
        targetPort: port,
        ...(nodePort && { nodePort }),
      });
      marks.set(slot, { forward: holder, nodePort });
    }

    const list: ServicePort[] = [...ports.values()];
    const spec = isDeepStrictEqual(list, this.#service.spec.ports ?? [])
      ? undefined
      : { spec: { ports: list } };
    return writes.update(services, this.#service, spec, marks, withdrawn.length > 0);
  }
}
