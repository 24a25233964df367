import { type Finding, finding } from "../findings/index.ts";
import { describeObject, type Use } from "../uses/index.ts";
import { type Range, rangeOf, RangeSet } from "../values/index.ts";
import { type Host, hostNamespace, readHost } from "./host.ts";
import { type Node, podCidrUses } from "./node.ts";

export interface PodCidrObservation {
  readonly nodes: readonly Node[];
  /** Uses of role serviceRange. */
  readonly serviceRanges?: readonly Use<string>[];
  readonly hosts?: readonly Host[];
}

const rejoin = "A Node's pod CIDRs cannot be changed: drain and delete";

function widestFirst({ range: a }: { range: Range }, { range: b }: { range: Range }): number {
  if (a.family !== b.family) return a.family < b.family ? -1 : 1;
  if (a.first !== b.first) return a.first < b.first ? -1 : 1;
  return a.last > b.last ? -1 : Number(a.last < b.last);
}

export function podCidrOverlap(use: Use<string>, other: Use<string>): Finding {
  const [node, otherNode] = [describeObject(use.place), describeObject(other.place)];
  return finding("pod-cidr-overlap", {
    message: `Pod CIDR ${use.value} of ${node} overlaps ${other.value} of ${otherNode}.`,
    value: use.value,
    holders: [use.place, other.place],
    wayOut: `${rejoin} one of the two, and let it join again.`,
  });
}

/** CIDRs nest or are apart, so each needs comparing only with the widest one before it. */
function* overlaps(uses: readonly Use<string>[]): Iterable<Finding> {
  let outer: { use: Use<string>; range: Range } | undefined;
  for (const next of uses
    .map((use) => ({ use, range: rangeOf("Subnet", use.value) }))
    .toSorted(widestFirst)) {
    if (outer?.range.family !== next.range.family || outer.range.last < next.range.first) outer = next;
    else yield podCidrOverlap(next.use, outer.use);
  }
}

function* inServiceRange(uses: readonly Use<string>[], range: Use<string>): Iterable<Finding> {
  const covered: RangeSet = RangeSet.parse("Subnet", [range.value]);
  for (const { value, place } of uses) {
    if (!covered.overlaps(rangeOf("Subnet", value))) continue;
    yield finding("pod-cidr-in-service-range", {
      message: `Pod CIDR ${value} of ${describeObject(place)} overlaps the Service range ${range.value}.`,
      value,
      holders: [place, range.place],
      wayOut: `${rejoin} the Node, and let it join again with another.`,
    });
  }
}

/** A Node that has no CIDRs yet, or whose Host names none, does not differ. */
function* againstHost(node: Node | undefined, host: Host): Iterable<Finding> {
  const { name } = host.metadata;
  const place = { kind: "Host", namespace: hostNamespace, name, field: "spec.podCIDRs" };
  const { cidrs, problem } = readHost(host);
  if (problem) {
    yield finding("host-invalid", { message: problem, holders: [place], wayOut: "Correct the Host." });
  }
  const uses: Use<string>[] = node ? podCidrUses(node) : [];
  const has: string[] = uses.map(({ value }) => value);
  if (has.length === 0 || cidrs.length === 0) return;
  if (has.toSorted().join() === cidrs.toSorted().join()) return;
  yield finding("node-differs-from-host", {
    message: `Node ${name} has the pod CIDRs ${has.join(", ")}, and its Host says ${cidrs.join(", ")}.`,
    value: has.find((cidr) => !cidrs.includes(cidr)) ?? cidrs.find((cidr) => !has.includes(cidr)),
    holders: [uses[0]!.place, place],
    wayOut: "Correct the Host, or drain and delete the Node so that it joins again with the Host's CIDRs.",
  });
}

/** Pod CIDRs that overlap one another or a Service range, and Nodes that differ from their kOps Hosts. */
export function judgePodCidrs({ nodes, serviceRanges = [], hosts = [] }: PodCidrObservation): Finding[] {
  const uses: Use<string>[] = nodes.flatMap(podCidrUses);
  const byName = new Map<string, Node>(nodes.map((node) => [node.metadata.name, node]));
  return [
    ...overlaps(uses),
    ...serviceRanges.flatMap((range) => [...inServiceRange(uses, range)]),
    ...hosts
      .filter(({ metadata }) => metadata.namespace === hostNamespace)
      .flatMap((host) => [...againstHost(byName.get(host.metadata.name), host)]),
  ];
}
