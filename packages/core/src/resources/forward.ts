import { type Static, Type } from "typebox";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, intOrString, objectName, oneOf, port, statusFields, strict } from "./fields.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

const spec = strict({
  pool: objectName("A Port pool with a back end."),
  port: Optional(port("The outside port. Default: any free one.")),
  protocols: Optional(
    Type.Array(oneOf(["TCP", "UDP"], "A protocol."), {
      minItems: 1,
      maxItems: 2,
      description: "Default: TCP.",
    }),
  ),
  target: strict(
    {
      service: dnsLabel("A Service in the forward's namespace."),
      port: intOrString("Its port, by number or name."),
    },
    "Where the traffic goes.",
  ),
});

const status = strict({ ...statusFields, port: Optional(port("The outside port.")) });

export type ForwardSpec = Static<typeof spec>;
export type Forward = ResourceOf<"Forward", ForwardSpec, Static<typeof status>>;

function* check({ protocols = [] }: ForwardSpec): Iterable<Problem> {
  if (new Set(protocols).size < protocols.length)
    yield { field: "protocols", cause: "names one protocol twice" };
}

export const forward: Definition<typeof spec, typeof status> = {
  plural: "forwards",
  namespaced: true,
  description: "A claimed port on an ingress, routed to a Service.",
  spec,
  status,
  check,
  columns: [
    { name: "Pool", jsonPath: ".spec.pool" },
    { name: "Port", jsonPath: ".status.port", type: "integer" },
    { name: "Service", jsonPath: ".spec.target.service" },
  ],
};
