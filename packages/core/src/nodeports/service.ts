import type { Place, Use } from "../uses/index.ts";
import { isRequested, isUntidy } from "./managed-fields.ts";
import { type MoveRecord, readMoveRecord } from "./move-record.ts";
import type { ServiceObject } from "./service-object.ts";

export type Policy = "Cluster" | "Local";

/** A field of a Service that has, or could have, a node port. */
export interface Slot {
  /** Such as `443/TCP`, or `healthCheckNodePort`. It survives a reordering of the ports. */
  readonly id: string;
  /** Its place in `spec.ports`. Undefined for the health check port. */
  readonly index: number | undefined;
  readonly name: string;
  readonly port: number;
  readonly nodePort: number | undefined;
  /** Whether a manifest asked for this number, here or on a twin. */
  readonly requested: boolean;
}

/** A Service, as far as node ports go. */
export interface ServicePorts {
  /** `namespace/name`. */
  readonly key: string;
  readonly namespace: string;
  readonly name: string;
  readonly uid: string | undefined;
  /** Undefined for a manifest. */
  readonly resourceVersion: string | undefined;
  readonly createdAt: number;
  readonly type: string;
  /** Undefined where a manifest leaves it out. */
  readonly policy: Policy | undefined;
  /** False if entries that name no node port get none. */
  readonly allocates: boolean;
  /** Empty for a type without node ports. A LoadBalancer has a health check slot under either policy. */
  readonly slots: readonly Slot[];
  readonly moved: MoveRecord | undefined;
  readonly untidy: boolean;
}

const healthCheckId = "healthCheckNodePort";
export const policyId = "externalTrafficPolicy";

function slotsOf(service: ServiceObject): Slot[] {
  const { type, ports: entries = [], healthCheckNodePort } = service.spec ?? {};
  if (type !== "NodePort" && type !== "LoadBalancer") return [];
  const requested = new Set<number | undefined>();
  for (const entry of entries)
    if (entry.nodePort && isRequested(service, entry)) requested.add(entry.nodePort);
  const slots: Slot[] = entries.map(({ name = "", port, protocol = "TCP", nodePort }, index) => ({
    id: `${port}/${protocol}`,
    index,
    name,
    port,
    nodePort: nodePort || undefined,
    requested: requested.has(nodePort),
  }));
  if (type === "NodePort") return slots;
  const nodePort: number | undefined = healthCheckNodePort || undefined;
  const asked: boolean = nodePort !== undefined && isRequested(service);
  return slots.concat({ id: healthCheckId, index: undefined, name: "", port: 0, nodePort, requested: asked });
}

export function readService(service: ServiceObject): ServicePorts {
  const { metadata, spec } = service;
  const namespace: string = metadata.namespace ?? "default";
  const { name } = metadata;
  return {
    key: `${namespace}/${name}`,
    namespace,
    name,
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion,
    createdAt: Date.parse(metadata.creationTimestamp ?? ""),
    type: spec?.type ?? "ClusterIP",
    policy: spec?.externalTrafficPolicy as Policy | undefined,
    allocates: spec?.type !== "LoadBalancer" || spec.allocateLoadBalancerNodePorts !== false,
    slots: slotsOf(service),
    moved: readMoveRecord(metadata),
    untidy: isUntidy(service),
  };
}

export function isHealthCheck(slot: Pick<Slot, "index">): boolean {
  return slot.index === undefined;
}

/** Entries for one port under several protocols. They share a node port, and move together. */
export function areTwins(a: Slot, b: Slot): boolean {
  return a.port === b.port && a.nodePort === b.nodePort;
}

/** Each number once. */
export function nodePortsOf(service: ServicePorts | undefined): number[] {
  return [...new Set(service?.slots.flatMap(({ nodePort }) => nodePort ?? []))];
}

export function fieldOf({ index }: Pick<Slot, "index">): string {
  return index === undefined ? `spec.${healthCheckId}` : `spec.ports[${index}].nodePort`;
}

export function placeOf({ namespace, name }: ServicePorts, field?: string): Place {
  return { kind: "Service", namespace, name, ...(field && { field }) };
}

/** A use for each field that has a node port. Twins give one each. */
export function nodePortUses(object: ServiceObject): Use<number>[] {
  const service: ServicePorts = readService(object);
  return service.slots.flatMap((slot): Use<number> | [] => {
    if (slot.nodePort === undefined) return [];
    return {
      role: isHealthCheck(slot) ? "healthCheckNodePort" : "nodePort",
      value: slot.nodePort,
      place: placeOf(service, fieldOf(slot)),
      protocol: slot.id.split("/")[1] ?? "TCP",
    };
  });
}
