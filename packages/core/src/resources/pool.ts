import { type Static, Type } from "typebox";
import { parseRange, RangeSet, type ValueType } from "../values/index.ts";
import { backEnd, checkBackEnd } from "./back-end.ts";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, evict, oneOf, rangeList, seconds, statusFields, strict, valueType } from "./fields.ts";
import { limits } from "./limits.ts";
import { attempt, type Problem } from "./problems.ts";
import { checkSelector, labelSelector, type Labels, matchesSelector } from "./selector.ts";

const { Optional } = Type;

const spec = strict({
  type: valueType,
  ranges: Optional(rangeList("The pool's values. Each entry is a value, first-last, or a CIDR.")),
  exclude: Optional(rangeList("Values within the ranges that are never given out.")),
  autoRanges: Optional(rangeList("Automatic picks come from here; the rest only on exact request.")),
  namespaces: Optional(
    Type.Array(dnsLabel("A namespace."), {
      maxItems: limits.listEntries,
      description: "Who may draw from the pool. Default: everyone.",
    }),
  ),
  namespaceSelector: Optional(
    strict(labelSelector.properties, "Who may draw from the pool, beside `namespaces`."),
  ),
  exclusive: Optional(
    Type.Boolean({
      description: "NodePort: these namespaces' Services draw from here, and nobody else's do.",
    }),
  ),
  evict: Optional(evict("Never")),
  quota: Optional(Type.Integer({ minimum: 0, description: "The most values that one namespace may hold." })),
  maxTtlSeconds: Optional(seconds("Claims must expire within this time.")),
  reuseAfterSeconds: Optional(
    Type.Integer({
      minimum: 0,
      maximum: limits.seconds,
      description: "For this long after a release, only the last holder's name gets the value back.",
    }),
  ),
  draining: Optional(Type.Boolean({ description: "Keeps its holders and serves nobody new." })),
  prefixLength: Optional(
    strict(
      {
        ipv4: Optional(Type.Integer({ minimum: 1, maximum: 32, description: "For IPv4 subnets." })),
        ipv6: Optional(Type.Integer({ minimum: 1, maximum: 128, description: "For IPv6 subnets." })),
      },
      "Subnet: the size given when a request names none.",
    ),
  ),
  loadBalancer: Optional(
    strict(
      {
        default: Optional(Type.Boolean({ description: "Also serve Services with no loadBalancerClass." })),
        announcer: Optional(
          oneOf(
            ["None", "MetalLB", "Cilium", "KubeVIP"],
            "Whose annotation to write. None: write the status.",
          ),
        ),
        serviceSelector: Optional(strict(labelSelector.properties, "The Services to serve. Default: all.")),
        priority: Optional(
          Type.Integer({ description: "Pools with a higher number are tried first. Default 0." }),
        ),
      },
      "Address: serve LoadBalancer Services of class berth.dev/berth.",
    ),
  ),
  nodes: Optional(
    strict(
      {
        selector: Optional(strict(labelSelector.properties, "The Nodes to serve. Default: all.")),
        kopsHosts: Optional(Type.Boolean({ description: "Take each Node's CIDRs from its kOps Host." })),
      },
      "Subnet: give Nodes their pod CIDRs.",
    ),
  ),
  forward: Optional(backEnd),
});

const status = strict({
  ...statusFields,
  size: Optional(Type.String({ description: "How many values the pool has, in decimal." })),
  used: Optional(Type.String({ description: "How many have a holder." })),
  reserved: Optional(Type.String({ description: "How many are reserved or pinned." })),
  free: Optional(Type.String({ description: "How many can be given out." })),
});

export type PoolSpec = Static<typeof spec>;
export type Pool = ResourceOf<"Pool", PoolSpec, Static<typeof status>>;

const onlyFor = {
  exclusive: "NodePort",
  evict: "NodePort",
  loadBalancer: "Address",
  prefixLength: "Subnet",
  nodes: "Subnet",
  forward: "Port",
} as const;

export function* checkRanges(
  field: string,
  type: ValueType,
  entries: readonly (number | string)[] = [],
): Iterable<Problem> {
  for (const [index, entry] of entries.entries())
    yield* attempt(`${field}[${index}]`, () => parseRange(type, entry));
}

function* check(pool: PoolSpec): Iterable<Problem> {
  const { type, ranges = [] } = pool;
  for (const [field, only] of Object.entries(onlyFor)) {
    if (field in pool && type !== only) yield { field, cause: `applies to ${only} pools only` };
  }
  if (ranges.length === 0 && !pool.nodes?.kopsHosts)
    yield { field: "ranges", cause: "needs at least one range" };
  if (pool.exclusive && !pool.namespaces && !pool.namespaceSelector) {
    yield { field: "exclusive", cause: "needs namespaces or namespaceSelector, to say whose pool it is" };
  }
  yield* checkSelector("namespaceSelector", pool.namespaceSelector);
  yield* checkSelector("loadBalancer.serviceSelector", pool.loadBalancer?.serviceSelector);
  yield* checkSelector("nodes.selector", pool.nodes?.selector);
  if (pool.forward) yield* checkBackEnd(pool.forward);

  const malformed: Problem[] = (["ranges", "exclude", "autoRanges"] as const).flatMap((field) => [
    ...checkRanges(field, type, pool[field]),
  ]);
  yield* malformed;
  if (malformed.length > 0) return;
  const stray: RangeSet = RangeSet.parse(type, pool.autoRanges ?? []).subtract(RangeSet.parse(type, ranges));
  if (!stray.isEmpty)
    yield { field: "autoRanges", cause: `${stray.toString()} lies outside the pool's ranges` };
}

/** A pool's ranges, less what it excludes. */
export function poolValues({ type, ranges = [], exclude = [] }: PoolSpec): RangeSet {
  return RangeSet.parse(type, ranges).subtract(RangeSet.parse(type, exclude));
}

/** Whether `namespace` may draw from the pool. Without `labels`, only its name label is known. */
export function servesNamespace(pool: PoolSpec, namespace: string, labels?: Labels): boolean {
  const { namespaces, namespaceSelector } = pool;
  if (!namespaces && !namespaceSelector) return true;
  if (namespaces?.includes(namespace)) return true;
  return (
    namespaceSelector !== undefined &&
    matchesSelector(namespaceSelector, { ...labels, "kubernetes.io/metadata.name": namespace })
  );
}

export const pool: Definition<typeof spec, typeof status> = {
  plural: "pools",
  namespaced: false,
  description: "A named set of ports, node ports, addresses or subnets that Berth gives out.",
  spec,
  status,
  check,
  columns: [
    { name: "Type", jsonPath: ".spec.type" },
    { name: "Ranges", jsonPath: ".spec.ranges" },
    { name: "Used", jsonPath: ".status.used" },
    { name: "Free", jsonPath: ".status.free" },
  ],
};
