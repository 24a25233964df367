import { findOverlaps } from "@berth/core/ledger";
import fc from "fast-check";
import { expect, test } from "vitest";
import { acceptPools } from "../src/pools/acceptance.ts";

type Ranges = Record<string, string>;

const spec = (range: string) => ({ type: "Port" as const, ranges: [range] });

/** Pools are listed oldest first. */
function judge(offered: Ranges, accepted: Ranges = {}, invalid: string[] = []) {
  const offers = Object.entries(offered).map(([name, range], age) => ({
    metadata: { name, creationTimestamp: `2026-01-0${age + 1}T00:00:00Z` },
    spec: spec(range),
  }));
  const before = Object.entries(accepted).map(([name, range]) => ({ name, spec: spec(range) }));
  const rejected = new Map(invalid.map((name) => [name, { reason: "Invalid", message: "" }]));
  const { inForce, rejections } = acceptPools(offers.toReversed(), before, rejected);
  return {
    inForce,
    rejections,
    ranges: Object.fromEntries(inForce.map((pool) => [pool.name, String(pool.spec.ranges)])),
  };
}

test.each<[string, Ranges, Ranges, Ranges]>([
  ["the older of two new pools wins", { z: "1-5", a: "5-9" }, {}, { z: "1-5" }],
  ["a pool in force beats an older one", { a: "1-5", b: "5-9" }, { b: "5-9" }, { b: "5-9" }],
  [
    "an overlapping edit leaves the last version",
    { a: "1-6", b: "5-9" },
    { a: "1-4", b: "5-9" },
    { a: "1-4", b: "5-9" },
  ],
  ["an edit beats a new pool", { a: "5-9", b: "1-6" }, { b: "1-4" }, { b: "1-6" }],
  [
    "two pools swap beside a bad one",
    { a: "5-9", b: "1-4", c: "1-9" },
    { a: "1-4", b: "5-9" },
    { a: "5-9", b: "1-4" },
  ],
  ["a rejected pool blocks nobody", { a: "1-3", b: "3-6", c: "6-9" }, {}, { a: "1-3", c: "6-9" }],
  ["a deleted pool makes room", { b: "1-9" }, { a: "1-4" }, { b: "1-9" }],
])("%s", (_, offered, accepted, expected) => {
  expect(judge(offered, accepted).ranges).toEqual(expected);
});

test("the last version of an invalid pool still keeps others out", () => {
  const { ranges, rejections } = judge({ a: "nonsense", b: "1-9" }, { a: "1-4" }, ["a"]);
  expect(ranges).toEqual({ a: "1-4" });
  expect(rejections.get("b")?.message).toContain("Pool b overlaps pool a in 1-4");
});

test("after any edits no pools overlap, none drops out, and a second pass changes nothing", () => {
  const range = fc
    .tuple(fc.integer({ min: 1, max: 20 }), fc.nat(6))
    .map(([first, more]) => `${first}-${first + more}`);
  const pools = fc.dictionary(fc.constantFrom(..."abcde".split("")), range);
  const property = fc.property(pools, pools, (first, second) => {
    const before = judge(first).ranges;
    const { inForce, ranges } = judge(second, before);
    expect(findOverlaps(inForce)).toEqual([]);
    expect(Object.keys(before).filter((name) => name in second && !(name in ranges))).toEqual([]);
    expect(judge(second, ranges).ranges).toEqual(ranges);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
