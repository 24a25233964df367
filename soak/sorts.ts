// The sorts of object that tenants make and Berth serves.
import type { ForwardSpec } from "@berth/core/resources";
import { claims, forwards, type Kind, type KubeObject, nodes, services } from "@berth/kube/objects";
import { node, nodePortsOf, resource, service } from "@berth/testing/builders";
import type { Dice } from "@berth/testing/dice";
import { type BackEndPool, backEndPools } from "./back-ends.ts";

export const tenantNamespace = "tenants";

/** One sort of object. Its objects are named `<prefix>-<number>`. */
export interface Sort<T extends KubeObject = KubeObject> {
  readonly prefix: string;
  readonly kind: Kind<T>;
  /** Whether the ledger has a claim for each. Plain Services' ports are only the API server's to record. */
  readonly isClaimed: boolean;
  make(name: string, dice: Dice): T;
  /** Empty until it has been served. */
  valuesOf(object: T): (number | string)[];
}

function sort<T extends KubeObject>(definition: Sort<T>): Sort {
  return definition as unknown as Sort;
}

/** Each forward has a target of its own, so that an entry shows whose it is. */
export const forwardSpec = (name: string, pool: BackEndPool): ForwardSpec => ({
  pool,
  target: { service: name, port: 5432 },
});
export const targetOf = (name: string): string => `${tenantNamespace}/${name}:5432`;

export const sorts: readonly Sort[] = [
  sort({
    prefix: "claim",
    kind: claims,
    isClaimed: true,
    make: (name, dice) =>
      resource("Claim", `${tenantNamespace}/${name}`, {
        requests: [{ pool: dice.pick(["addresses", "node-ports"]), count: 2 }],
      }),
    valuesOf: ({ status }) => status?.allocations?.flatMap(({ values }) => values) ?? [],
  }),
  sort({
    prefix: "forward",
    kind: forwards,
    isClaimed: true,
    make: (name, dice) =>
      resource("Forward", `${tenantNamespace}/${name}`, forwardSpec(name, dice.pick(backEndPools))),
    valuesOf: ({ status }) => (status?.port ? [status.port] : []),
  }),
  sort({
    prefix: "balancer",
    kind: services,
    isClaimed: true,
    make: (name) =>
      service(`${tenantNamespace}/${name}`, {
        type: "LoadBalancer",
        loadBalancerClass: "berth.dev/berth",
        allocateLoadBalancerNodePorts: false,
      }),
    valuesOf: ({ status }) => status?.loadBalancer?.ingress?.flatMap(({ ip }) => ip ?? []) ?? [],
  }),
  sort({
    prefix: "node",
    kind: nodes,
    isClaimed: true,
    make: (name) => node(name, { internalIPs: [name.replace("node-", "10.0.0.")] }),
    valuesOf: ({ spec }) => spec?.podCIDRs ?? [],
  }),
  sort({
    prefix: "plain",
    kind: services,
    isClaimed: false,
    make: (name) => service(`${tenantNamespace}/${name}`),
    valuesOf: (object) => nodePortsOf(object) as number[],
  }),
];

export function sortOf({ metadata }: KubeObject): Sort | undefined {
  return sorts.find(({ prefix }) => metadata.name.startsWith(`${prefix}-`));
}
