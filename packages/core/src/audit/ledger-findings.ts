import { type Finding, finding } from "../findings/index.ts";
import {
  type ClaimRecord,
  type Holder,
  isClaimKind,
  kindOf,
  type LedgerView,
  type Usage,
} from "../ledger/index.ts";
import { describeObject, type Place } from "../uses/index.ts";
import { rangeOf, RangeSet, type Value } from "../values/index.ts";

/** A range with no more than this share of its values free is nearly full. */
const fewFree = { numerator: 1n, denominator: 10n } as const;

export function isNearlyFull({ size, used, free }: Usage): boolean {
  return used > 0n && free * fewFree.denominator <= size * fewFree.numerator;
}

/** The claims that have their values or are about to. */
export function* claimsIn(view: LedgerView): Iterable<ClaimRecord> {
  for (const [key, record] of view.records()) {
    if (isClaimKind(kindOf(key)) && (record as ClaimRecord).state !== "removing") yield record as ClaimRecord;
  }
}

export function placeOfClaim({ kind, namespace, name }: ClaimRecord): Place {
  return namespace ? { kind, namespace, name } : { kind, name };
}

/** A Pin is cluster-wide, though the ledger files it under its Service's namespace. */
export function placeOfHolder({ kind, namespace, name }: Holder): Place {
  return namespace && kind !== "Pin" ? { kind, namespace, name } : { kind, name };
}

export function isPinnedFor(view: LedgerView, pin: Holder, { kind, namespace, name }: Place): boolean {
  const { service } = view.configuration.pins.find((one) => one.name === pin.name)!.spec;
  return kind === "Service" && service.namespace === namespace && service.name === name;
}

/** The finding for a value that a reservation or a pin keeps, and that `holder` has. */
export function keptValueFinding(value: Value, holder: Place, keeper: Holder, change: string): Finding {
  const reserved: boolean = keeper.by === "reservation";
  const kept = `${reserved ? "reserved" : "pinned"} by ${keeper.kind} ${keeper.name}${keeper.reason ? ` (${keeper.reason})` : ""}`;
  return finding(reserved ? "reserved-in-use" : "pinned-in-use", {
    message: `${describeObject(holder)} has ${value}, which is ${kept}.`,
    value,
    holders: [holder, placeOfHolder(keeper)],
    wayOut: `${change}, or take ${value} out of the ${keeper.kind}.`,
  });
}

/** What a ledger shows by itself. */
export function* judgeLedger(view: LedgerView): Iterable<Finding> {
  const { pools, reservations, pins } = view.configuration;
  const extents = new Map(
    pools.map(({ name, spec: { type, ranges = [], exclude = [], nodes } }) => [
      `${type} ${name}`,
      // A pool that takes its subnets from kOps has no ranges to be outside.
      nodes?.kopsHosts ? undefined : RangeSet.parse(type, ranges).subtract(RangeSet.parse(type, exclude)),
    ]),
  );
  for (const claim of claimsIn(view)) {
    const holder: Place = placeOfClaim(claim);
    const change: string =
      claim.kind === "Service" || claim.kind === "Node"
        ? `Recreate ${describeObject(holder)} so that it gets another value`
        : "Release the claim and ask for another value";
    for (const { pool, type, values } of claim.allocations) {
      const extent: RangeSet | undefined = extents.get(`${type} ${pool}`);
      const gone: boolean = pool !== "" && !extents.has(`${type} ${pool}`);
      const outside: readonly Value[] = gone
        ? values
        : values.filter((value) => extent?.contains(rangeOf(type, value)) === false);
      if (outside.length > 0) {
        const what = `${outside[0]}${outside.length > 1 ? ` and ${outside.length - 1} more` : ""}`;
        yield finding("outside-pool", {
          message: `${describeObject(holder)} has ${what}${gone ? ` from Pool ${pool}, which no longer exists` : `, outside Pool ${pool}`}.`,
          value: outside[0]!,
          holders: gone ? [holder] : [holder, { kind: "Pool", name: pool, field: "spec.ranges" }],
          wayOut: `${change}, or ${gone ? "restore" : "widen"} the pool.`,
        });
      }
      // A Node's own address is recorded only to keep it from others, which is what reserving it does too.
      if (reservations.length + pins.length === 0 || (claim.kind === "Node" && type === "Address")) continue;
      for (const value of values) {
        for (const keeper of view.holders(type, value)) {
          if (keeper.by === "reservation" || (keeper.by === "pin" && !isPinnedFor(view, keeper, holder))) {
            yield keptValueFinding(value, holder, keeper, change);
          }
        }
      }
    }
  }

  for (const { name, spec } of pools) {
    const usage: Usage = view.usage(name)!;
    if (spec.draining || !isNearlyFull(usage)) continue;
    yield finding("pool-nearly-full", {
      message: `Pool ${name} has ${usage.free} of its ${usage.size} values free.`,
      holders: [{ kind: "Pool", name, field: "spec.ranges" }],
      wayOut: "Add a range to the pool, or release what is no longer needed.",
    });
  }
}
