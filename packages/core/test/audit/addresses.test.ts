import { describe, expect, it } from "vitest";
import { audit, who } from "../../src/audit/index.ts";
import { Ledger, MemoryStore } from "../../src/ledger/index.ts";
import { audited, balancer, found, node, nodePorts, object, resource, service } from "./objects.ts";

const ip = "192.0.2.10";
const serviceRange = object("networking.k8s.io/v1", "ServiceCIDR", "main", {
  spec: { cidrs: ["10.96.0.0/16"] },
});
const both = (a: object, b: object) => [balancer("a/x", a), balancer("a/y", b)];

describe("addresses", () => {
  it("lets Services share an address with a key and different ports", () => {
    const sharing = { asks: ip, sharing: "k" };
    expect(found({ files: both(sharing, { ...sharing, port: 81 }) })).toEqual([]);
    for (const other of [sharing, { asks: ip, port: 81 }]) {
      expect(found({ files: both(sharing, other) })).toEqual([
        `error duplicate ${ip} Service a/x, Service a/y`,
      ]);
    }
  });

  it("only warns where a load balancer is seen to share one without a key", () => {
    expect(found({ live: both({ has: ip }, { has: ip, port: 81 }) })).toEqual([
      expect.stringMatching(/^warning duplicate/),
    ]);
    expect(found({ live: both({ has: ip }, { has: ip }) })).toEqual([
      expect.stringMatching(/^error duplicate/),
    ]);
  });

  describe("with kube-vip", () => {
    const vip = (name: string, asks: string, port = 80) =>
      service(
        `a/${name}`,
        { type: "LoadBalancer", ports: [{ port }] },
        { metadata: { annotations: { "kube-vip.io/loadbalancerIPs": asks } } },
      );

    it("needs no key to share an address, only different ports", () => {
      expect(found({ files: [vip("x", ip), vip("y", ip, 81)] })).toEqual([]);
      expect(found({ files: [vip("x", ip), vip("y", `db.example.com, ${ip}`)] })).toEqual([
        `error duplicate ${ip} Service a/x, Service a/y`,
      ]);
    });

    it("takes a request for DHCP or for a host's address as naming none", () => {
      for (const asks of ["0.0.0.0", "0.0.0.0,::", "vip.example.com"])
        expect(found({ files: [vip("x", asks), vip("y", asks)] })).toEqual([]);
      const spec = { type: "LoadBalancer", loadBalancerIP: "0.0.0.0", ports: [{ port: 80 }] };
      expect(found({ files: [service("a/x", spec), service("a/y", spec)] })).toEqual([]);
      expect(found({ files: [vip("x", "192.0.2.300")] })).toEqual(["error invalid-value - Service a/x"]);
    });
  });

  it("adds spec.loadBalancerIP to Cilium's annotation, as Cilium does", () => {
    const dual = service(
      "a/x",
      { type: "LoadBalancer", loadBalancerIP: ip, ports: [{ port: 80 }] },
      { metadata: { annotations: { "lbipam.cilium.io/ips": "2001:db8::1" } } },
    );
    expect(found({ files: [dual, balancer("a/y", { asks: ip })] })).toEqual([
      `error duplicate ${ip} Service a/x, Service a/y`,
    ]);
  });

  it("sees one IPv6 address in two spellings", () => {
    expect(found({ files: both({ asks: "2001:DB8:0::1" }, { asks: "2001:db8::1" }) })).toEqual([
      "error duplicate 2001:db8::1 Service a/x, Service a/y",
    ]);
  });

  it("has nothing against a Node's address on every load balancer", () => {
    expect(found({ live: [node("n", undefined, ip), ...both({ has: ip }, { has: ip })] })).toEqual([]);
  });

  it("reports an external IP only where a port is common too", () => {
    const external = (name: string, port: number) =>
      service(`a/${name}`, { externalIPs: [ip], ports: [{ port }] });
    expect(found({ files: [external("x", 80), external("y", 81), external("z", 80)] })).toEqual([
      `error duplicate ${ip} Service a/x, Service a/z`,
    ]);
  });

  it("checks cluster IPs against each other and the Service ranges", () => {
    const at = (name: string, clusterIP: string) => service(`a/${name}`, { clusterIP });
    const live = [serviceRange, at("dns", "10.96.0.10"), at("headless", "None")];
    expect(
      found({
        live,
        files: [at("x", "10.96.0.10"), at("y", "10.97.0.1"), at("z", "None"), at("bad", "10.1")],
      }),
    ).toEqual([
      "error duplicate 10.96.0.10 Service a/x, Service a/dns",
      "error out-of-range 10.97.0.1 Service a/y",
      "error invalid-value - Service a/bad",
    ]);
    expect(audit(audited({ live })).ranges[1]).toMatchObject({ size: "65534", used: "1" });
  });

  it("reports pod CIDRs that overlap, lie in a Service range or are reserved", () => {
    const kept = resource("Reservation", "lan", { type: "Subnet", values: ["10.2.0.0/16"] });
    const nodes = [
      node("a", "10.1.0.0/23"),
      node("b", "10.1.1.0/24"),
      node("c", "10.96.0.7/24"),
      node("d", "10.2.3.0/24"),
    ];
    expect(found({ live: [serviceRange, kept, ...nodes] })).toEqual([
      "error reserved-in-use 10.2.3.0/24 Node d, Reservation lan",
      "error pod-cidr-overlap 10.1.1.0/24 Node b, Node a",
      "error pod-cidr-in-service-range 10.96.0.0/24 Node c, ServiceCIDR main",
    ]);
  });

  it("keeps a pinned address for its Service", () => {
    const pin = resource("Pin", "p", {
      service: { namespace: "a", name: "x" },
      loadBalancer: { addresses: [ip] },
    });
    expect(found({ files: [pin, balancer("a/x", {})] })).toEqual([]);
    expect(found({ live: [pin, balancer("a/x", { has: ip })] })).toEqual([]);
    expect(found({ live: [pin, ...both({}, { has: ip })] })).toEqual([
      `error pinned-in-use ${ip} Service a/y, Pin p`,
      `error pin-unmet ${ip} Service a/x, Pin p`,
    ]);
  });
});

describe("pools and claims", () => {
  const addresses = { type: "Address" as const, ranges: ["192.0.2.10-192.0.2.19"] };
  const ports = { type: "NodePort" as const, ranges: ["31000-31099"] };
  const claim = (key: string, value: unknown, pool = "ports") =>
    resource("Claim", key, { requests: [{ pool, value }] });

  async function ledgerWith(...orders: any[]) {
    const ledger = await Ledger.open(new MemoryStore());
    await ledger.configure({
      pools: [
        { name: "public", spec: addresses },
        { name: "ports", spec: ports },
      ],
    });
    for (const order of orders) await ledger.claim({ namespace: "a", ...order });
    return ledger.view;
  }

  it("reports pools that overlap, and a resource that cannot be used", () => {
    const pools = [resource("Pool", "a", ports), resource("Pool", "b", ports)];
    const bad = resource("Pool", "bad", { type: "Port", ranges: ["9-1"] });
    expect(found({ live: [...pools, bad] })).toEqual([
      "error pool-overlap - Pool b, Pool a",
      "error invalid-value - Pool bad",
    ]);
    expect(found({ files: [bad] })).toEqual([expect.stringMatching(/^gap Pool bad: spec.ranges\[0\]/)]);
  });

  it("checks the values that Claims in files ask for", () => {
    const files = [
      resource("Pool", "ports", ports),
      claim("a/one", 31000),
      claim("b/two", "31000"),
      claim("a/far", 32000),
      claim("a/odd", "x"),
      claim("a/any", undefined),
      claim("a/mine", 31001),
      nodePorts("a/x", 31001),
      claim("a/lost", 31002),
      nodePorts("b/y", 31002),
      claim("a/elsewhere", 1, "defined-in-the-cluster"),
    ];
    expect(found({ files })).toEqual([
      "error duplicate 31000 Claim a/one, Claim b/two",
      "error claimed-in-use 31002 Service b/y, Claim a/lost",
      "error invalid-value - Claim a/odd",
      "warning outside-pool 32000 Claim a/far, Pool ports",
    ]);
  });

  it("lets one namespace forward a port's TCP and UDP apart", () => {
    const pool = resource("Pool", "edge", {
      type: "Port",
      ranges: ["50-99"],
      forward: { gateway: { namespace: "e", name: "g" } },
    });
    const forward = (key: string, protocol: string) =>
      resource("Forward", key, {
        pool: "edge",
        port: 53,
        protocols: [protocol],
        target: { service: "dns", port: 53 },
      });
    expect(found({ files: [pool, forward("a/t", "TCP"), forward("a/u", "UDP")] })).toEqual([]);
    expect(found({ files: [pool, forward("a/t", "TCP"), forward("b/u", "UDP")] })).toEqual([
      "error duplicate 53 Forward a/t, Forward b/u",
    ]);
  });

  it("compares the ledger with what is in use, and leaves it as it was", async () => {
    const ledger = await ledgerWith(
      { kind: "Service", name: "gone", owner: "u", requests: [{ pool: "public", value: ip }] },
      { kind: "Service", name: "x", owner: "u", requests: [{ pool: "public", value: "192.0.2.11" }] },
      { name: "ci", namespace: "not-yet", requests: [{ pool: "public", value: "192.0.2.13" }] },
    );
    const live = [
      ...both({ has: "192.0.2.11" }, { has: "192.0.2.12" }),
      balancer("b/z", { has: "192.0.2.13" }),
    ];
    expect(found({ live, ledger })).toEqual([
      "error claimed-in-use 192.0.2.13 Service b/z, Claim not-yet/ci",
      `warning leaked-claim ${ip} Service a/gone`,
      "warning unrecorded-use 192.0.2.12 Service a/y, Pool public",
    ]);
    expect(audit(audited({ live, ledger })).ranges.at(-1)).toMatchObject({
      name: "public",
      used: "4",
      free: "6",
    });
    expect(ledger.usage("public")!.used).toBe(3n);
  });

  it("calls no claim leaked unless its owner's whole kind was read", async () => {
    const ledger = await ledgerWith({
      kind: "Service",
      name: "x",
      owner: "u",
      requests: [{ pool: "public" }],
    });
    expect(found({ ledger })).toEqual([]);
  });

  it("warns when a tenth of a pool or less is free", async () => {
    const withClaimed = async (count: number) =>
      found({ ledger: await ledgerWith({ name: "many", requests: [{ pool: "public", count }] }) });
    expect(await withClaimed(8)).toEqual([]);
    expect(await withClaimed(9)).toEqual(["warning pool-nearly-full - Pool public"]);
  });
});

describe("who", () => {
  const state = audited({
    live: [
      serviceRange,
      service("a/dns", { clusterIP: "10.96.0.10" }),
      node("n", "10.244.1.0/24", "192.0.2.1"),
      object("v1", "Pod", "a/p", { spec: {}, status: { podIPs: [{ ip: "10.244.1.7" }] } }),
      resource("Reservation", "known", { type: "NodePort", preset: "kubernetes" }),
      resource("Pool", "public", { type: "Address", ranges: ["192.0.2.8/29"], exclude: [ip] }),
    ],
  });

  it.each([
    ["10.96.0.10", ["dns: cluster IP"], ["the Service range 10.96.0.0/16"]],
    ["10.96.0.11", [], ["the Service range 10.96.0.0/16"]],
    ["10.244.1.7", ["n: pod CIDR", "p: Pod address"], []],
    ["10.96.4.0/24", ["main: Service range"], []],
    ["10.244.2.0/24", [], []],
    [" 192.0.2.1 ", ["n: node address"], []],
    [ip, [], ["Pool public, which excludes it"]],
    ["2379", ["known: reserved: well-known kubernetes ports (etcd)"], []],
    ["31000", [], ["the assumed node port range 30000-32767"]],
  ])("explains %s", (text, holders, within) => {
    const answer = who(state, text);
    expect(answer.holders.map(({ name, as }) => `${name}: ${as}`)).toEqual(holders);
    expect(answer).toMatchObject({ within, free: holders.length === 0 });
  });

  it("calls nothing free when a part could not be read", () => {
    expect(who(audited({ files: [nodePorts("a/x", "?")] }), "31000")).toMatchObject({
      free: false,
      complete: false,
    });
  });
});
