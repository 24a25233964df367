import { type Static, Type } from "typebox";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, intOrString, objectName, oneOf, port, statusFields, strict } from "./fields.ts";
import { attempt, parse, type Problem } from "./problems.ts";

const { Optional } = Type;

export const protocols = ["TCP", "UDP"] as const;
export type Protocol = (typeof protocols)[number];

const spec = strict({
  pool: objectName("A Port pool with a back end."),
  port: Optional(port("The outside port. Default: any free one.")),
  protocols: Optional(
    Type.Array(oneOf([...protocols], "A protocol."), {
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
  proxyProtocol: Optional(
    strict(
      {
        decode: Optional(Type.Boolean({ description: "Clients send a PROXY header." })),
        encode: Optional(Type.Boolean({ description: "The target is sent a PROXY header." })),
      },
      "The PROXY protocol, for TCP through ingress-nginx.",
    ),
  ),
});

/** Where to connect. */
const reach = {
  port: port("The outside port."),
  addresses: Type.Array(Type.String(), {
    description: "The hosts that serve the port, as far as they are known.",
  }),
  endpoint: Optional(Type.String({ description: "The first address with the port, as host:port." })),
  nodePort: Optional(port("The port that reaches it on every node, behind a NodePort Service.")),
};

const status = strict({
  ...statusFields,
  ...reach,
  port: Optional(reach.port),
  addresses: Optional(reach.addresses),
});

/** A forward as the HTTP API shows it. */
export const forwardReport = strict({
  namespace: Type.String(),
  name: Type.String(),
  ...spec.properties,
  ...reach,
  protocols: Type.Array(oneOf([...protocols], "A protocol.")),
  allocations: Type.Array(strict({ pool: Type.String(), values: Type.Array(Type.Integer()) }), {
    description: "The port again, in the form that claims have.",
  }),
  ready: Type.Boolean({ description: "The back end has the forward and reports no fault." }),
  reason: Type.String({ description: "Why it is ready or not, in one word." }),
  message: Type.String(),
});

export type ForwardSpec = Static<typeof spec>;
export type ForwardReport = Static<typeof forwardReport>;
export type Forward = ResourceOf<"Forward", ForwardSpec, Static<typeof status>>;

const portNumber = port("A Service's port.");
const portName = dnsLabel("The name of a Service's port.");

function* check({ protocols: chosen = ["TCP"], target, proxyProtocol }: ForwardSpec): Iterable<Problem> {
  if (new Set(chosen).size < chosen.length) yield { field: "protocols", cause: "names one protocol twice" };
  yield* attempt("target.port", () =>
    /^-?\d+$/.test(String(target.port))
      ? parse(portNumber, Number(target.port))
      : parse(portName, target.port),
  );
  if ((proxyProtocol?.decode || proxyProtocol?.encode) && !chosen.includes("TCP")) {
    yield { field: "proxyProtocol", cause: "applies to TCP only" };
  }
}

export const forward: Definition<typeof spec, typeof status> = {
  plural: "forwards",
  namespaced: true,
  description: "A claimed port on an ingress, routed to a Service.",
  spec,
  status,
  check,
  rules: [
    {
      rule: "self.pool == oldSelf.pool && (!has(self.port) || !has(oldSelf.port) || self.port == oldSelf.port)",
      message: "pool and port cannot change: delete the Forward, or make another",
    },
  ],
  columns: [
    { name: "Pool", jsonPath: ".spec.pool" },
    { name: "Port", jsonPath: ".status.port", type: "integer" },
    { name: "Service", jsonPath: ".spec.target.service" },
    { name: "Endpoint", jsonPath: ".status.endpoint" },
  ],
};
