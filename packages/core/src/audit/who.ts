import { type Holder, locate } from "../ledger/index.ts";
import { presets } from "../resources/index.ts";
import { objectKey, type Place, type Role, roles } from "../uses/index.ts";
import { type Range, rangeOf, RangeSet, readValue, type Value } from "../values/index.ts";
import type { Audited } from "./audited.ts";
import { withoutCopies } from "./host-port-uses.ts";
import type { Gap } from "./inventory.ts";
import { placeOfHolder } from "./ledger-findings.ts";
import { locatePlace } from "./report.ts";
import { holderOf, placeIn, type SeenUse } from "./seen.ts";

/** One who has a value, a part of it, or a subnet that it lies in. */
export interface Having extends Place {
  readonly by: Holder["by"] | "hold";
  readonly role?: Role;
  readonly value: Value;
  /** How it has it, in words: "node port, TCP", "reserved: WireGuard". */
  readonly as: string;
}

/** All that is known of a value, as `berth who -o json` prints it. */
export interface Explanation {
  readonly version: 1;
  readonly value: Value;
  /** Nobody has it, and everything could be read. */
  readonly free: boolean;
  readonly complete: boolean;
  readonly holders: readonly Having[];
  /** The ranges that it lies in, in words. */
  readonly within: readonly string[];
  readonly gaps: readonly Gap[];
}

function having(use: SeenUse, detail?: string): Having {
  const { role, value, protocol } = use;
  return {
    ...holderOf(use),
    by: "use",
    role,
    value,
    as: [roles[role].noun, protocol, detail].filter(Boolean).join(", "),
  };
}

function portUses({ nodePorts, hostPorts, ingressPorts, listeners }: Audited, port: number): Having[] {
  const on = <U extends SeenUse>(uses: readonly U[]): U[] => uses.filter(({ value }) => value === port);
  return [
    ...(nodePorts.get(port) ?? []).map((use) => having(use)),
    ...withoutCopies(on(hostPorts)).map((use) => having(use, use.address)),
    ...on(ingressPorts).map((use) => having(use, `to ${use.target}`)),
    ...on(listeners).map((use) => having(use, `"${use.name}"`)),
  ];
}

function addressUses({ addresses, podCidrs, inventory }: Audited, asked: RangeSet): Having[] {
  const pods: SeenUse[] = inventory.workloads.flatMap((on) =>
    on.object.podAddresses.map((address) => {
      const { value } = readValue(address);
      return { role: "podAddress" as const, value, place: { ...on.place, field: "status.podIPs" }, on };
    }),
  );
  return [...podCidrs, ...addresses.outside, ...addresses.cluster, ...addresses.nodes, ...pods]
    .filter(({ role, value }) => asked.overlaps(rangeOf(roles[role].type, value)))
    .map((use) => having(use));
}

function keeping({ view, inventory }: Audited, holder: Holder): Having {
  const { by, value, pool, reason, type } = holder;
  const preset =
    by === "reservation" &&
    view.configuration.reservations.find(({ name }) => name === holder.name)?.spec.preset;
  const listener: string | undefined = Object.entries<string>(preset ? presets[preset] : {}).find(([ports]) =>
    RangeSet.parse(type, [ports]).overlaps(rangeOf(type, value)),
  )?.[1];
  const verb: string = {
    claim: "claimed",
    reservation: "reserved",
    pin: "pinned",
    cooling: "cooling",
    use: "used",
  }[by];
  const as = `${verb}${pool ? ` from Pool ${pool}` : ""}${reason ? `: ${reason}` : ""}${listener ? ` (${listener})` : ""}`;
  return { ...locatePlace(inventory, placeOfHolder(holder), value), by, value, as };
}

/** Explains a port, an address or a subnet. Throws if `text` is none of them. */
export function who(audited: Audited, text: string): Explanation {
  const { inventory, view, nodePortRange, addresses, holds } = audited;
  const { type, value } = readValue(text);
  const range: Range = rangeOf(type, value);
  const asked: RangeSet = RangeSet.of([range]);
  const uses: Having[] = typeof value === "number" ? portUses(audited, value) : addressUses(audited, asked);
  const users = new Set(uses.map(objectKey));
  const { pools, holders: kept } = locate(view, text);
  // A Service's or a Node's claim only records its use.
  const keepers: Having[] = kept
    .filter((holder) => holder.by !== "use" && !users.has(objectKey(holder)))
    .map((holder) => keeping(audited, holder));
  const held: Having[] = holds
    .filter(({ object }) => object.spec.ports?.some(({ nodePort }) => nodePort === value))
    .map((seen) => ({
      ...placeIn(seen),
      by: "hold",
      value,
      as: "held by Berth, so that no other Service gets it",
    }));
  const holders: Having[] = [...uses, ...keepers, ...held];

  const serviceRanges = addresses.serviceRanges.filter((use) => asked.overlaps(rangeOf("Subnet", use.value)));
  // A Service range is all that holds a subnet within it, while an address there is still free for a Service.
  if (type === "Subnet") holders.unshift(...serviceRanges.map((use) => having(use)));
  const excluded = (name: string): boolean => {
    const spec = view.pool(name)!;
    return RangeSet.parse(spec.type, spec.exclude ?? []).contains(range);
  };
  const within: string[] = [
    ...(typeof value === "number" && nodePortRange.has(value) ? [`the ${nodePortRange.title}`] : []),
    ...(type === "Address" ? serviceRanges.map((use) => `the Service range ${use.value}`) : []),
    ...pools.map((name) => `Pool ${name}${excluded(name) ? ", which excludes it" : ""}`),
  ];
  const complete: boolean = inventory.gaps.length === 0;
  return {
    version: 1,
    value,
    free: complete && holders.length === 0,
    complete,
    holders,
    within,
    gaps: inventory.gaps,
  };
}
