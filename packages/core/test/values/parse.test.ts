import { isIP } from "node:net";
import fc from "fast-check";
import { Address4, Address6 } from "ip-address";
import { describe, expect, test } from "vitest";
import { BerthError } from "../../src/errors/index.ts";
import {
  canonical,
  familyOf,
  formatRange,
  maskSubnet,
  parseRange,
  rangeOf,
  readValue,
  type ValueType,
} from "../../src/values/index.ts";

const settings = { seed: 7370, numRuns: 3000 };
const invalid = (text: string) =>
  expect.objectContaining({ code: "invalid", message: expect.stringContaining(text) });

describe("a value", () => {
  test.each<[ValueType, number | string, number | string]>([
    ["Port", "80", 80],
    ["NodePort", " 65535\r\n", 65535],
    ["Port", 1, 1],
    ["Address", "\uFEFF192.0.2.1 ", "192.0.2.1"],
    ["Address", "2001:0DB8:0:0:0:0:0:0001", "2001:db8::1"],
    ["Address", "2001:db8:0:1:1:1:1:1", "2001:db8:0:1:1:1:1:1"],
    ["Address", "1:0:0:2:0:0:3:4", "1::2:0:0:3:4"],
    ["Address", "1:0:0:2:0:0:0:4", "1:0:0:2::4"],
    ["Address", "::", "::"],
    ["Address", "64:ff9b::192.0.2.1", "64:ff9b::c000:201"],
    ["Subnet", "FD00:10:0::/40", "fd00:10::/40"],
    ["Subnet", "0.0.0.0/0", "0.0.0.0/0"],
  ])("of type %s written %j is %j", (type, input, value) => {
    expect(canonical(type, input)).toBe(value);
  });

  test.each<[ValueType, any, string]>([
    ["Port", 0, "0 is not a port: a port is a whole number from 1 to 65535."],
    ["Port", 65536, "from 1 to 65535"],
    ["Port", 2 ** 32 + 80, "from 1 to 65535"],
    ["Port", 80.5, "whole number"],
    ["Port", Number.NaN, "NaN is not a port"],
    ["Port", "0x50", '"0x50" is not a port'],
    ["Port", "1e3", "whole number"],
    ["Port", "080", "leading zero"],
    ["Port", " ", "it is empty"],
    ["Port", null, "null is not a port"],
    ["Address", "010.0.0.1", "leading zero"],
    ["Address", "10.0.0.256", "from 0 to 255"],
    ["Address", "10.0.1", "four numbers"],
    ["Address", "10.0. 0.1", '" " does not belong at position 6'],
    ["Address", "fe80::1%eth0", "zone"],
    ["Address", "1::2::3", 'one "::"'],
    ["Address", "12345::", "four hexadecimal digits"],
    ["Address", "10.0.0.1/32", "it has a prefix length"],
    ["Address", 167772161, "must be text"],
    ["Address", "1".repeat(1e6), "longer than 256 characters"],
    ["Subnet", "10.0.0.1/24", "host bits set; the network is 10.0.0.0/24"],
    ["Subnet", "fd00::1/64", "the network is fd00::/64"],
    ["Subnet", "10.0.0.0", "no prefix length"],
    ["Subnet", "10.0.0.0/", "from 0 to 32"],
    ["Subnet", "10.0.0.0/33", "from 0 to 32"],
    ["Subnet", "10.0.0.0/08", "no leading zero"],
    ["Subnet", "::/129", "from 0 to 128"],
  ])("of type %s is refused with its cause, case %#", (type, input, cause) => {
    expect(() => canonical(type, input)).toThrow(invalid(cause));
  });

  test("that is IPv4-mapped is the IPv4 value", () => {
    expect(canonical("Address", "::FFFF:192.0.2.1")).toBe("192.0.2.1");
    expect(canonical("Address", "0:0:0:0:0:ffff:c000:201")).toBe("192.0.2.1");
    expect(canonical("Subnet", "::ffff:10.0.0.0/104")).toBe("10.0.0.0/8");
    expect(parseRange("Address", "::ffff:10.0.0.1-10.0.0.9")).toEqual(
      parseRange("Address", "10.0.0.1-10.0.0.9"),
    );
    expect(canonical("Address", "1::ffff:192.0.2.1")).toBe("1::ffff:c000:201");
    expect(maskSubnet("::ffff:10.0.0.1/64")).toBe("::/64");
  });

  test("tells its type and family by its form", () => {
    expect([" 443", "::1", "10.0.0.0/8"].map(readValue)).toEqual([
      { type: "Port", value: 443 },
      { type: "Address", value: "::1" },
      { type: "Subnet", value: "10.0.0.0/8" },
    ]);
    expect(() => readValue("web")).toThrow(invalid("not a port, an address or a subnet"));
    expect([443, "::1", "10.0.0.0/8"].map(familyOf)).toEqual([undefined, "IPv6", "IPv4"]);
  });
});

describe("a range", () => {
  test.each<[ValueType, number | string, string]>([
    ["Port", 80, "80"],
    ["Port", "30000 - 32767", "30000-32767"],
    ["Address", "10.0.0.0-10.0.0.255", "10.0.0.0/24"],
    ["Address", "10.0.0.1-10.0.0.2", "10.0.0.1-10.0.0.2"],
    ["Address", "::/0", "::/0"],
    ["Subnet", "10.0.0.7", "10.0.0.7"],
  ])("of type %s written %j is %s", (type, input, text) => {
    expect(formatRange(parseRange(type, input))).toBe(text);
  });

  test.each<[ValueType, string, string]>([
    ["Port", "90-80", "ends before it starts"],
    ["Port", "80-", "first-last"],
    ["Port", "1-2-3", "first-last"],
    ["Port", "0-80", "from 1 to 65535"],
    ["Port", "10.0.0.0/8", "not a port"],
    ["Address", "10.0.0.1-::1", "starts in IPv4 and ends in IPv6"],
    ["Address", "10.0.0.1/24", "the network is 10.0.0.0/24"],
  ])("of type %s written %j is refused", (type, input, cause) => {
    expect(() => parseRange(type, input)).toThrow(invalid(cause));
  });
});

describe("against other parsers", () => {
  const group = fc.oneof(fc.constant(0), fc.nat(0xfffe), fc.nat(17));
  const ipv6 = fc
    .array(group, { minLength: 8, maxLength: 8 })
    .map((groups) => groups.map((each) => each.toString(16)).join(":"));
  const address = fc.oneof(fc.ipV4(), fc.ipV6(), ipv6);
  const damaged = fc
    .tuple(
      address,
      fc.nat(45),
      fc.nat(3),
      fc.string({ unit: fc.constantFrom(..."::..0019fFg/-@`٣".split("")), maxLength: 3 }),
    )
    .map(
      ([text, at, cut, put]) =>
        text.slice(0, at % (text.length + 1)) + put + text.slice((at % (text.length + 1)) + cut),
    );
  const oracle = (text: string) => (text.includes(":") ? new Address6(text) : new Address4(text));

  test("the same texts are addresses as for net.isIP", () => {
    const accepts = (text: string) => {
      try {
        return Boolean(canonical("Address", text));
      } catch (error) {
        if (error instanceof BerthError) return false;
        throw error;
      }
    };
    const property = fc.property(fc.oneof(address, damaged, damaged), (text) => {
      expect(accepts(text)).toBe(isIP(text) !== 0);
    });
    fc.assert(property, { ...settings, numRuns: 20_000 });
  });

  test("addresses and subnets have the same numbers and spelling as for ip-address", () => {
    const property = fc.property(address, fc.nat(128), (text, drawn) => {
      fc.pre(oracle(text).bigInt() >> 32n !== 0xffffn);
      expect(rangeOf("Address", text).first).toBe(oracle(text).bigInt());
      expect(canonical("Address", text.toUpperCase())).toBe(
        text.includes(":") ? Address6.fromBigInt(oracle(text).bigInt()).correctForm() : text,
      );
      const cidr = `${text}/${text.includes(":") ? drawn : drawn % 33}`;
      const range = rangeOf("Subnet", maskSubnet(cidr));
      expect([range.first, range.last]).toEqual([
        oracle(cidr).startAddress().bigInt(),
        oracle(cidr).endAddress().bigInt(),
      ]);
      expect(parseRange("Subnet", formatRange(range))).toEqual(range);
    });
    fc.assert(property, settings);
  });
});

describe("any text", () => {
  const type = fc.constantFrom<ValueType>("Port", "NodePort", "Address", "Subnet");
  const pieces = [
    "-",
    "-",
    " ",
    "/",
    "/24",
    "/0",
    ".",
    ":",
    "::",
    "::ffff:",
    "0",
    "+",
    "e3",
    "0x",
    "\u2013",
    "٣",
  ];
  const piece = fc.oneof(fc.constantFrom(...pieces), fc.nat(70_000).map(String), fc.ipV4(), fc.ipV6());
  const end = fc.oneof(fc.nat(70_000).map(String), fc.ipV4(), fc.ipV6());
  const text = fc.oneof(
    fc.array(piece, { maxLength: 4 }).map((parts) => parts.join("")),
    fc.tuple(end, fc.constantFrom("-", " - "), end).map((parts) => parts.join("")),
  );
  const unlessRefused = <T>(read: () => T) => {
    try {
      return read();
    } catch (error) {
      expect(error).toEqual(invalid("is not"));
      return undefined;
    }
  };

  test("is refused as a range, or read as one that is in order and reads the same once written", () => {
    let accepted = 0;
    const property = fc.property(type, text, (as, input) => {
      const range = unlessRefused(() => parseRange(as, input));
      if (!range) return;
      accepted++;
      expect(range.first).toBeLessThanOrEqual(range.last);
      expect(parseRange(as, formatRange(range))).toEqual(range);
    });
    fc.assert(property, settings);
    expect(accepted).toBeGreaterThan(100);
  });

  test("is a port only if it is a number from 1 to 65535 in plain digits", () => {
    const property = fc.property(fc.oneof(text, piece, fc.double(), fc.integer()), (input) => {
      const number = Number(input);
      const isPort = Number.isInteger(number) && number >= 1 && number <= 65_535;
      const expected = isPort && String(number) === String(input).trim() ? number : undefined;
      expect(unlessRefused(() => canonical("Port", input))).toBe(expected);
    });
    fc.assert(property, settings);
  });
});
