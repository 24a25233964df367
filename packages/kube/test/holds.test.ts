import { Ledger, MemoryStore, type Store } from "@berth/core/ledger";
import { blockOf, holdNameOf, observeNodePorts, planNodePorts, readHold } from "@berth/core/nodeports";
import { nodePortService, nodePortsOf, resource } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { connect, type Connection } from "../src/connection/index.ts";
import { holdEffect, Holds, holdSelector } from "../src/holds/index.ts";
import { services } from "../src/objects/index.ts";
import { Executor, learnNodePortRange } from "../src/repair/index.ts";

const namespace = "berth-system";
const span = (first: number, count: number) => Array.from({ length: count }, (_, at) => first + at);

describeCluster("holds and the executor", () => {
  let plane: ControlPlane;
  let proxy: FaultProxy;
  let proxied: Connection;
  beforeAll(async () => {
    plane = await startControlPlane({ nodePortRange: "30000-30199", berth: false });
    proxy = await startProxy(plane);
    proxied = await connect({ kubeconfig: proxy.kubeconfig });
  });
  afterEach(async () => {
    const made = (await plane.connection.list(services)).filter(
      ({ metadata }) => metadata.name !== "kubernetes",
    );
    await Promise.all(made.map(({ metadata }) => plane.connection.delete(services, metadata)));
  });
  afterAll(async () => {
    proxied?.close();
    await proxy?.stop();
    await plane?.stop();
  });

  const holds = () => plane.connection.list(services, { labelSelector: holdSelector });
  const held = async () => (await holds()).flatMap((hold) => [...readHold(hold).ports]).sort((a, b) => a - b);
  const order = (name: string, value?: number) => ({
    namespace: "default",
    name,
    requests: [{ pool: "ports", value }],
  });

  async function replica(store: Store, connection = plane.connection, ranges = ["30000-30127"]) {
    const ledger = await Ledger.open(store);
    ledger.addEffect(holdEffect(new Holds(connection, { namespace, ledger })));
    await ledger.configure({ pools: [{ name: "ports", spec: { type: "NodePort", ranges } }] });
    return ledger;
  }

  async function planFor(...resources: any[]) {
    const state = observeNodePorts({
      services: await plane.connection.list(services),
      resources,
      range: { first: 30_000, last: 30_199 },
    });
    return planNodePorts(state).steps;
  }

  it("learns the range and repairs, on a cluster with nothing of Berth's", async () => {
    expect(await learnNodePortRange(plane.connection, namespace)).toEqual({ first: 30_000, last: 30_199 });
    const pin = resource("Pin", "web", {
      service: { namespace: "default", name: "web" },
      nodePorts: { http: 30_005 },
    });
    const executor = new Executor(plane.connection, new Holds(plane.connection, { namespace }));
    await executor.carryOut(await planFor(pin));
    expect(await held()).toEqual([30_005]);
    await plane.connection.create(services, nodePortService("web", { http: undefined }));
    await executor.carryOut(await planFor(pin));
    expect(nodePortsOf(await plane.connection.get(services, { namespace: "default", name: "web" }))).toEqual([
      30_005,
    ]);
    expect(await planFor(pin)).toEqual([]);
  });

  it("stops when the cluster has changed, and holds again what it had handed over", async () => {
    const pin = resource("Pin", "web", {
      service: { namespace: "default", name: "web" },
      nodePorts: { http: 30_005 },
    });
    const executor = new Executor(proxied, new Holds(proxied, { namespace }));
    await executor.carryOut(await planFor(pin));
    const { metadata } = await plane.connection.create(services, nodePortService("web", { http: undefined }));
    const steps = await planFor(pin);
    const { promise: edited, resolve } = withResolvers();
    const arrived = proxy.once(({ method }) => method === "PATCH", { type: "delay", wait: edited });
    const outcome = expect(executor.carryOut(steps)).rejects.toThrow("Service default/web has changed");
    await arrived;
    const changed = await plane.connection.mergePatch(services, metadata, {
      metadata: { labels: { edited: "yes" } },
    });
    resolve();
    await outcome;
    expect(await plane.connection.get(services, metadata)).toEqual(changed);
    expect(await held()).toEqual([30_005]);
  });

  it("holds exactly the claimed ports while three replicas claim and release", async () => {
    const store = new MemoryStore();
    const ledgers = [await replica(store), await replica(store), await replica(store)];
    const kept = await Promise.all(
      span(0, 60).map(async (n) => {
        const { claim } = await ledgers[n % 3]!.claim(order(`claim-${n}`));
        const port = claim.allocations[0]!.values[0] as number;
        const hold = await plane.connection.get(services, { namespace, name: holdNameOf(port) });
        expect(readHold(hold!).ports).toContain(port);
        if (n % 2 === 0) return port;
        await ledgers[(n + 1) % 3]!.release(claim);
        return [];
      }),
    );
    expect(await held()).toEqual(kept.flat().sort((a, b) => a - b));
  });

  it("loses no port to writers that race on one hold", async () => {
    const writers = span(0, 4).map(() => new Holds(plane.connection, { namespace }));
    const ports = span(30_144, 40);
    await Promise.all(
      writers.map(async (writer, own) => {
        for (const port of ports) if (port % 4 === own) await writer.hold([port]);
      }),
    );
    expect(await held()).toEqual(ports);
  });

  it("picks again when a Service wins an automatic port, and refuses an exact one", async () => {
    const ledger = await replica(new MemoryStore(), plane.connection, ["30000-30001", "30200"]);
    await plane.connection.create(services, nodePortService("winner", { http: 30_000 }));
    expect((await ledger.claim(order("any"))).claim.allocations[0]!.values).toEqual([30_001]);
    await expect(ledger.claim(order("exact", 30_000))).rejects.toMatchObject({
      code: "taken",
      details: { value: 30_000 },
    });
    await expect(ledger.claim(order("far", 30_200))).rejects.toMatchObject({ code: "out-of-range" });
    expect(await held()).toEqual([30_001]);
  });

  it("does not let a slow release drop a port that has been claimed again", async () => {
    const store = new MemoryStore();
    const [slow, quick] = [await replica(store, proxied), await replica(store)];
    await quick.claim(order("neighbour", 30_001));
    await quick.claim(order("first", 30_000));
    const { promise: reclaimed, resolve } = withResolvers();
    const arrived = proxy.once(({ method }) => method === "PUT", { type: "delay", wait: reclaimed });
    const releasing = slow.release({ namespace: "default", name: "first" });
    await arrived;
    await quick.get({ namespace: "default", name: "first" });
    await quick.claim(order("second", 30_000));
    resolve();
    await releasing;
    expect(await held()).toEqual([30_000, 30_001]);
  });

  it("keeps a handed-over port from other owners, claims and holders", async () => {
    const ledger = await replica(new MemoryStore());
    const [one, other] = [1, 2].map(() => new Holds(plane.connection, { namespace })) as [Holds, Holds];
    await one.hold([30_010]);
    const lost = await Promise.all([one.handOver([30_010], "a/web"), other.handOver([30_010], "b/web")]);
    expect(lost.flat()).toEqual([30_010]);
    await other.hold([30_010]);
    await expect(ledger.claim(order("exact", 30_010))).rejects.toMatchObject({ code: "taken" });
    expect(await held()).toEqual([]);
  });

  it("leaves a hold of a newer format alone", async () => {
    const writer = new Holds(plane.connection, { namespace });
    await writer.hold([30_010]);
    const annotations = { "berth.dev/hold": '{"version":2}' };
    await plane.connection.mergePatch(
      services,
      { namespace, name: `berth-hold-${blockOf(30_010).first}` },
      { metadata: { annotations } },
    );
    await expect(writer.hold([30_011])).rejects.toThrow("Upgrade Berth");
    expect(await held()).toEqual([30_010]);
  });
});

function withResolvers() {
  let resolve!: () => void;
  return { promise: new Promise<void>((settle) => (resolve = settle)), resolve: () => resolve() };
}
