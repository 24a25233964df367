// Which pod CIDRs a Node should have.
import type { ClaimRecord, LedgerView, Named, Request } from "../ledger/index.ts";
import {
  Catalog,
  type ClaimPlan,
  entriesOf,
  type Entry,
  type Family,
  familyOfText,
  givenValues,
  type InUse,
  type KnownPool,
  type Need,
  type Obstacle,
  type Owner,
  poolNameOf,
  requestFor,
  withSeen,
} from "../owners/index.ts";
import { matchesSelector, type PoolSpec } from "../resources/index.ts";
import { type Host, hostNamespace, readHost } from "./host.ts";
import { hasPodCidrs, type Node, nodeAddresses, podCidrUses } from "./node.ts";

export interface NodePlan extends ClaimPlan {
  /** Set when the Node is to be given the claim's subnets: their families, in the order of `spec.podCIDRs`. */
  readonly families?: readonly Family[];
  /** The Host that they are taken from. */
  readonly host?: Host | undefined;
}

/** As kube-controller-manager has them. */
const usualPrefixLengths = { ipv4: 24, ipv6: 64 } as const;

export function observeNode(node: Node): Owner {
  const inUse: InUse[] = [
    ...podCidrUses(node).map(({ value }) => ({ type: "Subnet" as const, value })),
    ...nodeAddresses(node).map((value) => ({ type: "Address" as const, value })),
  ];
  return { id: { kind: "Node", namespace: "", name: node.metadata.name }, uid: node.metadata.uid!, inUse };
}

/** A selector with more terms is the more particular. Of equals, a pool of Hosts leads. */
function rankOf({ spec: { nodes } }: KnownPool): number {
  const { matchLabels = {}, matchExpressions = [] } = nodes?.selector ?? {};
  return 2 * (Object.keys(matchLabels).length + matchExpressions.length) + Number(nodes?.kopsHosts === true);
}

/** The pools that select a Node, in the order in which they are tried. */
export function poolsOfNode({ metadata }: Node, catalog: Catalog): KnownPool[] {
  return catalog.pools
    .filter(({ spec: { nodes } }) => nodes && matchesSelector(nodes.selector, metadata.labels))
    .toSorted((a, b) => rankOf(b) - rankOf(a));
}

/** What a Node without CIDRs should get, beside the `held` subnets that stay. */
interface Supply {
  readonly held: readonly Entry[];
  readonly needs: readonly Need[];
  readonly families: readonly Family[];
  readonly mode?: "assign" | undefined;
}

function fromHost(
  name: string,
  pool: KnownPool,
  host: Host | undefined,
  held: readonly Entry[],
): Supply | Obstacle {
  const title = `Host ${hostNamespace}/${name}`;
  if (!host)
    return { reason: "WaitingForHost", message: `There is no ${title}. Create it, with spec.podCIDRs.` };
  const { cidrs, problem } = readHost(host);
  if (problem) return { reason: "InvalidHost", message: problem };
  if (cidrs.length === 0)
    return { reason: "WaitingForHost", message: `${title} has no spec.podCIDRs. Add them.` };
  const lacking: string[] = cidrs.filter((cidr) => !held.some(({ value }) => value === cidr));
  if (lacking.length > 0 && pool.spec.draining) {
    return {
      reason: "Draining",
      message: `Pool ${pool.name} is draining and serves no new Node. End the drain.`,
    };
  }
  return {
    held: held.filter(({ value }) => cidrs.includes(value)),
    needs: lacking.map((value) => ({
      options: [requestFor({ pool: pool.name, type: "Subnet", value, given: true })],
    })),
    families: cidrs.map(familyOfText),
    mode: pool.families.length === 0 ? "assign" : undefined,
  };
}

function fromRanges(pools: readonly KnownPool[], claimed: readonly Entry[], catalog: Catalog): Supply {
  // A subnet that a Node of this name had before is its own still, unless it is in a pool for other Nodes.
  const held: Entry[] = claimed.filter(({ value }) => {
    const home: KnownPool | undefined = catalog.poolOf("Subnet", value);
    return !home?.spec.nodes || pools.includes(home);
  });
  const has = (family: Family): boolean => held.some(({ value }) => familyOfText(value) === family);
  const order: readonly Family[] = pools.find((pool) => pool.families.length > 1)?.families ?? [
    "IPv4",
    "IPv6",
  ];
  const families: Family[] = order.filter(
    (family) => has(family) || pools.some((pool) => pool.families.includes(family)),
  );
  const optionsFor = (family: Family): Request[] => {
    const field = family === "IPv4" ? "ipv4" : "ipv6";
    return pools
      .filter((pool) => pool.families.includes(family))
      .map(({ name, spec }) => ({
        pool: name,
        family,
        prefixLength: spec.prefixLength?.[field] ?? usualPrefixLengths[field],
      }));
  };
  return {
    held,
    families,
    needs: families.filter((family) => !has(family)).map((family) => ({ options: optionsFor(family) })),
  };
}

/** Names a pool that would give the Node a further family, if only it were in force. */
function awaitedPool(
  node: Node,
  families: readonly Family[],
  offers: readonly Named<PoolSpec>[],
): Obstacle | undefined {
  for (const { name, spec } of offers) {
    const further: Family | undefined = spec.ranges
      ?.map((range) => familyOfText(String(range)))
      .find((family) => !families.includes(family));
    if (!further || !spec.nodes || !matchesSelector(spec.nodes.selector, node.metadata.labels)) continue;
    const message = `Pool ${name} would give the Node an ${further} CIDR, which cannot be added later, but is not in force. See its Ready condition, or delete it.`;
    return { reason: "WaitingForPool", message };
  }
  return undefined;
}

export interface NodeSources {
  /** The Node's kOps Host, which only a pool with `kopsHosts` looks at. */
  readonly host?: Host | undefined;
  /** Pools, or versions of them, that exist and are not in force. */
  readonly offers?: readonly Named<PoolSpec>[];
}

export function planNode(node: Node, view: LedgerView, { host, offers = [] }: NodeSources = {}): NodePlan {
  const catalog: Catalog = Catalog.of(view.configuration);
  const owner: Owner = observeNode(node);
  const { name } = owner.id;
  const before: Entry[] = entriesOf(view.claim(owner.id));
  const keeping = (subnets: readonly Entry[]): Entry[] => withSeen(subnets, owner.inUse, catalog, before);
  const claimed: Entry[] = before
    .filter(({ type }) => type === "Subnet")
    .map((entry) => ({ ...entry, pool: poolNameOf(entry, catalog, before) }));
  if (hasPodCidrs(node)) {
    return {
      owner,
      keep: keeping(claimed.filter(({ value }) => owner.inUse.some((use) => use.value === value))),
    };
  }

  const pools: KnownPool[] = node.metadata.deletionTimestamp ? [] : poolsOfNode(node, catalog);
  if (!pools[0]) return { owner, keep: keeping(claimed) };
  // Since the claim was made, another allocator or a new Service range may have come over it.
  const clear: Entry[] = claimed
    .filter(({ value }) =>
      view.holders("Subnet", value).every((holder) => holder.kind === "Node" && holder.name === name),
    )
    .map((entry) => ({ ...entry, given: true }));
  const supply: Supply | Obstacle = pools[0].spec.nodes?.kopsHosts
    ? fromHost(name, pools[0], host, clear)
    : fromRanges(
        pools.filter(({ spec }) => !spec.nodes?.kopsHosts),
        clear,
        catalog,
      );
  if ("reason" in supply) return { owner, keep: keeping(claimed), obstacle: supply };
  const { held, needs, families, mode } = supply;
  const keep: Entry[] = keeping(held);
  const obstacle: Obstacle | undefined = host ? undefined : awaitedPool(node, families, offers);
  if (obstacle) return { owner, keep, obstacle };
  return { owner, keep, families, host, ...(needs.length > 0 && { growth: { keep, needs, mode } }) };
}

/** The CIDRs to write, once the claim has one of each family. A family cannot be added later. */
export function podCidrsToWrite(
  { families }: NodePlan,
  claim: ClaimRecord | undefined,
): string[] | undefined {
  const subnets: string[] = givenValues(claim);
  const cidrs = families?.flatMap((family) => subnets.find((cidr) => familyOfText(cidr) === family) ?? []);
  return cidrs?.length === families?.length ? cidrs : undefined;
}
