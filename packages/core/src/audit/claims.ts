import { type Finding, finding } from "../findings/index.ts";
import { type ClaimRecord, findOverlaps, type Holder, type LedgerView } from "../ledger/index.ts";
import { type Forward, poolValues } from "../resources/index.ts";
import { describeObject, objectKey, type Place, roles } from "../uses/index.ts";
import { rangeOf, type Value } from "../values/index.ts";
import { isGranted, type ServiceAddress } from "./address-uses.ts";
import type { Audited } from "./audited.ts";
import { claimsIn, placeOfClaim, placeOfHolder } from "./ledger-findings.ts";
import { holderOf, placeIn, type Seen } from "./seen.ts";
import { recordFor, wantedBy } from "./wanted.ts";
import { listObjects } from "./wording.ts";

function protocolsOf(seen: Seen | undefined, view: LedgerView, holder: Holder): readonly string[] {
  const written = (seen?.object as Forward | undefined)?.spec;
  const { namespace = "", name } = holder;
  return (written ?? view.claim({ kind: "Forward", namespace, name })?.route)?.protocols ?? ["TCP"];
}

/** Claims and Forwards that are not in the ledger yet, and that it would refuse because another has the value. */
export function* judgeNewClaims({ newClaims, view, inventory }: Audited): Iterable<Finding> {
  for (const seen of newClaims) {
    const { object, place } = seen;
    const record: ClaimRecord | Error = recordFor(seen, view);
    if (record instanceof Error) {
      const message = `${describeObject(place)}: ${record.message}`;
      yield finding("invalid-value", {
        message,
        holders: [placeIn(seen, "spec")],
        wayOut: "Name a value of the pool's type.",
      });
      continue;
    }
    for (const [index, { type, pool, values, backEnd }] of record.allocations.entries()) {
      for (const value of values) {
        const rivals: Holder[] = view.holders(type, value).filter((holder) => {
          if (holder.by !== "claim" || objectKey(holder) === objectKey(place)) return false;
          if (holder.kind === "Service" || holder.kind === "Node")
            return holder.namespace !== place.namespace;
          if (backEnd && holder.pool !== pool && view.pool(holder.pool ?? "")?.forward) return false;
          if (object.kind !== "Forward" || holder.kind !== "Forward" || holder.namespace !== place.namespace)
            return true;
          const theirs = protocolsOf(inventory.resources.get(objectKey(holder)), view, holder);
          return (object.spec.protocols ?? ["TCP"]).some((protocol) => theirs.includes(protocol));
        });
        if (rivals.length === 0) continue;
        const holders: Place[] = [
          placeIn(seen, wantedBy(object)[index]!.field),
          ...rivals.map(placeOfHolder),
        ];
        yield finding("duplicate", {
          message: `${value} of Pool ${pool} is claimed by ${listObjects(holders)}.`,
          value,
          holders,
          wayOut: "Ask for another value in all but one, or name none to get a free one.",
        });
      }
    }
  }
}

export function* judgeResources({ view, inventory }: Audited): Iterable<Finding> {
  for (const { place, message } of inventory.invalid) {
    const wayOut = "Correct it. Until then Berth does not act on it as written.";
    yield finding("invalid-value", {
      message: `${describeObject(place)}, ${message}.`,
      holders: [place],
      wayOut,
    });
  }
  for (const { pool, other, message } of findOverlaps(view.configuration.pools)) {
    const [cause, wayOut] = message.split(/(?<=\.) /);
    const holders: Place[] = [pool, other].map((name) => ({ kind: "Pool", name, field: "spec.ranges" }));
    yield finding("pool-overlap", { message: cause!, holders, wayOut: wayOut! });
  }
}

/** A claim is leaked only if every object of its owner's kind was read, and none has its name. */
export function* judgeLeaks({ ledger, inventory }: Audited): Iterable<Finding> {
  const owners = {
    Service: inventory.services,
    Node: inventory.nodes,
    Claim: inventory.resources,
    Forward: inventory.resources,
  };
  const unusable = new Set(inventory.invalid.map(({ place }) => objectKey(place)));
  for (const claim of ledger ? claimsIn(ledger) : []) {
    if (claim.owner === undefined || !inventory.wholeKinds.has(claim.kind)) continue;
    const place: Place = placeOfClaim(claim);
    if (owners[claim.kind].has(objectKey(place)) || unusable.has(objectKey(place))) continue;
    const values: Value[] = claim.allocations.flatMap((allocation) => allocation.values);
    const what = `${values.slice(0, 3).join(", ")}${values.length > 3 ? " and more" : ""}`;
    yield finding("leaked-claim", {
      message: `The ledger keeps ${what} for ${describeObject(place)}, which no longer exists.`,
      value: values[0],
      holders: [place],
      wayOut: "See that berth-controller runs: it frees the claim once a fresh read shows the owner gone.",
    });
  }
}

/** Node ports are left out: the API server is their record. */
export function* judgeUnrecordedUses({ ledger, addresses, podCidrs }: Audited): Iterable<Finding> {
  if (!ledger) return;
  const pools = ledger.configuration.pools.map(({ name, spec }) => ({
    name,
    type: spec.type,
    values: poolValues(spec),
  }));
  for (const use of [...addresses.outside, ...podCidrs]) {
    const { value, role, place, on } = use;
    const { type, noun } = roles[role];
    const granted: boolean = role !== "loadBalancerAddress" || isGranted(use as ServiceAddress);
    if (on.origin || !granted) continue;
    const pool = pools.find((one) => one.type === type && one.values.overlaps(rangeOf(type, value)));
    if (!pool || ledger.holders(type, value).some(({ by }) => by !== "use" && by !== "cooling")) continue;
    yield finding("unrecorded-use", {
      message: `${describeObject(place)} has the ${noun} ${value} from Pool ${pool.name}, and the ledger does not record it.`,
      value,
      holders: [holderOf(use), { kind: "Pool", name: pool.name }],
      wayOut:
        "See that berth-controller runs: it records what is in use. Or exclude the value from the pool.",
    });
  }
}
