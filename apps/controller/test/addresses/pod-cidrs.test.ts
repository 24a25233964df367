import type { PoolSpec } from "@berth/core/resources";
import { clusterKind, nodes, pools, services } from "@berth/kube/objects";
import { node, type NodeFacts, resource } from "@berth/testing/builders";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { berth } from "@berth/testing/programs";
import type { Fault, Seen } from "@berth/testing/proxy";
import { afterEach, describe, expect, it } from "vitest";
import { Cluster, loadBalancer, until } from "./cluster.ts";

const subnets = (ranges: string[], more: Partial<PoolSpec> = {}): PoolSpec => ({
  type: "Subnet",
  ranges,
  nodes: {},
  ...more,
});
const call =
  (verb: string, name: string) =>
  ({ method, path }: Seen) =>
    method === verb && path.split("?")[0]!.endsWith(`/${name}`);

function gate() {
  let open!: () => void;
  return { wait: new Promise<void>((resolve) => (open = resolve)), open };
}

describeCluster("pod CIDRs and the claims of objects", () => {
  const cluster = new Cluster();
  const join = (name: string, facts?: NodeFacts) => cluster.api.create(nodes, node(name, facts));
  const given = (name: string) => eventually(`${name} to have pod CIDRs`, () => cluster.cidrs(name));
  afterEach(() => cluster.clear());

  it("gives one CIDR of each family in one write, from the most particular pool first", async () => {
    await cluster.pool("all", subnets(["10.128.0.0/16", "fd00:10::/32"]));
    const selector = { matchLabels: { size: "large" } };
    await cluster.pool(
      "large",
      subnets(["10.200.0.0/22"], { prefixLength: { ipv4: 22 }, nodes: { selector } }),
    );
    await join("large-1", { labels: selector.matchLabels });
    expect(await given("large-1")).toEqual(["10.200.0.0/22", "fd00:10::/64"]);
    await join("large-2", { labels: selector.matchLabels });
    expect(await given("large-2")).toEqual(["10.128.0.0/24", "fd00:10:0:1::/64"]);
    expect(cluster.proxy.writes.filter(call("PATCH", "large-1"))).toHaveLength(1);
  });

  it("does not give a Node one family while the pool of the other is not in force", async () => {
    await join("early");
    await cluster.api.apply(pools, resource("Pool", "six", subnets(["fd00:10::1/48"])));
    await cluster.pool("four", subnets(["10.128.0.0/16"]));
    expect(await cluster.event("early", "WaitingForPool")).toMatch(
      /Pool six would give the Node an IPv6 CIDR/,
    );
    await cluster.pool("six", subnets(["fd00:10::/48"]));
    expect(await given("early")).toEqual(["10.128.0.0/24", "fd00:10::/64"]);
  });

  it("says on the Node that Berth may not patch it, and goes on once it may", async () => {
    await cluster.pool("forbidden", subnets(["10.128.0.0/16"]));
    const heal = cluster.proxy.add((seen) =>
      call("PATCH", "locked")(seen) ? { type: "refuse", status: 403 } : undefined,
    );
    await join("locked");
    expect(await cluster.event("locked", "Refused")).toMatch(/Refused by the fault proxy/);
    heal();
    expect(await given("locked")).toEqual(["10.128.0.0/24"]);
  });

  it("keeps Service ranges and present Nodes out, for Nodes and for claims through another replica", async () => {
    await join("old", { podCIDRs: ["10.97.0.7/16"] });
    await cluster.pool("wide", subnets(["10.96.0.0/13"], { prefixLength: { ipv4: 16 } }));
    const order = { namespace: "default", name: "tenant", requests: [{ pool: "wide" }] };
    expect((await cluster.ledger.claim(order)).claim.allocations[0]!.values).toEqual(["10.98.0.0/16"]);
    await expect(
      cluster.ledger.claim({ ...order, name: "exact", requests: [{ pool: "wide", value: "10.96.4.0/24" }] }),
    ).rejects.toThrow(/Service range/);
    await join("new");
    expect(await given("new")).toEqual(["10.99.0.0/16"]);
    await cluster.ledger.release(order);
  });

  it("keeps out a Service range that is added later", async ({ skip }) => {
    const serviceCidrs = clusterKind("networking.k8s.io/v1", "ServiceCIDR", "servicecidrs");
    skip(
      !(await cluster.api.get(serviceCidrs, { name: "kubernetes" })),
      "ServiceCIDRs came with Kubernetes 1.33",
    );
    await cluster.pool("later", subnets(["10.110.0.0/23"]));
    await cluster.api.create(serviceCidrs, {
      metadata: { name: "more" },
      spec: { cidrs: ["10.110.0.0/24"] },
    } as never);
    await until(async () => (await cluster.ledger.refresh()).holders("Subnet", "10.110.0.0/24")).toHaveLength(
      1,
    );
    await join("after");
    expect(await given("after")).toEqual(["10.110.1.0/24"]);
  });

  it.each<Fault["type"]>(["cut", "drop-reply", "land-late", "refuse"])(
    "gives different subnets when one Node's patch meets %s while another joins",
    async (type) => {
      await cluster.pool(type, subnets(["10.128.0.0/23"]));
      const { wait, open } = gate();
      const heal = cluster.proxy.add((seen) =>
        call("PATCH", "unlucky")(seen) ? ({ type, wait, status: 500 } as Fault) : undefined,
      );
      const start = cluster.proxy.writes.length;
      await join("unlucky");
      await eventually("the patch", () => cluster.proxy.writes.slice(start).some(call("PATCH", "unlucky")));
      await join("lucky");
      expect(await given("lucky")).toEqual(["10.128.1.0/24"]);
      open();
      heal();
      expect(await given("unlucky")).toEqual(["10.128.0.0/24"]);
      await cluster.proxy.landed();
    },
  );

  it("waits as long as a 429 asks, and then writes the same CIDR", async () => {
    await cluster.pool("throttled", subnets(["10.128.0.0/23"]));
    const refused = cluster.proxy.once(call("PATCH", "slow"), {
      type: "refuse",
      status: 429,
      retryAfterSeconds: 1,
    });
    await join("slow");
    expect(await given("slow")).toEqual(JSON.parse((await refused).body).spec.podCIDRs);
    expect(cluster.proxy.writes.filter(call("PATCH", "slow"))).toHaveLength(2);
  });

  it("records what another allocator assigns, and reports it and its overlap", async () => {
    await cluster.pool("shared", subnets(["10.128.0.0/22"]));
    await join("ours");
    expect(await given("ours")).toEqual(["10.128.0.0/24"]);
    await join("theirs", { podCIDRs: ["10.128.1.0/24"] });
    await join("twin", { podCIDRs: ["10.128.0.0/25"] });
    await join("later");
    expect(await given("later")).toEqual(["10.128.2.0/24"]);
    expect(await cluster.event("theirs", "OtherAllocator")).toMatch(/10\.128\.1\.0\/24.*allocate-node-cidrs/);
    expect(await cluster.event("twin", "PodCIDROverlap")).toMatch(
      /10\.128\.0\.0\/25 overlaps 10\.128\.0\.0\/24.*Node ours/,
    );
    await cluster.event("shared", "OtherAllocator");
  });

  it("takes neither family while one is exhausted, and frees a subnet only when its Node is really gone", async () => {
    await cluster.pool("dual", subnets(["10.128.0.0/22", "fd00:10::/64"]));
    await join("first");
    await given("first");
    await cluster.api.mergePatch(
      nodes,
      { name: "first" },
      { metadata: { finalizers: ["example.com/drain"] } },
    );
    await cluster.api.delete(nodes, { name: "first" });
    await join("second");
    expect(await cluster.event("second", "Exhausted")).toMatch(/IPv6/);
    expect([await cluster.cidrs("second"), await cluster.claimed("Node", "second")]).toEqual([
      undefined,
      undefined,
    ]);

    await cluster.api.mergePatch(nodes, { name: "first" }, { metadata: { finalizers: null } });
    expect(await given("second")).toEqual(["10.128.1.0/24", "fd00:10::/64"]);
  });

  describe("leak repair", () => {
    it("frees the claims of objects that went while the controller was down", async () => {
      await cluster.pool("leaky", subnets(["10.128.0.0/23"]));
      await Promise.all([join("goes"), join("stays")]);
      const [, kept] = await Promise.all([given("goes"), given("stays")]);
      await cluster.crash();
      await cluster.api.delete(nodes, { name: "goes" });
      await cluster.start();
      await until(() => cluster.claimed("Node", "goes")).toBeUndefined();
      expect(await cluster.claimed("Node", "stays")).toEqual(kept);
    });

    it("spares a claim that is made between its two reads", async () => {
      await cluster.pool("raced", subnets(["10.128.0.0/23"]));
      await join("raced");
      const [value] = await given("raced");
      const { wait, open } = gate();
      const { createdAt } = (await cluster.ledger.get({ kind: "Node", namespace: "", name: "raced" }))!;
      // The collector is told that the Node is gone, but only once it is back and another replica has claimed for it.
      const asked = cluster.proxy.once(call("GET", "raced"), { type: "delay-reply", wait });
      await cluster.api.delete(nodes, { name: "raced" });
      await asked;
      await cluster.proxy.landed();
      const { uid } = (await join("raced")).metadata;
      const requests = [{ pool: "raced", value, family: "IPv4" as const }];
      await cluster.ledger.claim({
        kind: "Node",
        namespace: "",
        name: "raced",
        owner: uid,
        requests,
        replace: true,
      });
      open();
      expect(await given("raced")).toEqual([value]);
      expect(await cluster.ledger.get({ kind: "Node", namespace: "", name: "raced" })).toMatchObject({
        owner: uid,
        createdAt,
      });
    });

    it("keeps the claim of an owner that is recreated before its deletion is acted on", async () => {
      await cluster.pool("addresses", { type: "Address", ranges: ["192.0.2.1-192.0.2.9"], loadBalancer: {} });
      await cluster.api.create(services, loadBalancer("phoenix"));
      const before = await cluster.served("phoenix");
      const { wait, open } = gate();
      const asked = cluster.proxy.once(call("GET", "phoenix"), { type: "delay", wait });
      await cluster.api.delete(services, { namespace: "default", name: "phoenix" });
      await asked;
      const { metadata } = await cluster.api.create(services, loadBalancer("phoenix"));
      open();
      expect(await cluster.served("phoenix")).toEqual(before);
      expect(
        await cluster.ledger.get({ kind: "Service", namespace: "default", name: "phoenix" }),
      ).toMatchObject({ owner: metadata.uid });
    });

    it("gives everything its values back in a cluster that is rebuilt from an export", async () => {
      await cluster.pool("pods", subnets(["10.128.0.0/16", "fd00:10::/48"]));
      await cluster.pool("public", { type: "Address", ranges: ["192.0.2.1-192.0.2.9"], loadBalancer: {} });
      const names = ["d", "b", "c"];
      const make = (name: string) =>
        Promise.all([join(name), cluster.api.create(services, loadBalancer(name))]);
      const valuesOf = (name: string) => Promise.all([given(name), cluster.served(name)]);
      const before = [];
      for (const name of names) before.push(await make(name).then(() => valuesOf(name)));
      const kubeconfig = ["--kubeconfig", cluster.plane.kubeconfig];
      const backup = await berth(["export", ...kubeconfig]);

      await cluster.crash();
      await cluster.ledger.close();
      await cluster.plane.resetLedger();
      await cluster.plane.kubectl(["delete", "--wait=false", "nodes,services", ...names]);
      expect(await berth(["import", "-f", "-", ...kubeconfig], { input: backup.stdout })).toMatchObject({
        code: 0,
      });
      for (const name of ["a-newcomer", ...names.toSorted()]) await make(name);
      await cluster.start();
      await cluster.openLedger();

      expect(await Promise.all(names.map(valuesOf))).toEqual(before);
      for (const value of (await valuesOf("a-newcomer")).flat()) expect(before.flat(2)).not.toContain(value);
    });
  });
});
