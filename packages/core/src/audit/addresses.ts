import { type Finding, finding } from "../findings/index.ts";
import {
  commonPort,
  isForKubeVip,
  requestedAddresses,
  statusAddresses,
  whyNotShared,
} from "../loadbalancers/index.ts";
import { describeObject, objectKey, type Place, roles } from "../uses/index.ts";
import { canonical, rangeOf, RangeSet } from "../values/index.ts";
import { isGranted, type ServiceAddress } from "./address-uses.ts";
import type { Audited } from "./audited.ts";
import { isPinnedFor, keptValueFinding } from "./ledger-findings.ts";
import { amongObjects, askersFirst, holderOf, isAskedFor, placeIn, repeats, type Seen } from "./seen.ts";
import type { Service } from "./services.ts";
import { capitalised, listObjects } from "./wording.ts";

/** Past this many Services on one address, each is compared with the first few and not with all. */
const comparedWith = 200;

/** Why two Services cannot both have an address. `certain` is false where it is seen to work all the same. */
function clash(a: ServiceAddress, b: ServiceAddress): { cause: string; certain: boolean } | undefined {
  const port: string | undefined = commonPort(a.on.object, b.on.object);
  if (port) return { cause: `both use port ${port}`, certain: true };
  // An external IP is routed by port, and no allocator is asked for it.
  if (a.role === "externalAddress" || b.role === "externalAddress") return undefined;
  if (isForKubeVip(a.on.object) && isForKubeVip(b.on.object)) return undefined;
  const cause: string | undefined = whyNotShared(a.on.object, b.on.object);
  return cause ? { cause, certain: !(isGranted(a) && isGranted(b)) } : undefined;
}

/** A load balancer that is the nodes themselves lists their addresses in every Service's status. */
function withoutNodeAddresses({ addresses, inventory, view }: Audited): ServiceAddress[] {
  const isStatus = ({ place }: ServiceAddress): boolean => place.field!.startsWith("status");
  const ofNodes = new Set(addresses.nodes.map(({ value }) => value));
  const asked = new Set(addresses.outside.filter((use) => !isStatus(use)).map(({ value }) => value));
  // Where a cluster's Nodes were not read, any address may be one's, unless a Service asks for it or has claimed it.
  const mayBeOfNode = ({ value, on }: ServiceAddress): boolean =>
    !on.origin &&
    !inventory.wholeKinds.has("Node") &&
    !asked.has(value) &&
    !view.holders("Address", value).some(({ by, kind }) => by === "claim" && kind === "Service");
  return addresses.outside.filter((use) => !(isStatus(use) && (ofNodes.has(use.value) || mayBeOfNode(use))));
}

export function* judgeSharedAddresses(audited: Audited): Iterable<Finding> {
  for (const group of repeats(withoutNodeAddresses(audited), ({ value }) => value)) {
    const involved = new Set<ServiceAddress>();
    let worst: ReturnType<typeof clash>;
    for (const [index, use] of group.entries()) {
      for (const other of group.slice(0, Math.min(index, comparedWith))) {
        if (worst?.certain && involved.has(use) && involved.has(other)) continue;
        const found = objectKey(use.place) === objectKey(other.place) ? undefined : clash(other, use);
        if (!found) continue;
        involved.add(other).add(use);
        if (!worst?.certain) worst = found;
      }
    }
    if (!worst) continue;
    const holders: Place[] = askersFirst([...involved]).map(holderOf);
    const { value, role } = group[0]!;
    yield finding("duplicate", {
      severity: worst.certain ? "error" : "warning",
      message: `${capitalised(roles[role].noun)} ${value} is on ${listObjects(holders)}, and ${worst.cause}.`,
      value,
      holders,
      wayOut: "Give each Service its own address, or give them one sharing key and different ports.",
    });
  }
}

export function* judgeClusterAddresses({
  addresses: { cluster, serviceRanges },
  inventory,
}: Audited): Iterable<Finding> {
  for (const group of repeats(cluster, ({ value }) => value).filter(amongObjects)) {
    const holders: Place[] = askersFirst(group).map(holderOf);
    const { value } = group[0]!;
    yield finding("duplicate", {
      message: `Cluster IP ${value} is on ${listObjects(holders)}.`,
      value,
      holders,
      wayOut: "Leave clusterIP out of all but one, so that the API server picks a free one.",
    });
  }
  // A ServiceCIDR in a file only adds to the cluster's, so files alone cannot tell.
  if (!inventory.wholeKinds.has("ServiceCIDR") || serviceRanges.length === 0) return;
  const ranges: RangeSet = RangeSet.parse(
    "Subnet",
    serviceRanges.map(({ value }) => value),
  );
  for (const use of cluster) {
    if (!isAskedFor(use) || ranges.contains(rangeOf("Address", use.value))) continue;
    yield finding("out-of-range", {
      message: `Cluster IP ${use.value} of ${describeObject(use.place)} is outside the Service ranges, ${ranges.toString()}.`,
      value: use.value,
      holders: [holderOf(use)],
      wayOut: "Use an address in one of them, or leave clusterIP out.",
    });
  }
}

/** Addresses and pod CIDRs that a reservation, a pin or another namespace's claim keeps. */
export function* judgeKeptAddresses(audited: Audited): Iterable<Finding> {
  const { addresses, podCidrs, view } = audited;
  for (const use of [...addresses.outside, ...podCidrs]) {
    const { value, place, role } = use;
    const keepers = view.holders(roles[role].type, value);
    const pinnedHere: boolean = keepers.some(
      (keeper) => keeper.by === "pin" && isPinnedFor(view, keeper, place),
    );
    const change: string =
      role === "podCidr"
        ? "Drain and delete the Node so that it joins with another"
        : "Give the Service another address";
    for (const keeper of keepers) {
      if (keeper.by === "reservation" || (keeper.by === "pin" && !pinnedHere)) {
        yield keptValueFinding(value, holderOf(use), keeper, change);
      } else if (keeper.by === "claim" && keeper.kind === "Claim" && keeper.namespace !== place.namespace) {
        yield finding("claimed-in-use", {
          message: `${describeObject(place)} has ${value}, and ${describeObject(keeper)} holds ${keeper.value}.`,
          value,
          holders: [holderOf(use), { kind: keeper.kind, namespace: keeper.namespace, name: keeper.name }],
          wayOut: `${change}, or release the claim.`,
        });
      }
    }
  }
}

/** A pinned address that its Service asks not to have, or that its load balancer has not given it. */
export function* judgePinnedAddresses({ inventory }: Audited): Iterable<Finding> {
  for (const seen of inventory.resources.values()) {
    if (seen.object.kind !== "Pin") continue;
    const { service: target, loadBalancer } = seen.object.spec;
    const service: Seen<Service> | undefined = inventory.services.get(
      objectKey({ kind: "Service", ...target }),
    );
    if (!service || !loadBalancer?.addresses) continue;
    const pinned: string[] = loadBalancer.addresses.map((address) => String(canonical("Address", address)));
    const { type } = service.object.spec;
    const { addresses: asked, fields } = requestedAddresses(service.object);
    const has: string[] = statusAddresses(service.object);
    const value: string | undefined = pinned.find((address) => !has.includes(address));
    const stray: boolean = asked.some((address) => !pinned.includes(address));
    // A manifest has no status yet, and a Pin that is not applied yet has had no chance.
    if (type === "LoadBalancer" && !stray && !(value && service.stored && seen.stored)) continue;
    if (type === undefined && !service.object.spec.ports) continue;
    const [field, cause, wayOut]: string[] =
      type !== "LoadBalancer"
        ? [
            "spec.type",
            "it is not a LoadBalancer",
            "Make it a LoadBalancer, or remove loadBalancer from the Pin.",
          ]
        : stray
          ? [
              fields[0]!,
              `it asks for ${asked.join(", ")}`,
              "Remove the request from the Service, or make the two agree.",
            ]
          : [
              "status.loadBalancer",
              `it has ${has.join(", ") || "no address"}`,
              "See the Pin's Ready condition, and that berth-controller runs.",
            ];
    yield finding("pin-unmet", {
      message: `Pin ${seen.place.name} gives ${describeObject(service.place)} ${pinned.join(", ")}, but ${cause}.`,
      value: value ?? pinned[0],
      holders: [placeIn(service, field), placeIn(seen, "spec.loadBalancer.addresses")],
      wayOut: wayOut!,
    });
  }
}
