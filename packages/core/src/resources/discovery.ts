import { type Static, Type } from "typebox";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, objectName, port, statusFields, strict } from "./fields.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

const spec = strict({
  clusterName: objectName("Names end in .internal.<clusterName>."),
  kops: Optional(
    strict(
      {
        etcdClusters: Optional(
          Type.Array(dnsLabel("An etcd cluster."), { description: "Such as main and events." }),
        ),
      },
      "Keep kOps' set of Services.",
    ),
  ),
  endpoints: Optional(
    Type.Array(
      strict({
        name: dnsLabel("The component."),
        port: port("The port that it listens on."),
        selector: Type.Record(Type.String(), Type.String(), { description: "The labels of its Pods." }),
      }),
      { description: "Keep a Service for each of these." },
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

function* check({ kops, endpoints = [] }: DiscoverySpec): Iterable<Problem> {
  if (!kops && endpoints.length === 0) yield { field: "", cause: "give kops, endpoints or both" };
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
