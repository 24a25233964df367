import { type Finding, finding } from "../findings/index.ts";
import type { Usage } from "../ledger/index.ts";
import { pinnedNodePorts, reservedValues } from "../resources/index.ts";
import { parseRange, type Range, rangeOf, RangeSet, type ValueType } from "../values/index.ts";
import type { Audited } from "./audited.ts";
import { claimsIn, isNearlyFull } from "./ledger-findings.ts";
import { holderOf, type SeenUse } from "./seen.ts";

/** How full a pool, the node port range or a Service range is. Counts are decimal strings, since they pass 2^53. */
export interface RangeUsage extends Record<keyof Usage, string> {
  readonly kind: "NodePortRange" | "ServiceCIDR" | "Pool";
  readonly name?: string;
  readonly type: ValueType;
  readonly ranges: readonly string[];
  readonly assumed?: true;
}

function nodePortUsage({ nodePortRange: range, nodePorts, view }: Audited): Usage {
  const { reservations, pins } = view.configuration;
  const used = new Set([...nodePorts.keys()].filter((port) => range.has(port)));
  for (const { allocations } of claimsIn(view)) {
    for (const { type, values } of allocations) {
      if (type === "NodePort") for (const port of values as number[]) if (range.has(port)) used.add(port);
    }
  }
  const kept: RangeSet = RangeSet.of([
    ...reservations.flatMap(({ spec }) => (spec.type === "NodePort" ? reservedValues(spec).ranges : [])),
    ...pins.flatMap(({ spec }) => pinnedNodePorts(spec).map((port) => rangeOf("NodePort", port))),
  ]).intersect(RangeSet.parse("NodePort", [range.text]));
  const size = BigInt(range.last - range.first + 1);
  const reserved: bigint = kept.isEmpty ? 0n : kept.subtract(RangeSet.parse("NodePort", [...used])).size;
  return { size, used: BigInt(used.size), reserved, free: size - reserved - BigInt(used.size) };
}

/** The API server never gives out a range's first address, nor the last one in IPv4. */
function serviceRangeUsage({ addresses }: Audited): [SeenUse<string>, Usage][] {
  if (addresses.serviceRanges.length === 0) return [];
  const taken: Range[] = Array.from(new Set(addresses.cluster.map(({ value }) => value)), (value) =>
    rangeOf("Address", value),
  );
  return addresses.serviceRanges.map((use) => {
    const { family, first, last } = parseRange("Subnet", use.value);
    const size: bigint = last - first - (family === "IPv4" && last > first ? 1n : 0n);
    const used = BigInt(
      taken.filter((one) => one.family === family && first < one.first && one.first <= first + size).length,
    );
    return [use, { size, used, reserved: 0n, free: size - used }];
  });
}

function decimal({ size, used, reserved, free }: Usage): Record<keyof Usage, string> {
  return { size: String(size), used: String(used), reserved: String(reserved), free: String(free) };
}

/** The usage of every range, and a finding for each of the cluster's own that is nearly full. */
export function measureRanges(audited: Audited): { ranges: RangeUsage[]; findings: Finding[] } {
  const { nodePortRange: range, view } = audited;
  const nodePorts: Usage = nodePortUsage(audited);
  const ranges: RangeUsage[] = [
    {
      kind: "NodePortRange",
      type: "NodePort",
      ranges: [range.text],
      ...(range.assumed && { assumed: true }),
      ...decimal(nodePorts),
    },
  ];
  const findings: Finding[] = [];
  if (isNearlyFull(nodePorts)) {
    findings.push(
      finding("pool-nearly-full", {
        message: `The ${range.title} has ${nodePorts.free} of its ${nodePorts.size} ports free.`,
        holders: [],
        wayOut:
          "Widen the API server's --service-node-port-range, or set allocateLoadBalancerNodePorts: false on load balancers that need none.",
      }),
    );
  }
  for (const [use, usage] of serviceRangeUsage(audited)) {
    ranges.push({
      kind: "ServiceCIDR",
      name: use.place.name,
      type: "Address",
      ranges: [use.value],
      ...decimal(usage),
    });
    if (!isNearlyFull(usage)) continue;
    findings.push(
      finding("pool-nearly-full", {
        message: `The Service range ${use.value} has ${usage.free} of its ${usage.size} addresses free.`,
        holders: [holderOf(use)],
        wayOut: "Add another ServiceCIDR, or delete Services that are no longer needed.",
      }),
    );
  }
  for (const { name, spec } of view.configuration.pools) {
    if (!spec.ranges?.length) continue;
    ranges.push({
      kind: "Pool",
      name,
      type: spec.type,
      ranges: spec.ranges.map(String),
      ...decimal(view.usage(name)!),
    });
  }
  return { ranges, findings };
}
