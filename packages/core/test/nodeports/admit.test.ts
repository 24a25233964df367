import { expect, it } from "vitest";
import { admit, type NodePortState, readService, type ServiceObject } from "../../src/nodeports/index.ts";
import { claim, cluster, local, pin, reservation, stored, team } from "./cast.ts";

/** The ports that the Service is to get, or the refusal's message. */
function outcome(state: NodePortState, service: ServiceObject, previous?: ServiceObject) {
  const admission = admit(state, {
    service: readService(service),
    previous: previous && readService(previous),
  });
  if ("refusal" in admission) return admission.refusal.message;
  return [...admission.ports].sort(([a], [b]) => (a.index ?? 99) - (b.index ?? 99)).map(([, port]) => port);
}

it("gives a pinned Service its ports, twins and health check port included", () => {
  const state = cluster(
    [],
    [pin("p", "a/dns", { p0: 30_001 }, { healthCheckNodePort: 30_002, externalTrafficPolicy: "Local" })],
  );
  const dns = stored("a/dns", [{ port: 53 }, { port: 53, protocol: "UDP" }], { type: "LoadBalancer" });
  expect(outcome(state, dns)).toEqual([30_001, 30_001, 30_002]);
  expect(admit(state, { service: readService(dns) })).toMatchObject({
    policy: "Local",
    kept: [30_001, 30_002],
  });
  expect(state.service("a/dns")).toBeUndefined();
});

it("lets a younger pin stand when its Service is the one that comes", () => {
  const state = cluster(
    [],
    [pin("old", "a/o", { p0: 30_001 }), pin("young", "a/y", { p0: 30_001 }, {}, "2026-03-01T00:00:00Z")],
  );
  expect(outcome(state, stored("a/y", [{}]))).toEqual([30_001]);
});

it("overrides a manifest that disagrees with its pin only under evict: Always", () => {
  const web = stored("a/web", [30_005]);
  const lenient = cluster([], [pin("p", "a/web", { p0: 30_001 })]);
  expect(outcome(lenient, web)).toEqual([30_005]);
  expect(admit(lenient, { service: readService(web) })).toMatchObject({
    warnings: [expect.stringContaining("Pin p gives it 30001")],
  });
  expect(outcome(cluster([], [pin("p", "a/web", { p0: 30_001 }, { evict: "Always" })]), web)).toEqual([
    30_001,
  ]);
});

it("admits a pinned Service without its port while a stranger has that", () => {
  const state = cluster([stored("b/x", [30_001])], [pin("p", "a/web", { p0: 30_001 })]);
  expect(outcome(state, stored("a/web", [{}]))).toEqual([]);
  expect(outcome(state, stored("a/web", [30_001]))).toMatch(/Pin p, but in use by Service b\/x/);
});

it.each([
  [30_000, "reserved by Reservation r (ssh)"],
  [30_001, "pinned to Service a/web by Pin p"],
  [30_002, "claimed by Claim c/c"],
  [30_003, "in the exclusive Pool t"],
  [30_004, "in use by Service b/x"],
])("refuses %d, says why and suggests the free port", (port, cause) => {
  const resources = [
    reservation("r", [30_000], { reason: "ssh" }),
    pin("p", "a/web", { p0: 30_001 }),
    team("t", [30_003]),
  ];
  const state = cluster([stored("b/x", [30_004])], resources, {
    claims: [claim("c/c", 30_002)],
    range: { first: 30_000, last: 30_005 },
  });
  const message = outcome(state, stored("z/new", [port]));
  expect(message).toContain(`Node port ${port} in spec.ports[0].nodePort is ${cause}`);
  expect(message).toContain("Use 30005");
});

it("never refuses or changes a port that an update leaves as it is", () => {
  const old = stored("t/web", [30_000, 30_001]);
  const state = cluster([old], [reservation("r", [30_000]), team("t", [30_009], { quota: 0 })]);
  expect(outcome(state, stored("t/web", [30_000, {}]), old)).toEqual([30_000, 30_001]);
});

it("keeps a team's port through a rename, even at its quota", () => {
  const old = stored("t/web", [30_008]);
  const state = cluster([old], [team("t", ["30005-30009"], { quota: 1 })]);
  expect(outcome(state, stored("t/web", [{ name: "renamed" }]), old)).toEqual([30_008]);
  expect(outcome(state, stored("t/web", [{}, {}]), old)).toContain("quota of 1");
});

it("draws from autoRanges, counts claims against the quota, and lets pins outrank the pool", () => {
  const resources = [
    team("t", ["30005-30009"], { autoRanges: [30_009], quota: 3 }),
    pin("p", "t/pinned", { p0: 30_000 }),
  ];
  const state = cluster([], resources, { claims: [claim("t/c", 30_005)] });
  expect(outcome(state, stored("t/web", [{}, 30_006]))).toEqual([30_009, 30_006]);
  expect(outcome(state, stored("t/web", [{}, {}]))).toContain("Pool t (30005-30009) is exhausted");
  expect(outcome(state, stored("t/web", [30_006, 30_007, 30_008]))).toContain("quota of 3");
  expect(outcome(state, stored("t/web", [30_001]))).toContain("outside Pool t");
  expect(outcome(state, stored("t/pinned", [{}]))).toEqual([30_000]);
});

it("gives only a health check port to a load balancer that allocates no node ports", () => {
  const state = cluster([], [team("t", [30_009])]);
  expect(outcome(state, stored("t/lb", [{}], { ...local(), allocateLoadBalancerNodePorts: false }))).toEqual([
    30_009,
  ]);
});

it("keeps a claim made for one Service from its neighbours", () => {
  const state = cluster([], [], {
    claims: [claim("a/c", 30_001, { service: "game" }), claim("a/d", 30_002)],
  });
  expect(outcome(state, stored("a/game", [{}]))).toEqual([30_001]);
  expect(outcome(state, stored("a/other", [30_001]))).toContain("for Service a/game");
  expect(outcome(state, stored("a/other", [30_002]))).toEqual([30_002]);
});

it("keeps a pool's team current as Services and labels come and go", () => {
  const namespaceSelector = { matchLabels: { team: "t" } };
  const state = cluster(
    [stored("a/one", [30_001])],
    [team("t", [30_009], { namespaces: undefined, namespaceSelector })],
  );
  state.setNamespace("b", { labels: { team: "t" } });
  const [pool] = state.poolsOf("b");
  expect(state.team(pool!)).toEqual([]);
  state.setService("b/two", readService(stored("b/two", [30_002])));
  state.setNamespace("a", { labels: { team: "t" } });
  expect(state.team(pool!)).toEqual(["b/two", "a/one"]);
  state.setNamespace("a", { labels: {} });
  expect(state.team(pool!)).toEqual(["b/two"]);
  state.setService("b/two", undefined);
  expect(state.team(pool!)).toEqual([]);
});
