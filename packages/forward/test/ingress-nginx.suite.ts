import { mkdirSync } from "node:fs";
import { configMaps, services } from "@berth/kube/objects";
import { configMap, service } from "@berth/testing/builders";
import { eventually } from "@berth/testing/eventually";
import { scratch } from "@berth/testing/scratch";
import { beforeEach, describe, expect, it } from "vitest";
import { type Cluster, holdBack } from "./cluster.ts";
import { refusal, type ReplicaOptions, startReplica } from "./replica.ts";

export function ingressNginxSuite(cluster: Cluster) {
  describe("the ingress-nginx back end", () => {
    let namespace: string;
    let count = 0;
    const admin = () => cluster.plane.connection;
    const ref = (name: string) => ({ namespace, name });
    const start = (options?: ReplicaOptions, more: object = { udpConfigMap: "udp" }) =>
      startReplica(
        { ingressNginx: { namespace, service: "nginx", tcpConfigMap: "tcp", ...more } },
        { connection: cluster.connection, ...options },
      );
    const data = async (name = "tcp") => (await admin().get(configMaps, ref(name)))?.data;
    const ports = async () => (await admin().get(services, ref("nginx")))!.spec.ports!;
    const names = async () => (await ports()).map(({ name }) => name);
    const state = async () => {
      const objects = await Promise.all([
        admin().list(configMaps, { namespace }),
        admin().list(services, { namespace }),
      ]);
      return objects
        .flat()
        .map(({ metadata: { name, annotations }, ...rest }) => ({ name, annotations, ...rest }));
    };
    const handWritten = [
      { name: "http", port: 80, targetPort: 50_002 },
      { name: "50001-tcp", port: 50_001, targetPort: "50001-tcp" },
      { name: "metrics", port: 50_003 },
    ];
    const install = () =>
      Promise.all([
        admin().create(
          configMaps,
          configMap(`${namespace}/tcp`, { 50_001: "legacy/db:5432", notes: "not a port" }),
        ),
        admin().create(services, service(`${namespace}/nginx`, { ports: handWritten })),
      ]);
    const isServicePatch = ({ method, path }: { method: string; path: string }) =>
      method === "PATCH" && path.includes("/services/nginx");

    beforeEach(async () => {
      await cluster.plane.createNamespaces((namespace = `nginx-${++count}`));
      await install();
    });

    it("writes both ConfigMaps and the Service, names the node port, and removes without a trace", async () => {
      const [berth, before] = [await start(), await state()];
      const target = { service: "dns", port: "dns" };
      const added = await berth.add("dns", {
        protocols: ["TCP", "UDP"],
        target,
        proxyProtocol: { decode: true, encode: true },
      });
      expect(await data()).toMatchObject({ 50_000: "team-a/dns:dns:PROXY:PROXY", 50_001: "legacy/db:5432" });
      expect(await data("udp")).toEqual({ 50_000: "team-a/dns:dns" });
      expect(added).toMatchObject({ ready: true, port: 50_000, nodePort: expect.any(Number) });
      const both = { port: 50_000, targetPort: 50_000, nodePort: added.nodePort };
      expect((await ports()).slice(3)).toEqual([
        { name: "50000-tcp", protocol: "TCP", ...both },
        { name: "50000-udp", protocol: "UDP", ...both },
      ]);
      await berth.remove("dns");
      expect(await state()).toEqual(before);
    });

    it("reports a LoadBalancer's address once it has one", async () => {
      await admin().mergePatch(services, ref("nginx"), { spec: { type: "LoadBalancer" } });
      const berth = await start();
      berth.forwards.maintain(3_600_000);
      expect(await berth.add("db")).toMatchObject({
        addresses: [],
        nodePort: undefined,
        endpoint: undefined,
      });
      await admin().mergePatch(
        services,
        ref("nginx"),
        { status: { loadBalancer: { ingress: [{ ip: "2001:db8::1" }] } } },
        { subresource: "status" },
      );
      await expect
        .poll(() => berth.report("db"), { timeout: 30_000 })
        .toMatchObject({ endpoint: "[2001:db8::1]:50000" });
    });

    it("gives out no port that the ConfigMap, the Service or the controller uses", async () => {
      await admin().create(services, service(`${namespace}/nginx-admission`, { type: "ClusterIP" }));
      const berth = await start({ ranges: [8443, 10_254, "50001-50004"] });
      await expect(berth.add("db", { port: 50_003 })).rejects.toMatchObject(
        refusal("taken", /Service .*nginx \(spec\.ports\[2\]\)/),
      );
      expect((await berth.add("db")).port).toBe(50_004);
      await expect(berth.add("more")).rejects.toMatchObject({ code: "exhausted" });
    });

    it("refuses what it has no object for, and writes nothing", async () => {
      const before = await state();
      await expect((await start({}, {})).add("db", { protocols: ["TCP", "UDP"] })).rejects.toMatchObject(
        refusal("back-end-refused", /udpConfigMap/),
      );
      await expect((await start({}, { service: "typo" })).add("db")).rejects.toMatchObject(
        refusal("back-end-refused", /no Service .*typo/),
      );
      await expect((await start({ connection: undefined })).add("db")).rejects.toMatchObject(
        refusal("back-end-refused", /--kubeconfig/),
      );
      expect(await state()).toEqual(before);
    });

    it.each(["finished", "removed"])(
      "converges when a crash falls between the ConfigMap and the Service, and the forward is %s",
      async (fate) => {
        const [crashed, before] = [await start(), await state()];
        const heal = cluster.proxy.add((seen) => (isServicePatch(seen) ? { type: "cut" } : undefined));
        await expect(crashed.add("db")).rejects.toMatchObject({ code: "publish-failed" });
        await crashed.stop();
        heal();
        expect([(await data())![50_000], await names()]).toEqual([
          "team-a/db:5432",
          ["http", "50001-tcp", "metrics"],
        ]);

        const next = await start({ store: crashed.store });
        if (fate === "finished") {
          next.ledger.maintain(20);
          await eventually("the forward", () => next.claims()[0]!.state === "live");
          expect([(await data())![50_001], await names()]).toEqual([
            "legacy/db:5432",
            ["http", "50001-tcp", "metrics", "50000-tcp"],
          ]);
        }
        await next.remove("db");
        expect(await state()).toEqual(before);
      },
    );

    it("takes back the ConfigMap's entry when the Service is refused, unless it was hand-written", async () => {
      await admin().mergePatch(configMaps, ref("tcp"), { data: { 50_009: "team-a/db:5432" } });
      const [berth, before] = [await start(), await state()];
      cluster.proxy.add((seen) => (isServicePatch(seen) ? { type: "refuse", status: 403 } : undefined));
      for (const port of [50_000, 50_009])
        await expect(berth.add("db", { port })).rejects.toMatchObject(
          refusal("publish-failed", /Cannot write Service/),
        );
      expect([await state(), berth.claims()]).toEqual([before, []]);
    });

    it.each(["TCP", "UDP"] as const)(
      "lets no delayed write bring back a %s forward that was removed",
      async (protocol) => {
        const [berth, before] = [await start(), await state()];
        const land = holdBack(cluster, ({ write }) => write);
        await expect(berth.add("db", { protocols: [protocol] })).rejects.toMatchObject({
          code: "publish-failed",
        });
        await berth.remove("db");
        await land();
        // The UDP ConfigMap does not exist, and nothing can fence off its creation.
        if (protocol === "UDP") await berth.forwards.survey("edge");
        expect(await state()).toEqual(before);
      },
    );

    it("returns on the same ports and node ports when both objects are made anew, and then rests", async () => {
      const berth = await start();
      const added = await berth.add("db");
      await Promise.all([admin().delete(configMaps, ref("tcp")), admin().delete(services, ref("nginx"))]);
      await admin().create(
        services,
        service(`${namespace}/nginx`, {
          ports: handWritten.map((port, n) => ({ ...port, nodePort: 30_000 + n })),
        }),
      );
      berth.forwards.maintain(3_600_000);
      await eventually("the port", async () => (await ports()).length === 4);
      expect([await data(), (await ports())[3]!.nodePort]).toEqual([
        { 50_000: "team-a/db:5432" },
        added.nodePort,
      ]);

      await admin().mergePatch(configMaps, ref("tcp"), { data: { 50_000: "team-b/other:1" } });
      await eventually("the entry", async () => (await data())![50_000] === "team-a/db:5432");
      await berth.forwards.survey("edge");
      const writes = cluster.proxy.writes.length;
      await berth.forwards.survey("edge");
      expect(cluster.proxy.writes).toHaveLength(writes);
    });

    it("takes another node port if its own has gone to someone else", async () => {
      const berth = await start();
      const [a, b] = [await berth.add("a"), await berth.add("b")];
      await admin().mergePatch(services, ref("nginx"), { spec: { ports: (await ports()).slice(0, 3) } });
      await admin().create(
        services,
        service(`${namespace}/rival`, { ports: [{ port: 1, nodePort: a.nodePort }] }),
      );
      const restarted = await start({ store: berth.store });
      expect((await restarted.report("a")).nodePort).not.toBe(a.nodePort);
      expect([await restarted.report("a"), await restarted.report("b")]).toMatchObject([
        { ready: true },
        { nodePort: b.nodePort },
      ]);
    });

    it("stays through Helm upgrades, which do not conflict with it", async () => {
      const file = scratch();
      mkdirSync(file("templates"));
      file("Chart.yaml", "{apiVersion: v2, name: nginx, version: 1.0.0}");
      const chart = (port: number) => {
        file(
          "templates/map.yaml",
          JSON.stringify(configMap(`${namespace}/helm-tcp`, { [port]: "legacy/db:1" })),
        );
        file(
          "templates/service.yaml",
          JSON.stringify(service(`${namespace}/helm`, { ports: [{ name: `${port}-tcp`, port }] })),
        );
        return ["upgrade", "--install", "--namespace", namespace, "nginx", file("")];
      };
      expect(await cluster.plane.run("helm", chart(50_001))).toMatchObject({ code: 0 });
      const berth = await start({}, { service: "helm", tcpConfigMap: "helm-tcp" });
      berth.forwards.maintain(3_600_000);
      await berth.add("db");
      await berth.add("legacy/db", { port: 50_001, target: { service: "db", port: 1 } });
      expect(await cluster.plane.run("helm", chart(50_002))).toMatchObject({ code: 0 });
      const helmPorts = async () =>
        (await admin().get(services, ref("helm")))!.spec
          .ports!.map(({ port }) => port)
          .toSorted((x, y) => x - y);
      await expect.poll(helmPorts, { timeout: 30_000 }).toEqual([50_000, 50_001, 50_002]);
      await expect
        .poll(() => data("helm-tcp"), { timeout: 30_000 })
        .toEqual({ 50_000: "team-a/db:5432", 50_001: "legacy/db:1", 50_002: "legacy/db:1" });
    });

    it("keeps every change when replicas and a person write at once", async () => {
      const first = await start();
      const replicas = [first, await start({ store: first.store })];
      const person = Promise.all(
        [1, 2, 3].map((n) => admin().mergePatch(configMaps, ref("tcp"), { data: { [n]: "legacy/db:1" } })),
      );
      const added = await Promise.all(Array.from({ length: 30 }, (_, n) => replicas[n % 2]!.add(`f${n}`)));
      await person;
      expect([
        new Set(added.map(({ port }) => port)).size,
        Object.keys((await data())!).length,
        (await ports()).length,
      ]).toEqual([30, 35, 33]);
      await Promise.all(added.map((_, n) => replicas[(n + 1) % 2]!.remove(`f${n}`)));
      expect([Object.keys((await data())!), await names()]).toEqual([
        ["1", "2", "3", "50001", "notes"],
        ["http", "50001-tcp", "metrics"],
      ]);
    });

    it("erases a hand-written entry and its port for whoever names its target", async () => {
      const { forwards } = await start();
      const erase = (port: number) =>
        forwards.erase("edge", 50_001, "TCP", { namespace: "legacy", target: { service: "db", port } });
      await expect(erase(1)).rejects.toMatchObject({ code: "taken" });
      await erase(5432);
      await erase(5432);
      expect([await data(), await names()]).toEqual([{ notes: "not a port" }, ["http", "metrics"]]);
    });
  });
}
