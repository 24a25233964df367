import fc from "fast-check";
import { expect, test } from "vitest";
import { type Range, RangeSet } from "../../src/values/index.ts";

const range = fc
  .tuple(fc.constantFrom("IPv4", "IPv6"), fc.nat(60), fc.nat(12))
  .map(([family, first, more]): Range => ({ family, first: BigInt(first), last: BigInt(first + more) }));

const members = (ranges: readonly Range[]) =>
  ranges.flatMap(({ family, first, last }) =>
    Array.from(
      { length: Number(last - first) + 1 },
      (_, at) => `${family} ${String(Number(first) + at).padStart(2)}`,
    ),
  );

function expectSet(set: RangeSet, expected: string[]) {
  const distinct = [...new Set(expected)].sort();
  expect(members(set.ranges)).toEqual(distinct);
  expect([set.size, set.isEmpty]).toEqual([BigInt(distinct.length), distinct.length === 0]);
  const touching = set.ranges.filter(({ family, last }, at) => {
    const next = set.ranges[at + 1];
    return next?.family === family && next.first === last + 1n;
  });
  expect(touching).toEqual([]);
}

test("range sets agree with lists of their members, and stay sorted and minimal", () => {
  const property = fc.property(fc.array(range), fc.array(range), range, (left, right, probe) => {
    const [a, b] = [RangeSet.of(left), RangeSet.of(right)];
    const [inA, inB] = [members(left), members(right)];
    expectSet(a.union(b), [...inA, ...inB]);
    expectSet(
      a.subtract(b),
      inA.filter((each) => !inB.includes(each)),
    );
    expectSet(
      a.intersect(b),
      inA.filter((each) => inB.includes(each)),
    );
    expectSet(a, inA);
    expect(a.contains(probe)).toBe(members([probe]).every((each) => inA.includes(each)));
    expect(a.overlaps(probe)).toBe(members([probe]).some((each) => inA.includes(each)));
  });
  fc.assert(property, { seed: 7370, numRuns: 500 });
});

test("a set prints its merged ranges, IPv4 first", () => {
  const set = RangeSet.parse("Address", ["fd00::/64", "10.0.1.0/24", "10.0.0.0/24", "10.0.3.1-10.0.3.5"]);
  expect(set.toString()).toBe("10.0.0.0/23, 10.0.3.1-10.0.3.5, fd00::/64");
  expect(set.size).toBe(2n ** 64n + 517n);
});
