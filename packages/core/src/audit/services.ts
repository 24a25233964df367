import type { Seen } from "./seen.ts";
import { asIs, fields, flag, integer, listOf, oneOf, text, textMap, word } from "./shape.ts";
import { protocol } from "./workloads.ts";

const shape = fields({
  metadata: fields({
    uid: text,
    resourceVersion: text,
    creationTimestamp: text,
    labels: textMap,
    annotations: textMap,
    managedFields: listOf(asIs<object>()),
  }),
  spec: fields({
    type: oneOf("ClusterIP", "NodePort", "LoadBalancer", "ExternalName"),
    ports: listOf(fields({ name: text, port: integer, nodePort: integer, protocol })),
    selector: textMap,
    clusterIP: word("None"),
    clusterIPs: listOf(word("None")),
    externalIPs: listOf(text),
    externalTrafficPolicy: oneOf("Cluster", "Local"),
    healthCheckNodePort: integer,
    allocateLoadBalancerNodePorts: flag,
    loadBalancerClass: text,
    loadBalancerIP: text,
  }),
  status: fields({ loadBalancer: fields({ ingress: listOf(fields({ ip: text })) }) }),
});

type Read = ReturnType<typeof shape>;
type Spec = NonNullable<Read["spec"]>;
type Port = NonNullable<Spec["ports"]>[number] & { port: number };

/** What the audit keeps of a Service. */
export interface Service {
  metadata: Omit<NonNullable<Read["metadata"]>, "managedFields"> & {
    namespace?: string;
    name: string;
    managedFields?: { fieldsV1?: Record<string, unknown> }[];
  };
  spec: Omit<Spec, "ports"> & { ports?: Port[] };
  status?: Read["status"];
  /** Its manifest names a node port and no type. */
  untyped?: boolean;
}

export function readService(namespace: string | undefined, name: string, input: object): Service {
  const { metadata, spec = {}, status } = shape(input);
  // A patch may set a node port and leave the type to the manifest that it is for.
  const untyped: boolean = !spec.type && !!spec.ports?.some(({ nodePort }) => nodePort);
  spec.type ||= untyped ? "NodePort" : undefined;
  return { metadata: { ...metadata, namespace, name }, spec: spec as Service["spec"], status, untyped };
}

/** Whether a definition says what the Service's ports are. A kustomize patch often does not. */
export function isWhole({ spec }: Service): boolean {
  return spec.ports !== undefined;
}

/** The Service once a manifest is applied over it. As in the API server, values that were assigned stay. */
export function applyOver(live: Service, manifest: Seen<Service>): Seen<Service> {
  const { metadata, spec: asked } = manifest.object;
  const kept = new Set<string>();
  const spec: Service["spec"] = isWhole(manifest.object) ? { ...asked } : { ...live.spec, ...asked };
  const keep = (key: "clusterIP" | "clusterIPs" | "healthCheckNodePort", ...paths: string[]): void => {
    if (asked[key]) return;
    Object.assign(spec, { [key]: live.spec[key] });
    for (const path of paths) kept.add(path);
  };
  const balanced: boolean = spec.type === "LoadBalancer";
  if (spec.type !== "ExternalName" && !asked.clusterIP && !asked.clusterIPs) {
    keep("clusterIP", "spec.clusterIP");
    keep("clusterIPs", "spec.clusterIPs[0]", "spec.clusterIPs[1]");
  }
  if (balanced && spec.externalTrafficPolicy === "Local")
    keep("healthCheckNodePort", "spec.healthCheckNodePort");
  if (balanced || spec.type === "NodePort") {
    const named = new Set(asked.ports?.map(({ nodePort }) => nodePort));
    spec.ports = spec.ports?.map((port, index) => {
      const { nodePort } = live.spec.ports?.find(({ name }) => (name ?? "") === (port.name ?? "")) ?? {};
      if (asked.ports?.[index]?.nodePort || !nodePort || named.has(nodePort)) return port;
      kept.add(`spec.ports[${index}].nodePort`);
      return { ...port, nodePort };
    });
  }
  const status: Service["status"] = balanced ? live.status : undefined;
  status?.loadBalancer?.ingress?.forEach((_, index) => kept.add(`status.loadBalancer.ingress[${index}].ip`));
  // If the manifest names no node port, the cluster's record of who chose each one still stands.
  const silent: boolean = !asked.healthCheckNodePort && !asked.ports?.some(({ nodePort }) => nodePort);
  const { resourceVersion, managedFields } = silent ? live.metadata : ({} as Service["metadata"]);
  const own = { ...metadata, resourceVersion, managedFields };
  return { ...manifest, stored: false, kept, object: { metadata: own, spec, status } };
}
