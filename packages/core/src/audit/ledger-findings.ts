import { type Finding, finding } from "../findings/index.ts";
import type { ClaimRecord, Configuration, Holder, LedgerView, Usage } from "../ledger/index.ts";
import { pinnedNodePorts, poolValues, reservedValues } from "../resources/index.ts";
import { describeObject, type Place } from "../uses/index.ts";
import { type Range, rangeOf, RangeSet, type Value } from "../values/index.ts";

/** A range with no more than this share of its values free is nearly full. */
const fewFree = { numerator: 1n, denominator: 10n } as const;

export function isNearlyFull({ size, used, free }: Usage): boolean {
  return used > 0n && free * fewFree.denominator <= size * fewFree.numerator;
}

/** The claims that have their values or are about to. */
export function claimsIn(view: LedgerView): ClaimRecord[] {
  const claims: ClaimRecord[] = [];
  for (const [, record] of view.records()) {
    if (typeof record === "object" && "allocations" in record && record.state !== "removing")
      claims.push(record);
  }
  return claims;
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

/** Judges claims against one configuration. */
class ClaimJudge {
  /** Records never change, so a server that is asked again judges only the claims that are new. */
  readonly sound = new WeakSet<ClaimRecord>();
  /** By type and name. Undefined for a pool that takes its subnets from kOps, and has no ranges to be outside. */
  readonly #extents: Map<string, RangeSet | undefined>;
  /** All that any reservation or pin keeps, of whatever type: only a value in here needs a closer look. */
  readonly #kept: RangeSet;

  constructor({ pools, reservations, pins }: Configuration) {
    this.#extents = new Map(
      pools.map(({ name, spec }) => [
        `${spec.type} ${name}`,
        spec.nodes?.kopsHosts ? undefined : poolValues(spec),
      ]),
    );
    this.#kept = RangeSet.of([
      ...reservations.flatMap(({ spec }) => reservedValues(spec).ranges),
      ...pins.flatMap(({ spec }) => pinnedNodePorts(spec).map((port) => rangeOf("NodePort", port))),
      ...pins.flatMap(({ spec }) =>
        (spec.loadBalancer?.addresses ?? []).map((address) => rangeOf("Address", address)),
      ),
    ]);
  }

  judge(view: LedgerView, claim: ClaimRecord): Finding[] {
    const findings: Finding[] = [];
    const holder: Place = placeOfClaim(claim);
    for (const { pool, type, values } of claim.allocations) {
      const extent: RangeSet | undefined = this.#extents.get(`${type} ${pool}`);
      const gone: boolean = !extent && pool !== "" && !this.#extents.has(`${type} ${pool}`);
      const outside: Value[] = [];
      for (const value of values) {
        const range: Range = rangeOf(type, value);
        if (gone || extent?.contains(range) === false) outside.push(value);
        // A Node's own address is recorded only to keep it from others, which is what reserving it does too.
        if (!this.#kept.overlaps(range) || (claim.kind === "Node" && type === "Address")) continue;
        for (const keeper of view.holders(type, value)) {
          if (keeper.by === "reservation" || (keeper.by === "pin" && !isPinnedFor(view, keeper, holder))) {
            findings.push(keptValueFinding(value, holder, keeper, changeFor(holder)));
          }
        }
      }
      if (outside.length > 0) findings.push(outsidePool(holder, outside, pool, gone));
    }
    if (findings.length === 0) this.sound.add(claim);
    return findings;
  }
}

function changeFor(holder: Place): string {
  return holder.kind === "Service" || holder.kind === "Node"
    ? `Recreate ${describeObject(holder)} so that it gets another value`
    : "Release the claim and ask for another value";
}

function outsidePool(holder: Place, values: readonly Value[], pool: string, gone: boolean): Finding {
  const what = `${values[0]}${values.length > 1 ? ` and ${values.length - 1} more` : ""}`;
  const where: string = gone ? ` from Pool ${pool}, which no longer exists` : `, outside Pool ${pool}`;
  return finding("outside-pool", {
    message: `${describeObject(holder)} has ${what}${where}.`,
    value: values[0],
    holders: gone ? [holder] : [holder, { kind: "Pool", name: pool, field: "spec.ranges" }],
    wayOut: `${changeFor(holder)}, or ${gone ? "restore" : "widen"} the pool.`,
  });
}

const judges = new WeakMap<Configuration, ClaimJudge>();

/** What a ledger shows by itself. */
export function* judgeLedger(view: LedgerView): Iterable<Finding> {
  const { configuration } = view;
  const judge: ClaimJudge = judges.get(configuration) ?? new ClaimJudge(configuration);
  judges.set(configuration, judge);
  for (const claim of claimsIn(view)) if (!judge.sound.has(claim)) yield* judge.judge(view, claim);

  for (const { name, spec } of configuration.pools) {
    const usage: Usage = view.usage(name)!;
    if (spec.draining || !isNearlyFull(usage)) continue;
    yield finding("pool-nearly-full", {
      message: `Pool ${name} has ${usage.free} of its ${usage.size} values free.`,
      holders: [{ kind: "Pool", name, field: "spec.ranges" }],
      wayOut: "Add a range to the pool, or release what is no longer needed.",
    });
  }
}
