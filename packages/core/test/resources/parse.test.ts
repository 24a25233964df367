import { BerthError } from "@berth/core/errors";
import { matchesSelector, parseResource, parseSpec, reservedValues } from "@berth/core/resources";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const resource = (kind: string, spec: unknown) => ({
  apiVersion: "berth.dev/v1alpha1",
  kind,
  metadata: { name: "x" },
  spec,
});
const service = { namespace: "a", name: "b" };

describe("parseResource", () => {
  it.each([
    ["Pool", { type: "Port", ranges: ["200-100"] }, /^spec\.ranges\[0\]: .*200-100/],
    ["Pool", { type: "Port", range: [1] }, /^spec\.range: unknown field/],
    ["Pool", { type: "port", ranges: [1] }, /spec\.type: must be one of Port, NodePort, Address, Subnet/],
    ["Pool", { type: "Port" }, /spec\.ranges: needs at least one range/],
    ["Pool", { type: "Port", ranges: ["1-9"], autoRanges: ["5-12"] }, /spec\.autoRanges: 10-12 lies outside/],
    ["Pool", { type: "Port", ranges: [1], nodes: {} }, /spec\.nodes: applies to Subnet pools only/],
    ["Pool", { type: "NodePort", ranges: [1], exclusive: true }, /spec\.exclusive: needs namespaces/],
    ["Pool", { type: "Address", ranges: ["10.0.0.0/33", "x"] }, /ranges\[0\].*; spec\.ranges\[1\]/],
    ["Reservation", { type: "Address", preset: "kops" }, /spec\.preset/],
    ["Reservation", { type: "Port" }, /spec\.values: give values/],
    ["Pin", { service }, /^spec: give nodePorts/],
    ["Pin", { service, nodePorts: { tcp: 70_000 } }, /spec\.nodePorts\.tcp: must be <= 65535/],
    [
      "Pin",
      { service: { ...service, name: "Web" }, nodePorts: { tcp: 1 } },
      /spec\.service\.name: must be lower-case/,
    ],
    ["Pin", { service, nodePorts: { tcp: 1 }, healthCheckNodePort: 1 }, /in nodePorts too/],
    ["Claim", { requests: [{}] }, /spec\.requests\[0\]\.pool: is required/],
    ["Claim", { requests: [{ pool: "p", value: true }] }, /spec\.requests\[0\]\.value: must be/],
    ["Puddle", {}, /^kind: must be one of Pool/],
  ])("names the field of a bad %s: %j", (kind, spec, words) => {
    expect(() => parseResource(resource(kind, spec))).toThrow(words);
  });

  it("throws nothing but its own error, whatever it is given", () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const list = fc.array(fc.oneof(junk, fc.ipV4(), fc.ipV6(), fc.nat(70_000)));
    const type = fc.constantFrom("Port", "NodePort", "Address", "Subnet");
    const request = fc.record(
      { pool: fc.constant("p"), value: junk, count: junk, for: junk },
      { requiredKeys: [] },
    );
    const cases = fc.oneof(
      fc.tuple(fc.constant("Pool" as const), fc.record({ type, ranges: list, autoRanges: list })),
      fc.tuple(fc.constant("Reservation" as const), fc.record({ type, values: list })),
      fc.tuple(fc.constant("Claim" as const), fc.record({ requests: fc.array(request) })),
      fc.tuple(fc.constantFrom("Pin" as const, "Forward" as const, "Discovery" as const), junk),
    );
    fc.assert(
      fc.property(cases, ([kind, spec]) => {
        try {
          parseSpec(kind, spec);
        } catch (error) {
          expect(error).toBeInstanceOf(BerthError);
        }
      }),
      { seed: 7, numRuns: 1000 },
    );
  });
});

it("a reservation covers its preset beside its values", () => {
  const values = reservedValues({ type: "NodePort", values: [7836], preset: "metropolis" });
  expect(values.ranges.map(({ first, last }) => `${first}-${last}`)).toEqual([
    "2345-2345",
    "6443-6445",
    "7834-7846",
  ]);
});

it.each([
  ["In", ["a"], [true, false, false]],
  ["NotIn", ["a"], [false, true, true]],
  ["Exists", [], [true, true, false]],
  ["DoesNotExist", [], [false, false, true]],
] as const)("a selector with %s matches as Kubernetes does", (operator, values, expected) => {
  const selector = { matchExpressions: [{ key: "team", operator, values: [...values] }] };
  const labelSets: Record<string, string>[] = [{ team: "a" }, { team: "b" }, {}];
  expect(labelSets.map((labels) => matchesSelector(selector, labels))).toEqual(expected);
});
