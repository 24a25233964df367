import { describe, expect, it } from "vitest";
import {
  judgeNodePorts,
  type NodePortState,
  nodePortUses,
  planNodePorts,
  planService,
  readService,
  slimManagedFields,
  verdictOn,
} from "../../src/nodeports/index.ts";
import { claim, cluster, local, pin, reservation, stored, team } from "./cast.ts";

function moves(state: NodePortState): string[] {
  return planNodePorts(state).steps.flatMap((step) => {
    if (step.kind !== "move") return [];
    return [
      `${step.service.name}:`,
      ...step.changes.map(({ from, to }) => `${from}>${to}`),
      ...(step.policy ? [step.policy.to] : []),
    ].join(" ");
  });
}

const verdict = (state: NodePortState, source: string) =>
  verdictOn(state, state.keepersFrom(source)[0] as any);
const upTo = (last: number) => ({ range: { first: 30_000, last } });

describe("uses", () => {
  it("lists twins and the health check port, each with its field", () => {
    const dns = stored(
      "a/dns",
      [{ port: 53, nodePort: 30_001 }, { port: 53, protocol: "UDP", nodePort: 30_001 }, {}],
      local(30_002),
    );
    expect(
      nodePortUses(dns).map(({ role, value, place, protocol }) => [role, value, place.field, protocol]),
    ).toEqual([
      ["nodePort", 30_001, "spec.ports[0].nodePort", "TCP"],
      ["nodePort", 30_001, "spec.ports[1].nodePort", "UDP"],
      ["healthCheckNodePort", 30_002, "spec.healthCheckNodePort", "TCP"],
    ]);
  });

  it("tells requested ports from the rest, before and after slimming", () => {
    const annotations = {
      "kubectl.kubernetes.io/last-applied-configuration": '{"spec":{"ports":[{"port":82,"nodePort":30003}]}}',
    };
    const full = stored("a/web", [30_001, { nodePort: 30_002, asked: true }, 30_003], {}, { annotations });
    const slim = { ...full, metadata: { name: "web", managedFields: slimManagedFields(full) } };
    const bare = { ...full, metadata: { name: "web" } };
    expect(
      [full, slim, bare].map((each) => readService(each).slots.map(({ requested }) => requested)),
    ).toEqual([
      [false, true, true],
      [false, true, true],
      [true, true, true],
    ]);
  });
});

describe("plans", () => {
  it("moves only the stranger, to the one port that nobody keeps", () => {
    const state = cluster(
      [stored("a/met", [30_000]), stored("a/owner", [30_001]), stored("b/stranger", [30_002, 30_003])],
      [
        pin("met", "a/met", { p0: 30_000 }),
        pin("owner", "a/owner", { p0: 30_002 }),
        pin("absent", "a/absent", { p0: 30_004 }),
        reservation("r", [30_005]),
        team("t", ["30006-30007"]),
      ],
      { claims: [claim("c/c", 30_008)] },
    );
    expect(moves(state)).toEqual(["stranger: 30002>30009", "owner: 30001>30002"]);
    expect(planNodePorts(state).steps[0]).toEqual({
      kind: "hold",
      ports: [30_004, 30_005, 30_006, 30_007, 30_008],
    });
    expect(state.users(30_002)).toEqual(["b/stranger"]);
  });

  it("swaps siblings in one write, even with no port free", () => {
    const state = cluster(
      [stored("a/web", [30_000, 30_001])],
      [pin("web", "a/web", { p0: 30_001 })],
      upTo(30_001),
    );
    expect(moves(state)).toEqual(["web: 30000>30001 30001>30000"]);
  });

  it("moves twins to one number, whether evicted or pinned by one name", () => {
    const twins = [
      { port: 53, nodePort: 30_000 },
      { port: 53, protocol: "UDP", nodePort: 30_000 },
    ];
    const evicting = reservation("r", [30_000], { evict: "AutoAssigned" });
    expect(moves(cluster([stored("a/dns", twins)], [evicting], upTo(30_001)))).toEqual([
      "dns: 30000>30001 30000>30001",
    ]);
    expect(moves(cluster([stored("a/dns", twins)], [pin("dns", "a/dns", { p1: 30_007 })]))).toEqual([
      "dns: 30000>30007 30000>30007",
    ]);
  });

  it("orders a chain with no spare, and breaks a cycle with one", () => {
    const services = ["a", "b", "c"].map((name, at) => stored(`n/${name}`, [30_000 + at]));
    const pins = (last: number) => [
      pin("a", "n/a", { p0: 30_001 }),
      pin("b", "n/b", { p0: 30_002 }),
      pin("c", "n/c", { p0: last }),
    ];
    expect(moves(cluster(services, pins(30_003), upTo(30_003)))).toEqual([
      "c: 30002>30003",
      "b: 30001>30002",
      "a: 30000>30001",
    ]);
    expect(moves(cluster(services, pins(30_000), upTo(30_003)))).toEqual([
      "a: 30000>30003",
      "c: 30002>30000",
      "b: 30001>30002",
      "a: 30003>30001",
    ]);
  });

  it("reports a cycle with no spare as exhausted, and writes nothing", () => {
    const services = [stored("n/a", [30_000]), stored("n/b", [30_001])];
    const state = cluster(
      services,
      [pin("a", "n/a", { p0: 30_001 }), pin("b", "n/b", { p0: 30_000 })],
      upTo(30_001),
    );
    expect(planService(state, "n/a")).toEqual({ steps: [], starved: true });
    expect(verdict(state, "Pin/a").reason).toBe("Exhausted");
  });

  it("trades an entry's port for the health check port through a spare", () => {
    const state = cluster(
      [stored("a/lb", [30_000], local(30_001))],
      [pin("lb", "a/lb", { p0: 30_001 }, { healthCheckNodePort: 30_000 })],
      upTo(30_002),
    );
    expect(moves(state)).toEqual(["lb: 30000>30002 30001>30000", "lb: 30002>30001"]);
  });

  it("sets the policy with the ports, and picks the new health check port itself", () => {
    const state = cluster(
      [stored("a/lb", [30_000], { type: "LoadBalancer" })],
      [pin("lb", "a/lb", { p0: 30_001 }, { externalTrafficPolicy: "Local" }), reservation("r", [30_000])],
      upTo(30_002),
    );
    expect(moves(state)).toEqual(["lb: 30000>30001 undefined>30002 Local"]);
  });

  it.each([
    ["auto", "Never", false],
    ["auto", "AutoAssigned", true],
    ["asked", "AutoAssigned", false],
    ["asked", "Always", true],
    ["health", "AutoAssigned", false],
    ["health", "Always", true],
  ] as const)("a holder that is %s, under %s, moves: %s", (how, evict, moved) => {
    const holder =
      how === "health"
        ? stored("b/x", [30_005], local(30_000))
        : stored("b/x", [{ nodePort: 30_000, asked: how === "asked" }]);
    const state = cluster([holder], [pin("p", "a/web", { p0: 30_000 }, { evict })]);
    expect(moves(state)).toHaveLength(Number(moved));
    expect(verdict(state, "Pin/p")).toMatchObject({
      reason: moved ? "Pending" : "Blocked",
      message: expect.stringContaining("b/x"),
    });
  });

  it("leaves a manifest that disagrees with its pin, and a value that was written back", () => {
    const asked = [{ nodePort: 30_000, asked: true }];
    const disagrees = cluster([stored("a/web", asked)], [pin("p", "a/web", { p0: 30_001 })]);
    const annotations = { "berth.dev/moved": '{"version":1,"from":{"80/TCP":30000}}' };
    const writtenBack = cluster(
      [stored("a/web", asked, {}, { annotations })],
      [pin("p", "a/web", { p0: 30_001 }, { evict: "Always" })],
    );
    expect([moves(disagrees), moves(writtenBack)]).toEqual([[], []]);
    expect(planNodePorts(disagrees).left).toMatchObject([{ code: "pin-unmet", value: 30_001 }]);
    expect(verdict(writtenBack, "Pin/p").message).toContain("written back");
  });

  it.each([
    [stored("a/web", [30_000], { type: "ClusterIP" }), "NoNodePorts"],
    [stored("a/web", [30_000]), "NoSuchPort"],
  ])("changes nothing for a pin that does not fit", (owner, reason) => {
    const state = cluster(
      [owner, stored("b/x", [30_001])],
      [pin("p", "a/web", { p0: 30_001, https: 30_002 })],
    );
    expect(moves(state)).toEqual([]);
    expect(verdict(state, "Pin/p").reason).toBe(reason);
  });

  it("of two pins, prefers the one that has the port, then the one whose Service exists, then the older", () => {
    const pins = [
      pin("young", "a/y", { p0: 30_000 }, {}, "2026-03-01T00:00:00Z"),
      pin("zold", "a/o", { p0: 30_000 }),
    ];
    const loser = (...services: any[]) =>
      judgeNodePorts(cluster(services, pins))
        .find(({ code }) => code === "pin-conflict")!
        .holders.map(({ name }) => name);
    expect(loser(stored("a/y", [30_000]), stored("a/o", [30_001]))).toEqual(["zold", "young"]);
    expect(loser(stored("a/y", [30_002]))).toEqual(["zold", "young"]);
    expect(loser(stored("a/y", [30_002]), stored("a/o", [30_001]))).toEqual(["young", "zold"]);
  });

  it("lets a claim, or a met pin, outlast a later reservation", () => {
    const resources = [
      pin("p", "a/web", { p0: 30_000 }),
      reservation("r", [30_000, 30_001], { evict: "Always" }),
    ];
    const state = cluster([stored("a/web", [30_000]), stored("c/game", [30_001])], resources, {
      claims: [claim("c/c", 30_001)],
    });
    expect(moves(state)).toEqual([]);
    expect(verdict(state, "Reservation/r").reason).toBe("Blocked");
  });

  it("moves Services that came after an exclusive pool, and not those that were there first", () => {
    const late = { creationTimestamp: "2026-02-01T00:00:01Z" };
    const services = [
      stored("t/first", [30_000]),
      stored("t/late", [30_001], {}, late),
      stored("x/first", [30_008]),
    ];
    const state = cluster(services, [team("t", ["30008-30009"])]);
    expect(moves(state)).toEqual(["late: 30001>30009"]);
    expect(planNodePorts(state).left.map(({ code, holders }) => [code, holders[0]!.namespace])).toEqual([
      ["exclusive-pool", "t"],
      ["exclusive-pool", "x"],
    ]);
  });

  it("always moves a Service that took a port in the gap of a hand-over", () => {
    const record = {
      version: 1,
      sequence: 0,
      handOvers: [{ port: 30_000, owner: "a/web", until: 0, wasHeld: true }],
    };
    const hold = stored(
      "berth-system/berth-hold-29952",
      [],
      { type: "ClusterIP" },
      { annotations: { "berth.dev/hold": JSON.stringify(record) } },
    );
    const services = [hold, stored("b/x", [{ nodePort: 30_000, asked: true }])];
    const state = cluster(services, [pin("p", "a/web", { p0: 30_000 }, { evict: "Never" })], {
      ...upTo(30_001),
      holdNamespace: "berth-system",
    });
    expect(moves(state)).toEqual(["x: 30000>30001"]);
  });

  it("judges manifests and never plans for them", () => {
    const manifest = (name: string, nodePort?: number) => ({
      metadata: { namespace: "a", name },
      spec: { type: "NodePort", ports: [{ port: 80, nodePort }] },
    });
    const state = cluster(
      [manifest("web"), manifest("x", 30_000)],
      [pin("p", "a/web", { 80: 30_000 }, { evict: "Always" })],
    );
    expect(moves(state)).toEqual([]);
    expect(judgeNodePorts(state).map(({ code }) => code)).toEqual(["pinned-in-use"]);
  });
});
