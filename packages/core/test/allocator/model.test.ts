import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Allocator, Picker, Space } from "../../src/allocator/index.ts";
import type { Page } from "../../src/allocator/page.ts";
import { BerthError } from "../../src/errors/index.ts";
import { formatRange, parseRange, rangeOf, RangeSet, type Value } from "../../src/values/index.ts";
import {
  addressAt,
  type Field,
  fields,
  Model,
  overlap,
  rangeLists,
  valueAt,
  values,
  widthOf,
} from "./model.ts";

// Shrinking one of these scripts takes minutes, so a failure is reported as drawn.
const settings = { seed: 7370, numRuns: 15, endOnFailure: true };
const steps = <T>(step: fc.Arbitrary<T>) => fc.array(step, { maxLength: 120, size: "max" });
const pagesIn = (page: Page): number =>
  (page.children ?? []).reduce((sum, child) => sum + (child ? pagesIn(child) : 0), 1);

function pools(field: Field) {
  return fc.record({
    ranges: rangeLists(field, 900, 1),
    exclude: rangeLists(field, 20),
    autoRanges: fc.option(rangeLists(field, 400, 1), { nil: undefined, freq: 2 }),
    reserved: rangeLists(field, 20),
  });
}

function requests(field: Field) {
  return fc.record({
    count: fc.oneof(
      fc.integer({ min: 1, max: 3 }),
      fc.integer({ min: 1, max: field.type === "Subnet" ? 8 : 70 }),
    ),
    contiguous: fc.boolean(),
    order: fc.nat(field.type === "Subnet" ? 5 : 0),
  });
}

/** The cells of each kind in a pool, and a value's verdict from them. */
function cellsOf(
  model: Model,
  pool: Partial<Record<"ranges" | "exclude" | "autoRanges" | "reserved", string[]>>,
) {
  const { type } = model.field;
  const [ranges, exclude, automatic, reserved] = [
    pool.ranges,
    pool.exclude,
    pool.autoRanges ?? pool.ranges,
    pool.reserved,
  ].map((list) => model.touched(list!.map((entry) => parseRange(type, entry))));
  const usable = ranges!.map((is, at) => is && !exclude![at]);
  const open = usable.map((is, at) => is && automatic![at]! && !reserved![at]);
  const verdict = (value: Value) => {
    const range = rangeOf(type, value);
    const own = model.touched([range]).flatMap((is, at) => (is ? [at] : []));
    const fits = range.last - range.first < BigInt(own.length) << BigInt(model.field.shift);
    if (!fits || !own.every((at) => ranges![at])) return "outside";
    if (own.some((at) => exclude![at])) return "excluded";
    return own.some((at) => reserved![at]) ? "reserved" : "ok";
  };
  const usage = () => {
    const taken = model.touched();
    const count = (is: (at: number) => unknown) => BigInt(usable.filter((ok, at) => ok && is(at)).length);
    return {
      size: count(() => true),
      used: count((at) => taken[at]),
      reserved: count((at) => !taken[at] && reserved![at]),
      free: count((at) => !taken[at] && !reserved![at]),
    };
  };
  return { open, verdict, usage };
}

function lengthsOf(field: Field) {
  if (field.type !== "Subnet") return { pool: undefined, of: () => undefined };
  const length = widthOf(field) - field.shift;
  return { pool: { [field.family.toLowerCase()]: length }, of: (order: number) => length - order };
}

/** The result, or the code of the refusal. */
function outcome<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof BerthError) return error.code;
    throw error;
  }
}

describe.each(fields)("$type in $family from $origin, cells of 2^$shift", (field) => {
  const { type } = field;
  const value = values(field);
  const lengths = lengthsOf(field);

  test("a space agrees with a list of marks, and gives its pages back", () => {
    const step = fc.record({
      act: fc.constantFrom("mark", "mark", "again", "unmark", "any"),
      value,
      at: fc.nat(),
    });
    const property = fc.property(steps(step), (script) => {
      const [space, model] = [new Space(type), new Model(field)];
      const { root } = space.tree(field.family);
      for (const { act, value, at } of script) {
        const known = model.marks[at % model.marks.length]?.value ?? value;
        const target = act === "again" || act === "unmark" ? known : value;
        if (act === "mark" || act === "again") for (const each of [space, model]) each.mark(target);
        else expect(space.unmark(target)).toBe(model.unmark(target));
        for (const probe of [value, known]) {
          expect(space.overlapping(probe)).toEqual(model.values(probe));
          expect(space.overlapping(probe, 2)).toEqual(model.values(probe).slice(0, 2));
          expect(space.isFree(probe)).toBe(model.values(probe).length === 0);
        }
        expect(pagesIn(root)).toBeLessThanOrEqual(Math.max(1, 2 * model.marks.length));
      }
      expect([...space]).toEqual(model.values());
      for (const mark of model.marks) space.unmark(mark.value);
      expect(pagesIn(root)).toBe(1);
    });
    fc.assert(property, settings);
  });

  test("a picker chooses what a scan of every cell would", () => {
    const step = fc.record({
      act: fc.constantFrom("pick", "pick", "mark", "unmark", "unmark"),
      request: requests(field),
      value,
      at: fc.nat(),
    });
    const property = fc.property(pools(field), steps(step), (pool, script) => {
      const [space, model] = [new Space(type), new Model(field)];
      const spec = { type, ...pool, prefixLength: lengths.pool };
      const picker = new Picker(space, spec, RangeSet.parse(type, pool.reserved));
      const { open, verdict, usage } = cellsOf(model, pool);
      expect(picker.usage()).toEqual(usage());
      for (const { act, request, value, at } of script) {
        const after = at % 4 === 0 ? undefined : value;
        let marks: Value[] = act === "mark" ? [value] : [];
        if (act === "pick") {
          const picked = outcome(() =>
            picker.pick({ ...request, after, prefixLength: lengths.of(request.order) }),
          );
          marks = model.pick(open, { ...request, after }) ?? [];
          // A length that no range has room for is invalid, where the model only finds nothing.
          expect(picked === "invalid" && request.order > 0 ? [] : (picked ?? [])).toEqual(marks);
        } else if (act === "unmark") {
          const known = model.marks[at % model.marks.length]?.value ?? value;
          for (const each of [space, model]) each.unmark(known);
        }
        for (const mark of marks) for (const each of [space, model]) each.mark(mark);
        expect(picker.verdict(value)).toBe(verdict(value));
        if (at % 3 === 0) expect(picker.usage()).toEqual(usage());
      }
      expect([...space]).toEqual(model.values());
    });
    fc.assert(property, settings);
  });

  test("an allocator rotates, refuses and delays reuse as the model does", () => {
    const step = fc.record({
      act: fc.constantFrom("one", "ones", "many", "take", "retake", "release", "release"),
      request: requests(field),
      value,
      at: fc.nat(),
    });
    const property = fc.property(pools(field), fc.nat(8), steps(step), (drawn, delay, script) => {
      const { ranges, exclude, reserved } = drawn;
      const model = new Model(field);
      const { open, verdict, usage } = cellsOf(model, { ranges, exclude, reserved });
      let second = 0;
      const allocator = new Allocator(
        { type, ranges, exclude, prefixLength: lengths.pool, reuseAfterSeconds: delay },
        { reserved, now: () => second * 1000 },
      );
      const cooling = new Map<Value, number>();
      let after: Value | undefined;
      for (const { act, request, value, at } of script) {
        second++;
        for (const [each, until] of cooling) if (until <= second && cooling.delete(each)) model.unmark(each);
        const known = model.marks[at % model.marks.length]?.value ?? value;
        if (act === "release") {
          const held = model.values().includes(known) && !cooling.has(known);
          expect([allocator.has(known), allocator.release(known), allocator.has(known)]).toEqual([
            held,
            held,
            false,
          ]);
          if (held) cooling.set(known, second + delay);
        } else if (act === "take" || act === "retake") {
          const target = act === "take" ? value : known;
          const taken = model.marks.some((mark) => overlap(mark, rangeOf(type, target)));
          const codes = { outside: "out-of-range", excluded: "out-of-range", reserved: "reserved" };
          const expected = { ...codes, ok: taken ? "taken" : target }[verdict(target)];
          expect(outcome(() => allocator.take(target))).toBe(expected);
          if (expected === target) model.mark(target);
        } else {
          const { contiguous, order } = request;
          const count = act === "many" ? request.count : 1;
          // Single calls in a row take the cursor's shortcuts.
          for (let calls = act === "ones" ? request.count : 1; calls > 0; calls--) {
            const prefixLength = lengths.of(order);
            const got = outcome(() =>
              act !== "many"
                ? [allocator.allocate({ prefixLength })]
                : allocator.allocateMany(count, { contiguous, prefixLength }),
            );
            const expected = model.pick(open, { count, contiguous, order, after });
            expect(got === "invalid" && order > 0 ? "exhausted" : got).toEqual(expected ?? "exhausted");
            for (const each of expected ?? []) model.mark((after = each));
          }
        }
      }
      expect([...allocator]).toEqual(model.values().filter((each) => !cooling.has(each)));
      second += delay;
      for (const each of cooling.keys()) model.unmark(each);
      expect(allocator.usage()).toEqual(usage());
    });
    fc.assert(property, settings);
  });
});

// The fields above are too small to fill the higher pages.
test.each([
  { type: "Port", family: "Port", origin: 0x0f00n, shift: 0 },
  { type: "Address", family: "IPv4", origin: 0x0a00_df00n, shift: 0 },
  { type: "Address", family: "IPv6", origin: (0xfd01n << 112n) - 0x2100n, shift: 0 },
  { type: "Subnet", family: "IPv4", origin: 0x0a00_0000n, shift: 8 },
] satisfies Field[])("a nearly full $type pool in $family gives out just what was released", (field) => {
  const size = 0x4200;
  const all = Array.from({ length: size }, (_, at) => valueAt(field, addressAt(field, at), field.shift));
  const range = { family: field.family, first: field.origin, last: addressAt(field, size) - 1n };
  const spec = { type: field.type, ranges: [formatRange(range)], prefixLength: lengthsOf(field).pool };
  const allocator = new Allocator(spec);
  expect(all.map(() => `${allocator.allocate()}`).sort()).toEqual(all.map(String).sort());
  const stretches = fc.array(fc.tuple(fc.noBias(fc.nat(size - 1)), fc.constantFrom(1, 1, 2, 17, 600)));
  const property = fc.property(stretches, fc.boolean(), (drawn, singly) => {
    const released = new Set(drawn.flatMap(([at, count]) => all.slice(at, at + count)));
    for (const each of released) allocator.release(each);
    expect(allocator.usage().free).toBe(BigInt(released.size));
    const [at = 0, longest = 0] = drawn.toSorted((a, b) => b[1] - a[1])[0] ?? [];
    const run =
      singly || longest === 0
        ? []
        : allocator.allocateMany(Math.min(longest, size - at), { contiguous: true });
    expect(run).toEqual(all.slice(all.indexOf(run[0]!), all.indexOf(run[0]!) + run.length));
    const rest = Array.from({ length: released.size - run.length }, () => allocator.allocate());
    expect([...run, ...rest].map(String).sort()).toEqual([...released].map(String).sort());
    expect(outcome(() => allocator.allocate())).toBe("exhausted");
  });
  fc.assert(property, { ...settings, numRuns: 60 });
});

test("a picker of hundreds of blocks chooses what a new one would, however much has changed since its last pick", () => {
  const step = fc.record({
    prefixLength: fc.integer({ min: 22, max: 30 }),
    at: fc.nat(255),
    changes: fc.oneof({ arbitrary: fc.nat(5), weight: 20 }, { arbitrary: fc.constant(1100), weight: 1 }),
  });
  const exclude = Array.from({ length: 200 }, (_, n) => `10.0.${n}.${(n * 37) % 256}/32`);
  const spec = { type: "Subnet" as const, ranges: ["10.0.0.0/16"], exclude };
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 30 }), (steps) => {
    const space = new Space("Subnet");
    const picker = new Picker(space, spec);
    for (const { prefixLength, at, changes } of steps) {
      for (let n = 0; n < changes; n++) {
        const subnet = n % 50 === 4 ? `10.0.${at & 240}.0/20` : `10.0.${(at + n) % 256}.${(n * 32) % 256}/27`;
        if (!space.unmark(subnet)) space.mark(subnet);
      }
      const request = { prefixLength, after: `10.0.${at}.0/30` };
      const picked = picker.pick(request);
      expect(picked).toEqual(new Picker(space, spec).pick(request));
      for (const subnet of picked ?? []) space.mark(subnet);
    }
  });
  fc.assert(property, { ...settings, numRuns: 5 });
});
