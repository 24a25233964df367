import { type Static, Type } from "typebox";
import { canonical } from "../values/index.ts";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, evict, oneOf, port, statusFields, strict } from "./fields.ts";
import { attempt, type Problem } from "./problems.ts";

const { Optional } = Type;

const spec = strict({
  service: strict(
    { namespace: dnsLabel("Its namespace."), name: dnsLabel("Its name.") },
    "The Service, which need not exist yet.",
  ),
  nodePorts: Optional(
    Type.Record(Type.String(), port("The node port."), {
      maxProperties: 1024,
      description: "Node ports by Service port name, or by port number where the port has no name.",
    }),
  ),
  healthCheckNodePort: Optional(port("The health check port of a LoadBalancer Service with policy Local.")),
  externalTrafficPolicy: Optional(oneOf(["Cluster", "Local"], "The policy that the Service must have.")),
  loadBalancer: Optional(
    strict(
      {
        addresses: Optional(
          Type.Array(Type.String({ maxLength: 64 }), {
            maxItems: 64,
            description: "Addresses kept for the Service.",
          }),
        ),
        nodeAddresses: Optional(Type.Boolean({ description: "List every Node's InternalIP before those." })),
      },
      "What the Service's load-balancer status must list.",
    ),
  ),
  evict: Optional(evict("AutoAssigned")),
});

const status = strict(statusFields);

export type PinSpec = Static<typeof spec>;
export type Pin = ResourceOf<"Pin", PinSpec, Static<typeof status>>;

/** The node ports that a pin names, its health check port included. */
export function pinnedNodePorts({ nodePorts = {}, healthCheckNodePort }: PinSpec): number[] {
  const ports: number[] = Object.values(nodePorts);
  return [...new Set(healthCheckNodePort ? [...ports, healthCheckNodePort] : ports)];
}

function* check(pin: PinSpec): Iterable<Problem> {
  const { nodePorts = {}, healthCheckNodePort, externalTrafficPolicy, loadBalancer } = pin;
  if (pinnedNodePorts(pin).length === 0 && !externalTrafficPolicy && !loadBalancer) {
    yield { field: "", cause: "give nodePorts, healthCheckNodePort, externalTrafficPolicy or loadBalancer" };
  }
  if (healthCheckNodePort && Object.values(nodePorts).includes(healthCheckNodePort)) {
    yield { field: "healthCheckNodePort", cause: `${healthCheckNodePort} is in nodePorts too` };
  }
  if (healthCheckNodePort && externalTrafficPolicy === "Cluster") {
    yield { field: "healthCheckNodePort", cause: "only a Service with externalTrafficPolicy Local has one" };
  }
  if (loadBalancer && !loadBalancer.addresses?.length && !loadBalancer.nodeAddresses) {
    yield { field: "loadBalancer", cause: "give addresses, nodeAddresses or both" };
  }
  for (const [index, address] of (loadBalancer?.addresses ?? []).entries()) {
    yield* attempt(`loadBalancer.addresses[${index}]`, () => canonical("Address", address));
  }
}

export const pin: Definition<typeof spec, typeof status> = {
  plural: "pins",
  namespaced: false,
  description: "Values that one named Service must have, whether or not it exists yet.",
  spec,
  status,
  check,
  columns: [
    { name: "Namespace", jsonPath: ".spec.service.namespace" },
    { name: "Service", jsonPath: ".spec.service.name" },
    { name: "Node-Ports", jsonPath: ".spec.nodePorts" },
  ],
};
