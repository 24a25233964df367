import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addressUses, requestedAddresses, whyNotShared } from "../../src/loadbalancers/index.ts";
import { type Facts, loadBalancer, named, pool, World } from "./world.ts";

const dual = (ipFamilyPolicy: string): Facts => ({ ipFamilies: ["IPv4", "IPv6"], ipFamilyPolicy });
const key = (value: string, annotation = "berth.dev/sharing-key") => ({
  annotations: { [annotation]: value },
});
const on = (port: number, protocol?: string) => ({ ports: [{ port, protocol }] });

describe("requests", () => {
  it.each([
    "berth.dev/addresses",
    "metallb.io/loadBalancerIPs",
    "metallb.universe.tf/loadBalancerIPs",
    "lbipam.cilium.io/ips",
    "io.cilium/lb-ipam-ips",
    "kube-vip.io/loadbalancerIPs",
  ])("reads %s as people type it", (annotation) => {
    const service = loadBalancer("a", {
      annotations: { [annotation]: " 192.0.2.1 ,2001:DB8:0::1,\n" },
      loadBalancerIP: "192.0.2.1",
    });
    const fields = [`metadata.annotations["${annotation}"]`, "spec.loadBalancerIP"];
    expect(requestedAddresses(service)).toEqual({ addresses: ["192.0.2.1", "2001:db8::1"], fields });
  });

  it("names both fields when they disagree", () => {
    const service = loadBalancer("a", {
      annotations: { "berth.dev/addresses": "192.0.2.1" },
      loadBalancerIP: "192.0.2.2",
    });
    expect(requestedAddresses(service).problem?.message).toMatch(
      /spec.loadBalancerIP asks for 192.0.2.2.*berth.dev\/addresses/,
    );
  });

  it("lists each address of a Service once, with its field", () => {
    const service = loadBalancer("a", {
      loadBalancerIP: "192.0.2.1",
      shows: ["192.0.2.1", "192.0.2.2"],
      externalIPs: ["junk", "192.0.2.3"],
    });
    expect(addressUses(service).map(({ place }) => place.field)).toEqual([
      "spec.loadBalancerIP",
      "status.loadBalancer.ingress[1].ip",
      "spec.externalIPs[1]",
    ]);
  });
});

describe("sharing", () => {
  const local = (app: string) => ({ externalTrafficPolicy: "Local", selector: { app } });
  const cilium = (namespace: string, across?: string): Facts => ({
    namespace,
    annotations: {
      "lbipam.cilium.io/sharing-key": "k",
      ...(across && { "lbipam.cilium.io/sharing-cross-namespace": across }),
    },
  });

  it.each<[string, Facts, Facts, RegExp?]>([
    ["one key in two forms", key("k"), key("k", "metallb.universe.tf/allow-shared-ip")],
    ["one number, two protocols", { ...key("k"), ...on(53) }, { ...key("k"), ...on(53, "UDP") }],
    ["Local with equal selectors", { ...key("k"), ...local("a") }, { ...key("k"), ...local("a") }],
    ["Cilium's key in namespaces that list each other", cilium("a", "x, b"), cilium("b", "*")],
    ["no key", {}, {}, /no sharing key/],
    ["two keys", key("k"), key("l"), /no sharing key/],
    ["one port", { ...key("k"), ...on(53) }, { ...key("k"), ...on(53, "TCP") }, /53\/TCP/],
    [
      "Local with other selectors",
      { ...key("k"), ...local("a") },
      { ...key("k"), ...local("b") },
      /equal selectors/,
    ],
    ["Local beside Cluster", { ...key("k"), ...local("a") }, key("k"), /equal selectors/],
    [
      "Cilium's key where one namespace does not list the other",
      cilium("a", "b"),
      cilium("b"),
      /cross-namespace/,
    ],
  ])("%s", async (_, first, second, why) => {
    const [a, b] = [
      { ...on(1), ...first },
      { ...on(2), ...second },
    ];
    expect(whyNotShared(loadBalancer("a", a), loadBalancer("b", b)) ?? "").toMatch(why ?? /^$/);
    const world = await World.of({ p: pool(["192.0.2.1"]) });
    await world.put("a", a);
    expect(await world.put("b", b)).toEqual(why ? [] : ["192.0.2.1"]);
  });

  it("moves nobody while sharers change their key one after the other", async () => {
    const world = await World.of({ p: pool(["192.0.2.1-192.0.2.9"]) });
    for (const value of ["old", "new"]) {
      for (const port of [1, 2])
        expect(await world.put(`s${port}`, { ...key(value), ...on(port) })).toEqual(["192.0.2.1"]);
    }
    expect([...world.obstacles.values()]).toEqual([undefined, undefined]);
  });

  it("hides the address of a sharer that takes another's port and has nowhere to go", async () => {
    const world = await World.of({ p: pool(["192.0.2.1"]) });
    for (const port of [1, 2]) await world.put(`s${port}`, { ...key("k"), ...on(port) });
    expect([await world.put("s2", { ...key("k"), ...on(1) }), world.shown("s1")]).toEqual([
      [],
      ["192.0.2.1"],
    ]);
    expect(await world.put("s2", { ...key("k"), ...on(2) })).toEqual(["192.0.2.1"]);
  });

  it("refuses a key that the announcer would not see", async () => {
    const world = await World.of({ p: pool(["192.0.2.1"], { loadBalancer: { announcer: "MetalLB" } }) });
    await world.put("a", key("k"));
    expect(world.obstacles.get("a")?.message).toMatch(/Put the sharing key in metallb.io\/allow-shared-ip/);
  });
});

describe("pools", () => {
  it("are tried by priority, and only those that select the Service", async () => {
    const serviceSelector = { matchLabels: { tier: "gold" } };
    const world = await World.of({
      a: pool(["192.0.2.1"]),
      b: pool(["192.0.2.2"], { loadBalancer: { priority: 5 } }),
      c: pool(["192.0.2.3"], { loadBalancer: { priority: 9, serviceSelector } }),
    });
    const results = [
      await world.put("x"),
      await world.put("y"),
      await world.put("z"),
      await world.put("z", { labels: { tier: "gold" } }),
    ];
    expect(results).toEqual([["192.0.2.2"], ["192.0.2.1"], [], ["192.0.2.3"]]);
    expect(await world.put("z")).toEqual(["192.0.2.3"]);
  });

  it("give both families or neither to RequireDualStack, and what there is to PreferDualStack", async () => {
    const world = await World.of({ four: pool(["192.0.2.1-192.0.2.9"]), six: pool(["2001:db8::1"]) });
    expect(await world.put("first", dual("RequireDualStack"))).toEqual(["192.0.2.1", "2001:db8::1"]);
    expect(await world.put("prefers", dual("PreferDualStack"))).toEqual(["192.0.2.2"]);
    expect(await world.put("requires", dual("RequireDualStack"))).toEqual([]);
    expect(world.ledger.view.usage("four")?.used).toBe(2n);
    await world.remove("first");
    expect(world.shown("prefers")).toEqual(["192.0.2.2", "2001:db8::1"]);
  });

  it("complete a request for one family", async () => {
    const world = await World.of({ p: pool(["192.0.2.1-192.0.2.9", "2001:db8::1"]) });
    expect(await world.put("a", { ...dual("RequireDualStack"), loadBalancerIP: "192.0.2.7" })).toEqual([
      "192.0.2.7",
      "2001:db8::1",
    ]);
  });

  it("move a Service that names another one", async () => {
    const world = await World.of({ a: pool(["192.0.2.1"]), b: pool(["192.0.2.2"]) });
    await world.put("s");
    expect(await world.put("s", { annotations: { "metallb.io/address-pool": "b" } })).toEqual(["192.0.2.2"]);
    expect(await world.put("next")).toEqual(["192.0.2.1"]);
  });

  it.each<[Facts, string, RegExp]>([
    [{ loadBalancerIP: "203.0.113.1" }, "OutOfRange", /203.0.113.1, which is in no pool/],
    [{ loadBalancerIP: "192.0.2.20" }, "OutOfRange", /pool private, which it may not draw from/],
    [{ loadBalancerIP: "192.0.2.2" }, "Reserved", /pinned by Pin other/],
    [{ loadBalancerIP: "2001:db8::1" }, "Invalid", /has no IPv6/],
    [{ ipFamilies: ["IPv6"] }, "NoPool", /has IPv6 addresses/],
    [{ annotations: { "berth.dev/pool": "typo" } }, "NoPool", /pool typo, which does not exist/],
    [{ annotations: { "berth.dev/addresses": "192.0.2.3, 192.0.2.4" } }, "QuotaExceeded", /quota is 1/],
  ])("refuse %j", async (facts, reason, message) => {
    const pools = {
      p: pool(["192.0.2.1-192.0.2.9"], { quota: 1 }),
      private: pool(["192.0.2.20"], { namespaces: ["ops"] }),
    };
    const world = await World.of(pools, {
      other: { service: { namespace: "ops", name: "gateway" }, loadBalancer: { addresses: ["192.0.2.2"] } },
    });
    expect(await world.put("a", facts)).toEqual([]);
    expect(world.obstacles.get("a")).toEqual({ reason, message: expect.stringMatching(message) });
  });
});

describe("adoption", () => {
  it("keeps an address that is in no pool, or that two Services came with", async () => {
    const world = await World.of({ p: pool(["192.0.2.1-192.0.2.9"]) });
    expect(await world.put("outside", { shows: ["203.0.113.1"] })).toEqual(["203.0.113.1"]);
    for (const name of ["a", "b"]) await world.put(name, { shows: ["192.0.2.1"] });
    expect([world.shown("a"), world.shown("b"), world.writes]).toEqual([["192.0.2.1"], ["192.0.2.1"], 0]);
    expect(world.obstacles.get("b")?.message).toMatch(/held by Service default\/a/);
  });

  it("gives a restored Service the address in its annotation, and a copy of it another", async () => {
    const world = await World.of({
      p: pool(["192.0.2.1-192.0.2.9"], { loadBalancer: { announcer: "KubeVIP" } }),
    });
    const annotations = {
      "kube-vip.io/loadbalancerIPs": "192.0.2.7",
      "berth.dev/assigned-addresses": "192.0.2.7",
    };
    for (const name of ["restored", "copy"]) await world.put(name, { annotations });
    const written = [...world.services.values()].map(
      ({ metadata }) => metadata.annotations!["kube-vip.io/loadbalancerIPs"],
    );
    expect(written).toEqual(["192.0.2.7", "192.0.2.1"]);
  });
});

describe("pins", () => {
  const service = { namespace: "default", name: "gateway" };

  it("move their Service from a pool's address, which is then free", async () => {
    const pools = { p: pool(["192.0.2.1"]) };
    const world = await World.of(pools);
    await world.put("gateway");
    const loadBalancerPin = { addresses: ["203.0.113.9", "203.0.113.1"] };
    await world.ledger.configure({
      pools: named(pools),
      pins: named({ g: { service, loadBalancer: loadBalancerPin } }),
    });
    expect([await world.put("next"), world.shown("gateway")]).toEqual([
      ["192.0.2.1"],
      loadBalancerPin.addresses,
    ]);
  });

  it("list a pinned address once and last, even if it is a Node's", async () => {
    const world = await World.of(
      {},
      { g: { service, loadBalancer: { addresses: ["10.0.0.1"], nodeAddresses: true } } },
    );
    world.nodeAddresses = ["10.0.0.1", "10.0.0.2"];
    expect(await world.put("gateway")).toEqual(["10.0.0.2", "10.0.0.1"]);
  });

  it("give way to a manifest that asks for something else", async () => {
    const world = await World.of(
      { p: pool(["192.0.2.1"]) },
      { g: { service, loadBalancer: { addresses: ["203.0.113.1"] } } },
    );
    expect(await world.put("gateway", { loadBalancerIP: "192.0.2.1" })).toEqual(["192.0.2.1"]);
  });
});

it("under any edits, settles with no address and port in two hands, and moves only the Service that was edited", async () => {
  const address = fc.integer({ min: 1, max: 4 }).map((n) => `192.0.2.${n}`);
  const facts = fc.record(
    {
      ports: fc.constantFrom([{ port: 1 }], [{ port: 2 }], [{ port: 3 }]),
      annotations: fc.constant(key("k").annotations),
      loadBalancerIP: address,
      type: fc.constantFrom("LoadBalancer", "LoadBalancer", "NodePort"),
    },
    { requiredKeys: ["ports"], noNullPrototype: true },
  );
  const name = fc.constantFrom("a", "b", "c", "d", "e");
  const step = fc.oneof(
    { weight: 5, arbitrary: fc.record({ name, facts }) },
    fc.record({ name }),
    fc.record({ last: address }),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    const world = await World.of({ p: pool(["192.0.2.1-192.0.2.3"]) });
    for (const next of steps) {
      const bystanders = [...world.services.keys()].filter(
        (other) =>
          !("name" in next && other === next.name) &&
          world.shown(other).length > 0 &&
          !world.obstacles.get(other),
      );
      const before = bystanders.map((other) => world.shown(other));
      if ("last" in next)
        await world.ledger
          .configure({ pools: named({ p: pool([`192.0.2.1-${next.last}`]) }) })
          .then(() => world.settle());
      else await ("facts" in next ? world.put(next.name, next.facts as Facts) : world.remove(next.name));

      expect(bystanders.map((other) => world.shown(other))).toEqual(before);
      const all = [...world.services];
      const clashes = all.flatMap(([a, first], index) =>
        all
          .slice(0, index)
          .filter(
            ([b, second]) =>
              world.shown(a).some((shown) => world.shown(b).includes(shown)) && whyNotShared(first, second),
          ),
      );
      expect(clashes).toEqual([]);
      const unexplained = all.filter(
        ([other, { spec }]) =>
          spec?.type === "LoadBalancer" && world.shown(other).length === 0 && !world.obstacles.get(other),
      );
      expect(unexplained).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 7370, numRuns: 150 });
});
