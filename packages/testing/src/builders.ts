import {
  type ConfigMap,
  type Metadata,
  type Node,
  refOf,
  type Service,
  type ServiceSpec,
} from "@berth/kube/objects";

/** `key` is `namespace/name`, or a name in the default namespace. */
function namespaced(key: string, more?: Partial<Metadata>): Metadata {
  return { namespace: "default", ...refOf(key), ...more };
}

/** A NodePort Service with one port, `http`, unless `spec` says otherwise. */
export function service(key: string, spec: ServiceSpec = {}, metadata?: Partial<Metadata>): Service {
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata: namespaced(key, metadata),
    spec: { type: "NodePort", ports: [{ name: "http", port: 80 }], ...spec },
  };
}

/** A NodePort Service with these named ports, numbered from 80. Undefined leaves the node port to the API server. */
export function nodePortService(
  key: string,
  nodePorts: Record<string, number | undefined>,
  spec?: ServiceSpec,
): Service {
  const ports = Object.entries(nodePorts).map(([name, nodePort], at) => ({
    name,
    port: 80 + at,
    ...(nodePort && { nodePort }),
  }));
  return service(key, { ports, ...spec });
}

export function nodePortsOf(object: Service | undefined): (number | undefined)[] {
  return object?.spec.ports?.map(({ nodePort }) => nodePort) ?? [];
}

export interface NodeFacts {
  readonly labels?: Record<string, string>;
  readonly podCIDRs?: string[];
  readonly internalIPs?: string[];
}

export function node(name: string, { labels, podCIDRs, internalIPs = [] }: NodeFacts = {}): Node {
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels },
    spec: { podCIDR: podCIDRs?.[0], podCIDRs },
    status: { addresses: internalIPs.map((address) => ({ type: "InternalIP", address })) },
  };
}

export function configMap(
  key: string,
  data: Record<string, string> = {},
  metadata?: Partial<Metadata>,
): ConfigMap {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: namespaced(key, metadata), data };
}

/** One of Berth's own resources. `key` is a name, or `namespace/name` for a Claim or a Forward. */
export function resource<const K extends string, const S>(
  kind: K,
  key: string,
  spec: S,
): { apiVersion: "berth.dev/v1alpha1"; kind: K; metadata: Metadata; spec: S } {
  return { apiVersion: "berth.dev/v1alpha1", kind, metadata: refOf(key), spec };
}
