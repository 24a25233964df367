import { type Static, Type } from "typebox";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, objectName, oneOf, port, statusFields, strict } from "./fields.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

const spec = strict({
  clusterName: objectName("Host names end in .internal.<clusterName>."),
  namespace: Optional(
    dnsLabel("Where the Services, and the Pods that they select, are. Default kube-system."),
  ),
  kops: Optional(
    strict(
      {
        etcdClusters: Optional(
          Type.Array(oneOf(["main", "events", "cilium", "leases"], "One of kOps' etcd clusters."), {
            maxItems: 4,
            description: "The etcd clusters that get a Service too.",
          }),
        ),
      },
      "Keep kOps' Services: api-internal, kops-controller-internal and etcd-<name>-internal.",
    ),
  ),
  endpoints: Optional(
    Type.Array(
      strict({
        name: dnsLabel("The component. Its host name is <name>.internal.<clusterName>."),
        port: port("The TCP port that it listens on."),
        selector: Type.Record(Type.String(), Type.String({ maxLength: 63 }), {
          maxProperties: 64,
          description: "The labels of its Pods.",
        }),
        service: Optional(dnsLabel("The name of its Service. Default <name>-internal.")),
        portName: Optional(dnsLabel("The name of the Service's port. Default https.")),
      }),
      { maxItems: 256, description: "Keep a headless Service for each of these." },
    ),
  ),
  hostsConfigMap: Optional(
    strict(
      { namespace: dnsLabel("Its namespace."), name: objectName("Its name.") },
      "Keep this ConfigMap's `hosts` key in step with the Services' ready addresses.",
    ),
  ),
});

const status = strict(statusFields);

export type DiscoverySpec = Static<typeof spec>;
export type Discovery = ResourceOf<"Discovery", DiscoverySpec, Static<typeof status>>;

/** One Service that a Discovery keeps. */
export interface Component {
  /** Where the spec asks for it. */
  readonly field: string;
  /** What comes before .internal in its host name. */
  readonly name: string;
  readonly service: string;
  readonly port: number;
  readonly portName: string;
  readonly selector: Readonly<Record<string, string>>;
}

const etcdClientPorts = { main: 4001, events: 4002, cilium: 4003, leases: 4004 } as const;

function kopsComponents({ etcdClusters = [] }: NonNullable<DiscoverySpec["kops"]>): Component[] {
  // kops-controller runs on each control-plane host's own network, so its Pods' addresses are the API servers' too.
  const controller = { field: "kops", portName: "https", selector: { "k8s-app": "kops-controller" } };
  return [
    { ...controller, name: "api", service: "api-internal", port: 443 },
    { ...controller, name: "kops-controller", service: "kops-controller-internal", port: 3988 },
    ...etcdClusters.map((cluster, index) => ({
      field: `kops.etcdClusters[${index}]`,
      name: `${cluster}.etcd`,
      service: `etcd-${cluster}-internal`,
      port: etcdClientPorts[cluster],
      portName: "https",
      selector: { "k8s-app": `etcd-manager-${cluster}` },
    })),
  ];
}

export function componentsOf({ kops, endpoints = [] }: DiscoverySpec): Component[] {
  return [
    ...(kops ? kopsComponents(kops) : []),
    ...endpoints.map((endpoint, index) => ({
      field: `endpoints[${index}]`,
      service: `${endpoint.name}-internal`,
      portName: "https",
      ...endpoint,
    })),
  ];
}

function* check(input: DiscoverySpec): Iterable<Problem> {
  const components: Component[] = componentsOf(input);
  if (components.length === 0) yield { field: "", cause: "give kops, endpoints or both" };
  const seen = new Set<string>();
  for (const { field, name, service, selector } of components) {
    if (seen.has(service)) yield { field, cause: `Service ${service} is asked for twice` };
    seen.add(service);
    if (!/^[a-z].{0,62}$/.test(service)) {
      yield {
        field,
        cause: `a Service's name starts with a letter and has at most 63 characters, unlike ${service}`,
      };
    }
    if (Object.keys(selector).length === 0)
      yield { field: `${field}.selector`, cause: "needs at least one label" };
    if (`${name}.internal.${input.clusterName}`.length > 253) {
      yield { field, cause: "its host name would have more than 253 characters" };
    }
  }
}

export const discovery: Definition<typeof spec, typeof status> = {
  plural: "discoveries",
  namespaced: false,
  description: "Headless Services, and host names, for control-plane components.",
  spec,
  status,
  check,
  columns: [{ name: "Cluster", jsonPath: ".spec.clusterName" }],
};
