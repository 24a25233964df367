import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Answer, type Call, checkHistory } from "../src/history.ts";

const requests = [{ pool: "p" }];
const held = (value: number, more = {}): Answer => ({
  is: "held",
  allocations: [{ pool: "p", values: [value] }],
  ...more,
});
const unknown: Answer = { is: "unknown" };
const absent: Answer = { is: "absent" };
const taken: Answer = { is: "refused", code: "taken" };
const claim = (name: string, start: number, end: number, answer: Answer): Call => ({
  op: "claim",
  name,
  requests,
  start,
  end,
  answer,
});
const get = (name: string, start: number, end: number, answer: Answer): Call => ({
  op: "get",
  name,
  start,
  end,
  answer,
});
const release = (name: string, start: number, end: number, answer: Answer = { is: "released" }): Call => ({
  op: "release",
  name,
  start,
  end,
  answer,
});
const kinds = (history: Call[]) => [...new Set(checkHistory(history).map(({ kind }) => kind))];

describe("the checker fails", () => {
  test.each<[string, string, Call[]]>([
    ["a value is granted twice", "two-holders", [claim("a", 1, 2, held(7)), claim("b", 3, 4, held(7))]],
    [
      "overlapping calls get one value",
      "two-holders",
      [claim("a", 1, 4, held(7)), claim("b", 2, 3, held(7))],
    ],
    [
      "the release comes after the second grant",
      "two-holders",
      [claim("a", 1, 2, held(7)), claim("b", 3, 4, held(7)), release("a", 5, 6)],
    ],
    [
      "an unanswered claim turns up with a held value",
      "two-holders",
      [claim("a", 1, 2, held(7)), claim("b", 3, 4, unknown), get("b", 5, 6, held(7))],
    ],
    [
      "a value goes out before its holder expires",
      "two-holders",
      [claim("a", 1, 2, held(7, { expiresAt: 9000 })), claim("b", 3, 4, held(7))],
    ],
    ["an acknowledged claim is gone", "lost", [claim("a", 1, 2, held(7)), get("a", 3, 4, absent)]],
    [
      "a repeat creates the claim anew",
      "lost",
      [claim("a", 1, 2, held(7)), claim("a", 3, 4, held(7, { created: true }))],
    ],
    ["a repeat is refused", "lost", [claim("a", 1, 2, held(7)), claim("a", 3, 4, taken)]],
    ["a repeat gets other values", "changed", [claim("a", 1, 2, held(7)), claim("a", 3, 4, held(8))]],
    [
      "one of two requests is granted",
      "half-claim",
      [{ ...claim("a", 1, 2, held(7)), requests: [{ pool: "p" }, { pool: "q" }] }],
    ],
    [
      "too few values are granted",
      "half-claim",
      [{ ...claim("a", 1, 2, held(7)), requests: [{ pool: "p", count: 2 }] }],
    ],
    [
      "another value than the one asked for is granted",
      "half-claim",
      [{ ...claim("a", 1, 2, held(7)), requests: [{ pool: "p", value: 8 }] }],
    ],
    [
      "a released claim comes back",
      "unclaimed",
      [claim("a", 1, 2, held(7)), release("a", 3, 4), get("a", 5, 6, held(7))],
    ],
    ["a refused claim holds values", "unclaimed", [claim("a", 1, 2, taken), get("a", 3, 4, held(7))]],
  ])("when %s", (_, kind, history) => {
    expect(kinds(history)).toEqual([kind]);
  });
});

describe("the checker passes", () => {
  test.each<[string, Call[]]>([
    [
      "a value is reused during its release",
      [claim("a", 1, 2, held(7)), release("a", 3, 6), claim("b", 4, 5, held(7))],
    ],
    [
      "an unanswered release lands late",
      [release("a", 1, 2, unknown), claim("a", 3, 4, held(7)), get("a", 5, 6, absent)],
    ],
    [
      "an unanswered claim lands after the release",
      [claim("a", 1, 2, unknown), release("a", 3, 4), get("a", 5, 6, held(7))],
    ],
    [
      "a slow answer shows a value that has since moved on",
      [claim("a", 1, 9, held(7)), release("a", 2, 3), claim("b", 4, 5, held(7))],
    ],
    [
      "a claim expires",
      [
        claim("a", 1, 2, held(7, { expiresAt: 1000 })),
        claim("b", 1001, 1002, held(7)),
        get("a", 1003, 1004, absent),
      ],
    ],
  ])("when %s", (_, history) => {
    expect(kinds(history)).toEqual([]);
  });

  test("every history of a correct ledger, however slow or lost its answers", () => {
    const step = fc.record({
      op: fc.constantFrom("claim", "get", "release"),
      name: fc.constantFrom("a", "b", "c"),
      before: fc.integer({ min: 1, max: 40 }),
      later: fc.integer({ min: 1, max: 40 }),
      lost: fc.boolean(),
    });
    const property = fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
      const values = new Map<string, number>();
      const history = steps.map(({ op, name, before, later, lost }, index): Call => {
        let answer: Answer = values.has(name) ? held(values.get(name)!) : absent;
        if (op === "release") {
          values.delete(name);
          answer = { is: "released" };
        } else if (op === "claim" && !values.has(name)) {
          const free = [1, 2].find((value) => ![...values.values()].includes(value));
          if (free) values.set(name, free);
          answer = free ? held(free, { created: true }) : taken;
        }
        const start = index * 10 - before;
        return {
          op,
          name,
          requests,
          start,
          end: lost ? start + 1 : index * 10 + later,
          answer: lost ? unknown : answer,
        };
      });
      expect(checkHistory(history)).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
