import { type Change, foldChanges } from "@berth/core/ledger";
import fc from "fast-check";
import { expect, it } from "vitest";
import { planCompaction } from "../src/store/compaction.ts";
import { emptyHead, type Head } from "../src/store/head.ts";
import { changesAfter, compact, journalOf } from "../src/store/journal.ts";
import { emptyTail, extendTail, unpackTail } from "../src/store/tail.ts";

const change = fc.tuple(
  fc.constantFrom("a", "b", "7", "c/é"),
  fc.constantFrom(null, "", "12", '{"x":"\u2028"}'),
);
const commits = fc.array(fc.array<Change>(change, { maxLength: 4 }), { minLength: 1, maxLength: 12 });

it("brings a new reader, and any reader from the floor on, to the same contents after a compaction", async () => {
  await fc.assert(
    fc.asyncProperty(commits, fc.nat(12), fc.nat(12), async (all, floor, cut) => {
      const entries = all.map((changes, at) => journalOf(at + 1, changes));
      const journal = await compact([entries.slice(0, cut).join(""), entries.slice(cut).join("")], floor);
      for (let since = 0; since <= all.length; since++) {
        if (since > 0 && since < floor) continue;
        const missed = changesAfter(journal, since);
        expect(foldChanges(missed, foldChanges(all.slice(0, since).flat()))).toEqual(foldChanges(all.flat()));
        expect(missed.length).toBeLessThanOrEqual(
          new Set(all.slice(since).flatMap((each) => each.map(([key]) => key))).size,
        );
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("keeps the segments few and rewrites each record few times, over a hundred thousand segments", () => {
  let head: Head = emptyHead();
  let [most, rewritten] = [0, 0];
  for (let to = 1; to <= 100_000; to++) {
    const segments = [...head.segments, { name: "", to, size: 1, parts: 1, hash: "" }];
    const plan = planCompaction({ ...head, segments });
    most = Math.max(most, segments.length);
    if (plan) {
      const size = segments.splice(plan.from).reduce((sum, segment) => sum + segment.size, 0);
      segments.push({ name: "", to, size, parts: 1, hash: "" });
      rewritten += size;
    }
    head = { ...head, segments };
  }
  expect(most).toBeLessThan(24);
  expect(rewritten / 100_000).toBeLessThan(12);
});

it("unpacks a tail that was packed an entry at a time", () => {
  const entry = fc
    .tuple(fc.string({ unit: "grapheme", maxLength: 20 }), fc.nat(60))
    .map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 20 }), (entries) => {
      let tail = emptyTail;
      for (const text of entries) tail = extendTail(tail, Buffer.from(text))!;
      expect(unpackTail(tail.packed).journal.toString()).toBe(entries.join(""));
    }),
    { seed: 1 },
  );
});
