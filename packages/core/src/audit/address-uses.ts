import { messageOf } from "../errors/index.ts";
import { type Finding, finding } from "../findings/index.ts";
import {
  addressUses,
  requestedAddresses,
  statusAddresses,
  withFixedRequests,
} from "../loadbalancers/index.ts";
import { type Node, nodeAddresses } from "../podcidrs/index.ts";
import { describeObject, type Role } from "../uses/index.ts";
import { canonical, maskSubnet } from "../values/index.ts";
import type { Inventory } from "./inventory.ts";
import { placeIn, type Seen, type SeenUse } from "./seen.ts";
import type { Service } from "./services.ts";

export type ServiceAddress = SeenUse<string, Service>;

/** Whether its load balancer has given the Service the address. */
export function isGranted({ on, value }: ServiceAddress): boolean {
  return statusAddresses(on.object).includes(value);
}

/** The addresses and subnets on objects, in canonical form, and a finding for each field that has neither. */
export class AddressUses {
  /** Load-balancer addresses and external IPs. */
  readonly outside: ServiceAddress[] = [];
  readonly cluster: ServiceAddress[] = [];
  readonly serviceRanges: SeenUse<string>[] = [];
  readonly nodes: SeenUse<string>[] = [];
  readonly malformed: Finding[] = [];

  constructor(services: readonly Seen<Service>[], { nodes, serviceCidrs }: Inventory) {
    for (const service of services) this.#addService(service);
    for (const node of nodes.values()) this.#addNode(node);
    for (const on of serviceCidrs.values()) {
      on.object.spec?.cidrs?.forEach((cidr, index) => {
        this.serviceRanges.push(...this.#read(on, "serviceRange", `spec.cidrs[${index}]`, cidr));
      });
    }
  }

  #addService(on: Seen<Service>): void {
    const { type, clusterIP, clusterIPs, externalIPs } = on.object.spec;
    if (clusterIP && clusterIP !== "None") {
      this.cluster.push(...this.#read(on, "clusterAddress", "spec.clusterIP", clusterIP));
    }
    clusterIPs?.forEach((ip, index) => {
      if (!ip || ip === "None" || ip === clusterIP) return;
      this.cluster.push(...this.#read(on, "clusterAddress", `spec.clusterIPs[${index}]`, ip));
    });
    if (type !== "LoadBalancer" && !externalIPs) return;
    const service = withFixedRequests(on.object);
    for (const use of addressUses(service)) this.outside.push({ ...use, on });
    externalIPs?.forEach((ip, index) => this.#read(on, "externalAddress", `spec.externalIPs[${index}]`, ip));
    const { problem } = requestedAddresses(service);
    if (problem) this.#refuse(on, problem.field, problem.message);
  }

  #addNode(on: Seen<Node>): void {
    for (const value of nodeAddresses(on.object)) {
      this.nodes.push({ role: "nodeAddress", value, place: { ...on.place, field: "status.addresses" }, on });
    }
    const { podCIDR, podCIDRs } = on.object.spec ?? {};
    if (podCIDR) this.#read(on, "podCidr", "spec.podCIDR", podCIDR);
    podCIDRs?.forEach(
      (cidr, index) => cidr === podCIDR || this.#read(on, "podCidr", `spec.podCIDRs[${index}]`, cidr),
    );
  }

  #read<T>(on: Seen<T>, role: Role, field: string, text: string): SeenUse<string, T>[] {
    try {
      const value: string = role.endsWith("Address") ? String(canonical("Address", text)) : maskSubnet(text);
      return [{ role, value, place: { ...on.place, field }, on }];
    } catch (error) {
      this.#refuse(on, field, `${field}: ${messageOf(error)}`);
      return [];
    }
  }

  #refuse(on: Seen, field: string, cause: string): void {
    const message = `${describeObject(on.place)}, ${cause}`;
    this.malformed.push(
      finding("invalid-value", {
        message,
        holders: [placeIn(on, field)],
        wayOut: "Correct the field, or remove it.",
      }),
    );
  }
}
