import type { PinSpec, PoolSpec } from "@berth/core/resources";
import { namespaces, nodes, pins, services } from "@berth/kube/objects";
import { node, resource, service } from "@berth/testing/builders";
import { describeCluster } from "@berth/testing/describe-cluster";
import { afterEach, expect, it } from "vitest";
import { Cluster, example, loadBalancer, until } from "./cluster.ts";

const addresses = (ranges: string[], more: Partial<PoolSpec> = {}): PoolSpec => ({
  type: "Address",
  ranges,
  loadBalancer: {},
  ...more,
});
const ref = (name: string) => ({ namespace: "default", name });

describeCluster("load-balancer addresses", () => {
  const cluster = new Cluster();
  const create = (...args: Parameters<typeof loadBalancer>) =>
    cluster.api.create(services, loadBalancer(...args));
  const edit = (name: string, patch: object) =>
    cluster.api.mergePatch(services, ref(name), patch, { fieldManager: "user" });
  const pin = (name: string, target: string, wanted: PinSpec["loadBalancer"]) =>
    cluster.api.apply(pins, resource("Pin", name, { service: ref(target), loadBalancer: wanted }));
  const annotationsOf = async (name: string, namespace = "default") =>
    (await cluster.api.get(services, { namespace, name }))!.metadata.annotations;
  afterEach(() => cluster.clear());

  it("serves each family policy, and leaves other classes alone", async () => {
    await cluster.pool("dual", addresses(["192.0.2.1-192.0.2.9", "2001:db8::/64"]));
    const theirs = await create("theirs", { loadBalancerClass: "example.com/other" });
    const classless = await create("classless", { loadBalancerClass: undefined });
    await create("four");
    await create("six", { ipFamilies: ["IPv6"] });
    await create("both", { ipFamilies: ["IPv6", "IPv4"], ipFamilyPolicy: "RequireDualStack" });
    const [v4, v6] = [expect.stringMatching(/^192\.0\.2\./), expect.stringMatching(/^2001:db8::/)];
    expect(await cluster.served("four")).toEqual([v4]);
    expect(await cluster.served("six")).toEqual([v6]);
    expect(await cluster.served("both")).toEqual([v6, v4]);

    const [first] = await cluster.addresses("four");
    await edit("four", { spec: { ipFamilyPolicy: "PreferDualStack" } });
    await until(() => cluster.addresses("four")).toEqual([first, v6]);
    await edit("four", { spec: { ipFamilyPolicy: "SingleStack" } });
    await until(() => cluster.claimed("Service", "four")).toEqual([first]);
    expect(await cluster.addresses("four")).toEqual([first]);
    expect(await cluster.api.get(services, theirs.metadata)).toEqual(theirs);
    expect(await cluster.api.get(services, classless.metadata)).toEqual(classless);
  });

  it.each([
    ["a-holder", "z-waiter"],
    ["z-holder", "a-waiter"],
  ])("leaves the only address with %s and not %s through a restart", async (holder, waiter) => {
    await cluster.pool("one", addresses(["192.0.2.1"]));
    await create(holder);
    await cluster.served(holder);
    await create(waiter);
    expect(await cluster.event(waiter, "Exhausted")).toMatch(/pool one has no free IPv4 address/);

    await cluster.crash();
    await cluster.start();
    await cluster.controller.logged(/no free IPv4 address/);
    expect([await cluster.addresses(holder), await cluster.addresses(waiter)]).toEqual([["192.0.2.1"], []]);

    await cluster.api.delete(services, ref(holder));
    expect(await cluster.served(waiter)).toEqual(["192.0.2.1"]);
  });

  it("renumbers nobody when a pool grows, splits, shrinks and goes", async () => {
    await cluster.pool("a", addresses(["192.0.2.4-192.0.2.7"]));
    const names = ["w", "x", "y", "z"];
    for (const name of names) await create(name, {}, { "berth.dev/pool": "a" });
    const before = await Promise.all(names.map((name) => cluster.served(name)));
    const start = cluster.proxy.writes.length;

    await cluster.pool("a", addresses(["192.0.2.1-192.0.2.20"]));
    await cluster.pool("a", addresses(["192.0.2.1-192.0.2.5"]));
    await cluster.pool("b", addresses(["192.0.2.6-192.0.2.8"], { loadBalancer: { priority: 1 } }));
    await cluster.pool("a", addresses(["192.0.2.1"]));
    await cluster.plane.kubectl(["delete", "pool", "a"]);
    await until(async () => (await cluster.ledger.refresh()).pool("a")).toBeUndefined();
    await create("last");
    expect(await cluster.served("last")).toEqual(["192.0.2.8"]);

    expect(await Promise.all(names.map((name) => cluster.claimed("Service", name)))).toEqual(before);
    expect(cluster.proxy.writes.slice(start).filter(({ path }) => /services\/[wxyz]\b/.test(path))).toEqual(
      [],
    );
  });

  it("frees the address and has no status once a LoadBalancer becomes a NodePort Service", async () => {
    await cluster.pool("one", addresses(["192.0.2.1"]));
    await create("was");
    await cluster.served("was");
    await create("next");
    await cluster.event("next", "Exhausted");
    await edit("was", { spec: { type: "NodePort" } });
    expect(await cluster.served("next")).toEqual(["192.0.2.1"]);
    expect([await cluster.addresses("was"), await cluster.claimed("Service", "was")]).toEqual([
      [],
      undefined,
    ]);
  });

  it("grants a requested address, and keeps the old one until a taken one is free", async () => {
    await cluster.pool("p", addresses(["192.0.2.1-192.0.2.9"]));
    await create("first", { loadBalancerIP: "192.0.2.5" });
    await create("second", {}, { "metallb.io/loadBalancerIPs": " 192.0.2.6 " });
    await create("typo", {}, { "berth.dev/addresses": "192.0.2.300" });
    expect([await cluster.served("first"), await cluster.served("second")]).toEqual([
      ["192.0.2.5"],
      ["192.0.2.6"],
    ]);
    expect(await cluster.event("typo", "Invalid")).toMatch(/berth.dev\/addresses.*192\.0\.2\.300/);

    await edit("second", { metadata: { annotations: { "metallb.io/loadBalancerIPs": "192.0.2.5" } } });
    expect(await cluster.event("second", "Taken")).toMatch(/192\.0\.2\.5 is held by Service default\/first/);
    expect(await cluster.addresses("second")).toEqual(["192.0.2.6"]);
    await cluster.api.delete(services, ref("first"));
    await until(() => cluster.claimed("Service", "second")).toEqual(["192.0.2.5"]);
    expect([await cluster.addresses("second"), await cluster.addresses("typo")]).toEqual([["192.0.2.5"], []]);
  });

  it("puts Services with one key, created at once, on one address, and moves the one that takes a sharer's port", async () => {
    await cluster.pool("p", addresses(["192.0.2.1-192.0.2.9"]));
    const ports = [81, 82, 83, 84];
    await Promise.all(
      ports.map((port) => create(`s${port}`, { ports: [{ port }] }, { "berth.dev/sharing-key": "k" })),
    );
    const shared = await cluster.served("s81");
    for (const port of ports) expect(await cluster.served(`s${port}`)).toEqual(shared);

    await edit("s84", { spec: { ports: [{ port: 81 }] } });
    await until(() => cluster.addresses("s84")).not.toEqual(shared);
    expect(await cluster.claimed("Service", "s84")).toEqual(await cluster.served("s84"));
    expect(await cluster.addresses("s81")).toEqual(shared);
  });

  it("serves a namespace once it has the label that a pool selects", async () => {
    await cluster.plane.createNamespaces("tenant");
    await cluster.pool(
      "p",
      addresses(["192.0.2.1"], { namespaceSelector: { matchLabels: { public: "yes" } } }),
    );
    await create("tenant/site");
    expect(await cluster.event("site", "NoPool")).toMatch(/No pool serves/);
    await cluster.api.mergePatch(namespaces, { name: "tenant" }, { metadata: { labels: { public: "yes" } } });
    expect(await cluster.served("tenant/site")).toEqual(["192.0.2.1"]);
  });

  it("adopts what the cluster uses before a new pool gives anything to any replica", async () => {
    await create("other-class", { loadBalancerClass: "example.com/other" });
    await cluster.showAddresses("other-class", "192.0.2.1");
    await cluster.api.create(
      services,
      service("external", { type: "ClusterIP", externalIPs: ["192.0.2.2"] }),
    );
    await cluster.api.create(nodes, node("in-range", { internalIPs: ["192.0.2.3"] }));
    const order = { namespace: "default", name: "eager", requests: [{ pool: "plain" }] };
    const eager = until(() =>
      cluster.ledger.claim(order).then(({ claim }) => claim.allocations[0]!.values),
    ).toEqual(["192.0.2.4"]);
    await cluster.pool("plain", { type: "Address", ranges: ["192.0.2.1-192.0.2.4", "10.96.200.1"] });
    await eager;
    await expect(cluster.ledger.claim({ ...order, name: "more" })).rejects.toMatchObject({
      code: "exhausted",
    });
    await cluster.ledger.release(order);
  });

  it("moves from MetalLB with no Service renumbered", async () => {
    await cluster.plane.kubectl(["apply", "-f", example("metallb/1-before.yaml")]);
    const given = {
      web: "198.51.100.1",
      mail: "198.51.100.25",
      "dns-tcp": "198.51.100.53",
      "dns-udp": "198.51.100.53",
    };
    for (const [name, address] of Object.entries(given)) await cluster.showAddresses(`edge/${name}`, address);
    await create("edge/waiting", { loadBalancerClass: undefined });
    const start = cluster.proxy.writes.length;
    await cluster.plane.kubectl(["apply", "-f", example("metallb/3-pool.yaml")]);

    const written = (name: string) =>
      annotationsOf(name, "edge").then((all) => all?.["metallb.io/loadBalancerIPs"]);
    await until(() => Promise.all(["web", "dns-udp", "waiting"].map(written))).toEqual([
      given.web,
      given["dns-udp"],
      "198.51.100.2",
    ]);
    for (const [name, address] of Object.entries(given)) {
      await cluster.event(name, "AddressAdopted");
      expect(await cluster.claimed("Service", `edge/${name}`)).toEqual([address]);
    }
    // MetalLB refuses a Service that has its annotation beside spec.loadBalancerIP.
    expect([await written("mail"), await written("dns-tcp")]).toEqual([undefined, undefined]);
    expect(cluster.proxy.writes.slice(start).filter(({ path }) => /services\/.*\/status/.test(path))).toEqual(
      [],
    );
    expect(await cluster.controller.settledLog()).not.toContain("another allocator");
  });

  it("lets a later server-side apply set the announcer's annotation, and takes its own away with the type", async () => {
    await cluster.pool("p", addresses(["192.0.2.1-192.0.2.9"], { loadBalancer: { announcer: "Cilium" } }));
    await create("plain");
    await cluster.api.apply(services, loadBalancer("chart"), { fieldManager: "helm" });
    await until(() => annotationsOf("chart")).toHaveProperty(["lbipam.cilium.io/ips"]);
    const upgrade = loadBalancer("chart", {}, { "lbipam.cilium.io/ips": "192.0.2.9" });
    await until(() => cluster.api.apply(services, upgrade, { fieldManager: "helm" })).toBeDefined();
    await until(() => annotationsOf("chart")).toEqual({ "lbipam.cilium.io/ips": "192.0.2.9" });
    expect(await cluster.claimed("Service", "chart")).toEqual(["192.0.2.9"]);

    await until(() => annotationsOf("plain")).toBeDefined();
    await edit("plain", { spec: { type: "ClusterIP" } });
    await until(() => annotationsOf("plain")).toBeUndefined();
  });

  it("mends a status that another allocator overwrites, says so, and then stops fighting", async () => {
    await cluster.pool("contested", addresses(["192.0.2.1-192.0.2.9"]));
    await create("fought");
    const own = await cluster.served("fought");
    for (let round = 0; round < 3; round++) {
      await cluster.showAddresses("fought", "192.0.2.9");
      await until(() => cluster.addresses("fought")).toEqual(own);
    }
    await cluster.showAddresses("fought", "192.0.2.9");
    await until(() => cluster.event("fought", "OtherAllocator")).toMatch(/holds off/);
    expect(await cluster.event("contested", "OtherAllocator")).toMatch(/Another allocator/);
    expect(await cluster.addresses("fought")).toEqual(["192.0.2.9"]);
    expect(await cluster.claimed("Service", "fought")).toEqual([...own, "192.0.2.9"]);
  });

  it("follows Nodes in a stable order with the pinned address last, and needs no pool", async () => {
    await cluster.api.create(nodes, node("n2", { internalIPs: ["10.0.0.1"] }));
    await cluster.api.create(nodes, node("bare"));
    await pin("gateway", "gateway", { addresses: ["203.0.113.1"], nodeAddresses: true });
    await until(() => cluster.ready(pins, "gateway")).toMatchObject({ status: "True", reason: "Held" });
    await create("gateway", { loadBalancerClass: undefined });
    await until(() => cluster.addresses("gateway")).toEqual(["10.0.0.1", "203.0.113.1"]);
    await cluster.api.create(nodes, node("n1", { internalIPs: ["10.0.0.9", "fd00::9"] }));
    await until(() => cluster.addresses("gateway")).toEqual([
      "10.0.0.9",
      "fd00::9",
      "10.0.0.1",
      "203.0.113.1",
    ]);
    await cluster.api.delete(nodes, { name: "n2" });
    await until(() => cluster.addresses("gateway")).toEqual(["10.0.0.9", "fd00::9", "203.0.113.1"]);
    expect(await cluster.claimed("Service", "gateway")).toEqual(["203.0.113.1"]);
    await until(() => cluster.ready(pins, "gateway")).toMatchObject({ status: "True", reason: "Pinned" });
  });

  it("names whoever blocks a pin, and takes the address as soon as it is free", async () => {
    await cluster.pool("p", addresses(["192.0.2.1-192.0.2.2"]));
    await create("squatter", { loadBalancerIP: "192.0.2.1" });
    await cluster.served("squatter");
    await pin("blocked", "owner", { addresses: ["192.0.2.1"] });
    await pin("foreign", "foreign", { addresses: ["203.0.113.7"] });
    const blocked = {
      status: "False",
      reason: "Blocked",
      message: expect.stringContaining("Service default/squatter"),
    };
    await until(() => cluster.ready(pins, "blocked")).toMatchObject(blocked);
    await create("owner");
    await create("foreign", { loadBalancerClass: "example.com/other" });
    await cluster.event("owner", "Taken");
    await until(() => cluster.ready(pins, "foreign")).toMatchObject({
      status: "False",
      reason: "OtherClass",
    });
    expect([await cluster.addresses("owner"), await cluster.addresses("foreign")]).toEqual([[], []]);

    await cluster.api.delete(services, ref("squatter"));
    expect(await cluster.served("owner")).toEqual(["192.0.2.1"]);
    await until(() => cluster.ready(pins, "blocked")).toMatchObject({ status: "True" });
  });

  it.each([
    ["istio-ingress", "virtual-garden-istio-ingress"],
    ["virtual-garden-istio-ingress", "istio-ingress"],
  ])("reproduces Gardener's ports, policy and status with %s as the first gateway", async (first, absent) => {
    const gateways = [
      [first, 30_443, 1],
      ["istio-ingress--0", 30_444, 10],
      ["istio-ingress--1", 30_445, 11],
      ["istio-ingress--2", 30_446, 12],
    ] as const;
    await cluster.plane.createNamespaces(...gateways.map(([namespace]) => namespace));
    for (const n of [3, 2])
      await cluster.api.create(nodes, node(`kind-${n}`, { internalIPs: [`172.18.0.${n}`] }));
    await cluster.plane.kubectl(["apply", "-f", example("gardener")]);
    const ports = [
      { name: "tcp", port: 443 },
      { name: "tls-tunnel", port: 8132 },
    ];
    for (const [namespace] of gateways)
      await cluster.api.create(
        services,
        service(`${namespace}/istio-ingressgateway`, { type: "LoadBalancer", ports }),
      );

    for (const [namespace, nodePort, last] of gateways) {
      await until(() => cluster.api.get(services, { namespace, name: "istio-ingressgateway" })).toMatchObject(
        {
          spec: { externalTrafficPolicy: "Local", ports: [{ nodePort }, {}] },
          status: {
            loadBalancer: {
              ingress: [{ ip: "172.18.0.2" }, { ip: "172.18.0.3" }, { ip: `172.18.255.${last}` }],
            },
          },
        },
      );
      await until(() => cluster.ready(pins, namespace)).toMatchObject({ status: "True", reason: "Pinned" });
    }
    await until(() => cluster.ready(pins, absent)).toMatchObject({
      status: "False",
      message: expect.stringContaining(first),
    });
  });
});
