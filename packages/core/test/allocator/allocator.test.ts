import { describe, expect, expectTypeOf, test } from "vitest";
import { Allocator, exhaustedRefusal, Picker, rangeRefusal, Space } from "../../src/allocator/index.ts";
import { pool } from "../../src/resources/pool.ts";

const refusal = (code: string, text: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe("ports", () => {
  test("go out in turn, and a released one waits until the cursor comes round", () => {
    const ports = new Allocator({ type: "Port", ranges: ["80-82"] });
    const first = ports.allocate();
    expectTypeOf(first).toEqualTypeOf<number>();
    expect(ports.release(first)).toBe(true);
    expect([first, ports.allocate(), ports.allocate(), ports.allocate()]).toEqual([80, 81, 82, 80]);
    expect(() => ports.allocate()).toThrow(
      refusal("exhausted", "The pool has no free port in 80-82. Release some, or widen the pool."),
    );
  });

  test("can all be given out, and come back one by one", () => {
    const ports = new Allocator({ type: "Port", ranges: ["1-65535"] });
    expect(new Set(Array.from({ length: 65535 }, () => ports.allocate())).size).toBe(65535);
    expect(() => ports.allocate()).toThrow(refusal("exhausted", "1-65535"));
    for (const port of [65535, 4096, 4095, 1]) {
      ports.release(port);
      expect(ports.allocate()).toBe(port);
    }
  });

  test("taken, rival refused, released, rival succeeds", () => {
    const ports = new Allocator({ type: "NodePort", ranges: ["30000-32767"] });
    expect(ports.take("30443")).toBe(30443);
    expect(() => ports.take(30443)).toThrow(refusal("taken", "30443 is taken"));
    expect([ports.release(30443), ports.release(30443)]).toEqual([true, false]);
    expect(ports.take(30443)).toBe(30443);
  });

  test("outside autoRanges go out only on exact request", () => {
    const ports = new Allocator(
      { type: "Port", ranges: ["1-9"], autoRanges: [9], exclude: [2] },
      { reserved: [3] },
    );
    expect(ports.allocate()).toBe(9);
    expect(() => ports.allocate()).toThrow(refusal("exhausted", "an exact value outside autoRanges"));
    expect(ports.take(1)).toBe(1);
    expect(() => ports.take(2)).toThrow(refusal("out-of-range", "2 is excluded from the pool"));
    expect(() => ports.take(3)).toThrow(refusal("reserved", "3 is reserved"));
    expect(() => ports.take(10)).toThrow(
      refusal("out-of-range", "10 is outside the pool. Ask for a value in 1, 3-9"),
    );
    expect(ports.usage()).toEqual({ size: 8n, reserved: 1n, used: 2n, free: 5n });
  });

  test("in a run or a count are all given or none is", () => {
    const ports = new Allocator({ type: "Port", ranges: ["1-7"] }, { held: [4] });
    expect(() => ports.allocateMany(4, { contiguous: true })).toThrow(
      refusal("exhausted", "no run of 4 free ports"),
    );
    expect(() => ports.allocateMany(7)).toThrow(refusal("exhausted", "fewer than 7 free ports"));
    expect(ports.allocateMany(6)).toEqual([1, 2, 3, 5, 6, 7]);
  });

  test("in a draining pool stay with their holders, even outside its ranges", () => {
    const ports = new Allocator({ type: "Port", ranges: ["1-9"], draining: true }, { held: [80, "5", 5] });
    expect(() => ports.allocate()).toThrow(refusal("draining", "serves nobody new"));
    expect(() => ports.allocateMany(2)).toThrow(refusal("draining", "serves nobody new"));
    expect(() => ports.take(1)).toThrow(refusal("draining", "serves nobody new"));
    expect([...ports]).toEqual([5, 80]);
    for (const port of ports) ports.release(port);
    expect([...ports]).toEqual([]);
  });

  test("wait out reuseAfterSeconds, and refusals say how long", () => {
    let now = 0;
    const ports = new Allocator({ type: "Port", ranges: [80], reuseAfterSeconds: 60 }, { now: () => now });
    ports.release(ports.allocate());
    now = 20_000;
    expect(() => ports.take(80)).toThrow(refusal("taken", "Wait 40 s"));
    expect(() => ports.allocate()).toThrow(expect.objectContaining({ details: { retryAfterSeconds: 40 } }));
    now = 60_000;
    expect(ports.allocate()).toBe(80);
  });
});

describe("addresses", () => {
  test.each([
    ["192.0.2.0/30", ["192.0.2.1", "192.0.2.2"]],
    ["192.0.2.0/31", ["192.0.2.0", "192.0.2.1"]],
    ["192.0.2.0/32", ["192.0.2.0"]],
    ["192.0.2.0-192.0.2.3", ["192.0.2.0", "192.0.2.1", "192.0.2.2", "192.0.2.3"]],
    ["2001:db8::/126", ["2001:db8::1", "2001:db8::2", "2001:db8::3"]],
    ["2001:db8::/127", ["2001:db8::", "2001:db8::1"]],
    ["::fffe:ffff:ffff-::1:0:0:0", ["::fffe:ffff:ffff", "::1:0:0:0"]],
  ])("in %s are %j", (range, expected) => {
    const addresses = new Allocator({ type: "Address", ranges: [range] });
    expect(addresses.allocateMany(Number(addresses.usage().size))).toEqual(expected);
    expect(() => addresses.allocate()).toThrow(refusal("exhausted", "no free IPv"));
  });

  test("of a whole network are refused as such", () => {
    const addresses = new Allocator({ type: "Address", ranges: ["192.0.2.0/24", "fd00::/64"] });
    expect(() => addresses.take("192.0.2.255")).toThrow(refusal("out-of-range", "network or broadcast"));
    expect(() => addresses.take("fd00::")).toThrow(refusal("out-of-range", "subnet-router anycast"));
  });

  test("in a /64 excluded but for one give that one, then exhaustion", () => {
    const addresses = new Allocator({
      type: "Address",
      ranges: ["2001:db8::/64"],
      exclude: ["2001:db8::-2001:db8::8000:0:0:6", "2001:db8::8000:0:0:8-2001:db8::ffff:ffff:ffff:ffff"],
    });
    expect(addresses.allocate()).toBe("2001:db8::8000:0:0:7");
    expect(() => addresses.allocate()).toThrow(
      refusal("exhausted", "no free IPv6 address in 2001:db8::8000:0:0:7"),
    );
    expect(addresses.usage()).toEqual({ size: 1n, reserved: 0n, used: 1n, free: 0n });
  });

  test("have one holder in any spelling", () => {
    const addresses = new Allocator({ type: "Address", ranges: ["192.0.2.0/24", "fd00::/64"] });
    expect(addresses.take("::ffff:192.0.2.7")).toBe("192.0.2.7");
    expect(() => addresses.take("192.0.2.7")).toThrow(refusal("taken", "192.0.2.7"));
    addresses.take("FD00:0::0A");
    expect([addresses.has("fd00::a"), addresses.release(" fd00::000A ")]).toEqual([true, true]);
  });

  test("come from IPv4 unless asked, with a cursor for each family", () => {
    const addresses = new Allocator({ type: "Address", ranges: ["fd00::/64", "192.0.2.0/30"] });
    const families = [undefined, "IPv6", "IPv4", "IPv6"] as const;
    const got = families.map((family) => addresses.allocate({ family }));
    expectTypeOf(got).toEqualTypeOf<string[]>();
    expect(got).toEqual(["192.0.2.1", "fd00::1", "192.0.2.2", "fd00::2"]);
    expect(() => addresses.allocate()).toThrow(refusal("exhausted", "no free IPv4 address"));
    expect(addresses.usage().free).toBe(2n ** 64n - 3n);
  });
});

describe("subnets", () => {
  const subnets = () =>
    new Allocator({ type: "Subnet", ranges: ["10.0.0.0/22"], prefixLength: { ipv4: 24 } });

  test("of mixed lengths fill the gaps before they split a larger block", () => {
    const pool = subnets();
    expect([26, 24, 26, 25, 23].map((prefixLength) => pool.allocate({ prefixLength }))).toEqual([
      "10.0.0.0/26",
      "10.0.1.0/24",
      "10.0.0.64/26",
      "10.0.0.128/25",
      "10.0.2.0/23",
    ]);
  });

  test("rotate where that splits nothing more", () => {
    const pool = subnets();
    pool.release(pool.allocate());
    expect(pool.allocate()).toBe("10.0.1.0/24");
  });

  test("that overlap a holder are refused, naming it, and are not released through it", () => {
    const pool = subnets();
    pool.take("10.0.1.128/25");
    expect(() => pool.take("10.0.0.0/23")).toThrow(refusal("taken", "overlaps 10.0.1.128/25"));
    expect(() => pool.take("10.0.0.0/21")).toThrow(refusal("out-of-range", "partly outside"));
    expect([pool.has("10.0.1.128/26"), pool.release("10.0.1.0/24")]).toEqual([false, false]);
    expect(pool.usage()).toEqual({ size: 4n, reserved: 0n, used: 1n, free: 3n });
  });

  test("need a length that the pool can have", () => {
    for (const prefixLength of [21, 33, 24.5, 0]) {
      expect(() => subnets().allocate({ prefixLength })).toThrow(
        refusal("invalid", "a prefixLength from 22 to 32"),
      );
    }
    const bare = new Allocator({ type: "Subnet", ranges: ["fd00::/48"] });
    expect(() => bare.allocate()).toThrow(refusal("invalid", "no default prefix length for IPv6"));
    bare.allocate({ prefixLength: 120 });
    expect(bare.usage()).toMatchObject({ size: 2n ** 80n, used: 256n });
  });
});

describe("bad input", () => {
  test.each<[any, string]>([
    [undefined, "spec: must be an object"],
    [{ type: "port", ranges: [1] }, "spec.type: must be one of Port, NodePort, Address, Subnet"],
    [{ type: "Port" }, "spec.ranges: needs at least one range"],
    [{ type: "Port", ranges: "1-9" }, "spec.ranges: must be a list"],
    [{ type: "Port", ranges: [1, "9-2"] }, 'spec.ranges[1]: "9-2" is not a range'],
    [{ type: "Port", ranges: [1], exclude: [null] }, "spec.exclude[0]: null"],
    [{ type: "Port", ranges: [1], excludes: [1] }, "spec.excludes: unknown field"],
    [{ type: "Port", ranges: [1], autoRanges: [2] }, "spec.autoRanges: 2 lies outside"],
    [{ type: "Port", ranges: [1], draining: "false" }, "spec.draining"],
    [{ type: "Port", ranges: [1], reuseAfterSeconds: "60" }, "spec.reuseAfterSeconds"],
    [{ type: "Port", ranges: [1], prefixLength: {} }, "Subnet pools only"],
    [{ type: "Subnet", ranges: ["::/8"], prefixLength: 64 }, "spec.prefixLength: must be an object"],
    [{ type: "Subnet", ranges: ["::/8"], prefixLength: { ipv6: 129 } }, "spec.prefixLength.ipv6"],
  ])("in the spec %j is named", (spec, text) => {
    expect(() => new Allocator(spec)).toThrow(refusal("invalid", text));
  });

  test("does not include any field of a Pool's spec", () => {
    const unset = Object.fromEntries(Object.keys(pool.spec.properties).map((field) => [field, undefined]));
    expect(new Allocator({ ...unset, type: "Port", ranges: [80] }).allocate()).toBe(80);
  });

  test("in a call holds nothing", () => {
    const ports = new Allocator({ type: "Port", ranges: ["1-9"] });
    for (const count of [0, 1.5, 2 ** 20 + 1, undefined as any]) {
      expect(() => ports.allocateMany(count)).toThrow(refusal("invalid", "from 1 to 1048576"));
    }
    expect(() => ports.allocate({ count: 2 } as any)).toThrow(
      refusal("invalid", "options.count: unknown field"),
    );
    expect(() => ports.allocate({ family: "IPv4" })).toThrow(refusal("invalid", "ports have none"));
    expect(() => ports.allocate({ prefixLength: 24 })).toThrow(refusal("invalid", "leave out prefixLength"));
    expect(() => ports.release("http")).toThrow(refusal("invalid", '"http" is not a port'));
    expect([...ports]).toEqual([]);
  });
});

describe("pickers over one space", () => {
  test("keep clear of a subnet adopted from outside their pools until its last mark is gone", () => {
    const space = new Space("Subnet");
    const picker = new Picker(space, { type: "Subnet", ranges: ["10.1.0.0/23"], prefixLength: { ipv4: 24 } });
    for (const subnet of ["10.0.0.0/8", "10.0.0.0/8", "10.1.0.0/28"]) space.mark(subnet);
    space.unmark("10.0.0.0/8");
    expect(picker.pick()).toBeUndefined();
    space.unmark("10.0.0.0/8");
    expect(picker.pick()).toEqual(["10.1.1.0/24"]);
  });

  test("ignore a cursor of another family, and name their pool in refusals", () => {
    const picker = new Picker(new Space("Address"), { type: "Address", ranges: ["fd00::/64"] });
    expect([picker.families, picker.defaultFamily]).toEqual([["IPv6"], "IPv6"]);
    expect(picker.pick({ after: "10.0.0.1" })).toEqual(["fd00::1"]);
    expect(picker.pick({ family: "IPv4" })).toBeUndefined();
    expect(exhaustedRefusal(picker, { family: "IPv4" }, "edge").message).toBe(
      "The pool edge has no IPv4 ranges. Add one, or ask for IPv6.",
    );
    expect(rangeRefusal(picker, "10.0.0.1", "edge").details).toEqual({ value: "10.0.0.1", pool: "edge" });
  });

  test("with no ranges have nothing", () => {
    const picker = new Picker(new Space("Subnet"), { type: "Subnet", ranges: [] });
    expect([picker.pick(), picker.verdict("10.0.0.0/24"), picker.usage().size]).toEqual([
      undefined,
      "outside",
      0n,
    ]);
    expect(exhaustedRefusal(picker, {}).message).toContain("has no ranges");
  });
});
