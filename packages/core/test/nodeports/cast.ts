import type { ClaimRecord } from "../../src/ledger/index.ts";
import {
  type NodePortState,
  type Observation,
  observeNodePorts,
  type ServiceObject,
} from "../../src/nodeports/index.ts";

export interface Entry {
  name?: string;
  port?: number;
  protocol?: string;
  nodePort?: number;
  /** A manifest asked for the number. */
  asked?: boolean;
}

/** A stored Service. A plain number is an auto-assigned port named `p0`, `p1` and so on. */
export function stored(
  key: string,
  entries: (number | Entry)[],
  spec: object = {},
  metadata: object = {},
): ServiceObject {
  const [namespace, name] = key.split("/") as [string, string];
  const ports = entries.map((entry, at) => ({
    name: `p${at}`,
    port: 80 + at,
    protocol: "TCP",
    ...(typeof entry === "number" ? { nodePort: entry } : entry),
  }));
  const owned = ports
    .filter((entry) => (entry as Entry).asked)
    .map(({ port, protocol }) => [`k:${JSON.stringify({ port, protocol })}`, { "f:nodePort": {} }]);
  const managedFields = [
    { manager: "helm", fieldsV1: { "f:spec": { "f:ports": Object.fromEntries(owned) } } },
  ];
  return {
    metadata: {
      namespace,
      name,
      resourceVersion: "1",
      creationTimestamp: "2026-01-01T00:00:00Z",
      managedFields,
      ...metadata,
    },
    spec: { type: "NodePort", externalTrafficPolicy: "Cluster", ports, ...spec },
  };
}

export const local = (healthCheckNodePort?: number) => ({
  type: "LoadBalancer",
  externalTrafficPolicy: "Local",
  healthCheckNodePort,
});

function resource(kind: string, name: string, spec: object, creationTimestamp = "2026-02-01T00:00:00Z"): any {
  return {
    apiVersion: "berth.dev/v1alpha1",
    kind,
    metadata: { name, creationTimestamp, generation: 1 },
    spec,
  };
}

export function pin(
  name: string,
  key: string,
  nodePorts: Record<string, number>,
  more: object = {},
  createdAt?: string,
) {
  const [namespace, service] = key.split("/");
  return resource("Pin", name, { service: { namespace, name: service }, nodePorts, ...more }, createdAt);
}

export const reservation = (name: string, values: (number | string)[], more: object = {}) =>
  resource("Reservation", name, { type: "NodePort", values, ...more });

export const team = (name: string, ranges: (number | string)[], more: object = {}) =>
  resource("Pool", name, { type: "NodePort", ranges, exclusive: true, namespaces: [name], ...more });

export function claim(key: string, port: number, target?: { service: string; port?: string }): ClaimRecord {
  const [namespace, name] = key.split("/") as [string, string];
  const allocations = [{ pool: "ports", type: "NodePort" as const, values: [port] }];
  return {
    kind: "Claim",
    namespace,
    name,
    state: "live",
    revision: 1,
    createdAt: 0,
    requests: [{ pool: "ports", for: target }],
    allocations,
  };
}

/** A cluster whose node ports are 30000 to 30009, unless told otherwise. */
export function cluster(
  services: ServiceObject[],
  resources: any[],
  more: Partial<Observation> = {},
): NodePortState {
  return observeNodePorts({ services, resources, range: { first: 30_000, last: 30_009 }, ...more });
}
