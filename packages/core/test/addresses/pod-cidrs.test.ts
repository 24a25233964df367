import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Ledger, MemoryStore } from "../../src/ledger/index.ts";
import { fulfil, releaseAsRead } from "../../src/owners/index.ts";
import { type Host, judgePodCidrs, type Node, planNode, podCidrsToWrite } from "../../src/podcidrs/index.ts";
import type { PoolSpec } from "../../src/resources/index.ts";
import { rangeOf } from "../../src/values/index.ts";
import { named } from "./world.ts";

const node = (name: string, podCIDRs?: string[], labels?: Record<string, string>): Node => ({
  metadata: { name, uid: name, labels },
  spec: { podCIDRs },
});
const host = (name: string, podCIDRs: string[]): Host => ({
  metadata: { namespace: "kops-system", name },
  spec: { podCIDRs },
});
const pool = (ranges: string[], more: Partial<PoolSpec> = {}): PoolSpec => ({
  type: "Subnet",
  ranges,
  nodes: {},
  ...more,
});

async function ledgerOf(pools: Record<string, PoolSpec>) {
  const ledger = await Ledger.open(new MemoryStore());
  await ledger.configure({ pools: named(pools) });
  return ledger;
}

/** The CIDRs that would be written, or the reason why none are. */
async function serve(ledger: Ledger, subject: Node, itsHost?: Host) {
  const plan = planNode(subject, ledger.view, { host: itsHost });
  const { claim, obstacle } = await fulfil(ledger, plan, ledger.view.claim(plan.owner.id));
  return podCidrsToWrite(plan, claim) ?? obstacle?.reason;
}

describe("planning", () => {
  it("puts the families in the order of the pool's ranges", async () => {
    expect(await serve(await ledgerOf({ p: pool(["fd00::/8", "10.0.0.0/8"]) }), node("a"))).toEqual([
      "fd00::/64",
      "10.0.0.0/24",
    ]);
  });

  it("leaves a Node that no pool selects alone", async () => {
    const ledger = await ledgerOf({
      p: pool(["10.0.0.0/8"], { nodes: { selector: { matchLabels: { ipam: "berth" } } } }),
    });
    expect([await serve(ledger, node("a")), ledger.view.usage("p")?.used]).toEqual([undefined, 0n]);
  });

  it("makes a Node wait for a family whose only pool is draining, since it cannot be added later", async () => {
    const ledger = await ledgerOf({
      four: pool(["10.0.0.0/8"]),
      six: pool(["fd00::/8"], { draining: true }),
    });
    expect(await serve(ledger, node("a"))).toBe("Draining");
  });

  it("repeats its decision until the write lands, unless another Node turns up on the subnet", async () => {
    const ledger = await ledgerOf({ p: pool(["10.0.0.0/8"]) });
    expect([await serve(ledger, node("a")), await serve(ledger, node("a"))]).toEqual([
      ["10.0.0.0/24"],
      ["10.0.0.0/24"],
    ]);
    await serve(ledger, node("foreign", ["10.0.0.0/23"]));
    expect(await serve(ledger, node("a"))).toEqual(["10.0.2.0/24"]);
  });

  it("frees its own choice when another allocator's write wins", async () => {
    const ledger = await ledgerOf({ p: pool(["10.0.0.0/23"]) });
    await serve(ledger, node("a"));
    await serve(ledger, node("a", ["10.0.1.0/24"]));
    expect([await serve(ledger, node("b")), await serve(ledger, node("c"))]).toEqual([
      ["10.0.0.0/24"],
      "Exhausted",
    ]);
  });

  it("holds a Host to the pool's ranges, where it has some", async () => {
    const ledger = await ledgerOf({ p: pool(["10.0.0.0/16"], { nodes: { kopsHosts: true } }) });
    expect(await serve(ledger, node("a"), host("a", ["10.1.0.0/24"]))).toBe("OutOfRange");
    expect(await serve(ledger, node("a"), host("a", ["10.0.4.0/22"]))).toEqual(["10.0.4.0/22"]);
  });

  it("follows a Host that is corrected before the write, even to a wider subnet", async () => {
    const ledger = await ledgerOf({ p: { type: "Subnet", nodes: { kopsHosts: true } } });
    await serve(ledger, node("a"), host("a", ["10.0.0.0/24"]));
    expect(await serve(ledger, node("a"), host("a", ["10.0.0.0/23"]))).toEqual(["10.0.0.0/23"]);
  });

  it("never overlaps a Node that was there before, whatever comes and goes", async () => {
    const foreign = fc
      .tuple(fc.nat(7), fc.integer({ min: 23, max: 26 }))
      .map(([third, length]) => [`10.0.${third}.1/${length}`]);
    const step = fc.record({
      name: fc.constantFrom(..."abcdefghij".split("")),
      foreign: fc.option(foreign, { freq: 2 }),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40 }), async (steps) => {
      const ledger = await ledgerOf({ p: pool(["10.0.0.0/21"]) });
      const present = new Map<string, Node>();
      for (const { name, foreign: cidrs } of steps) {
        const claim = ledger.view.claim({ kind: "Node", namespace: "", name });
        if (present.delete(name)) {
          await releaseAsRead(ledger, claim!);
          continue;
        }
        const result = await serve(ledger, node(name, cidrs ?? undefined));
        if (typeof result === "string") continue;
        present.set(name, node(name, cidrs ?? result));
        const overlaps = [...present.values()].filter(
          (other) =>
            other.metadata.name !== name && judgePodCidrs({ nodes: [other, node(name, result)] }).length > 0,
        );
        expect(overlaps).toEqual([]);
      }
    });
    await fc.assert(property, { seed: 7370, numRuns: 100 });
  });
});

describe("judging", () => {
  it("finds exactly the Nodes that a comparison of all pairs finds", () => {
    const cidr = fc
      .tuple(fc.nat(15), fc.integer({ min: 0, max: 3 }))
      .map(([third, bits]) => `10.0.${(third >> bits) << bits}.0/${24 - bits}`);
    const meet = (a: string, b: string) =>
      rangeOf("Subnet", a).first <= rangeOf("Subnet", b).last &&
      rangeOf("Subnet", b).first <= rangeOf("Subnet", a).last;
    const property = fc.property(fc.array(cidr, { maxLength: 8 }), (cidrs) => {
      const findings = judgePodCidrs({ nodes: cidrs.map((value, at) => node(`${at}`, [value])) });
      const expected = cidrs.flatMap((a, at) =>
        cidrs.some((b, other) => other !== at && meet(a, b)) ? [`${at}`] : [],
      );
      expect(new Set(findings.flatMap(({ holders }) => holders.map(({ name }) => name)))).toEqual(
        new Set(expected),
      );
    });
    fc.assert(property, { seed: 7370, numRuns: 300 });
  });

  it("reports a CIDR in a Service range, a Node that differs from its Host, and a Host that is not valid", () => {
    const findings = judgePodCidrs({
      nodes: [
        node("inside", ["10.96.0.7/24"]),
        node("same", ["fd00::/64", "10.1.0.0/24"]),
        node("differs", ["10.2.0.0/24"]),
        node("waits"),
      ],
      serviceRanges: [
        { role: "serviceRange", value: "10.96.0.0/16", place: { kind: "ServiceCIDR", name: "kubernetes" } },
      ],
      hosts: [
        host("same", ["10.1.0.0/24", "FD00::/64"]),
        host("differs", ["10.3.0.0/24"]),
        host("waits", ["10.4.0.0/24"]),
        host("typo", ["10.5.0/24"]),
      ],
    });
    expect(findings.map(({ code, holders }) => [code, holders[0]!.name])).toEqual([
      ["pod-cidr-in-service-range", "inside"],
      ["node-differs-from-host", "differs"],
      ["host-invalid", "typo"],
    ]);
  });
});
