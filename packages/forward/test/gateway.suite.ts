import { namespacedKind, services } from "@berth/kube/objects";
import { service } from "@berth/testing/builders";
import { eventually } from "@berth/testing/eventually";
import {
  type GatewayRelease,
  gatewayReleases,
  installGatewayApi,
  removeGatewayApi,
} from "@berth/testing/gateway-crds";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { gateways, group, type Parent, type Route } from "../src/gateway/api.ts";
import { type Cluster, holdBack } from "./cluster.ts";
import { refusal, type ReplicaOptions, startReplica } from "./replica.ts";

export function gatewaySuite(cluster: Cluster, release: GatewayRelease) {
  describe(`the Gateway back end on ${release}`, () => {
    const routeKind = (protocol: string) =>
      namespacedKind<Route>(
        `${group}/${gatewayReleases[release]}`,
        `${protocol}Route`,
        `${protocol.toLowerCase()}routes`,
      );
    const [tcpRoutes, udpRoutes] = [routeKind("TCP"), routeKind("UDP")];
    const sets = namespacedKind<Parent>(`${group}/v1`, "ListenerSet", "listenersets");
    const handWritten = [{ name: "web", port: 50_001, protocol: "HTTP" }];
    let count = 0;
    let ref: { namespace: string; name: string };
    /** The tenant's namespace. */
    let team: string;

    const admin = () => cluster.plane.connection;
    const start = (options?: ReplicaOptions) =>
      startReplica({ gateway: ref }, { connection: cluster.connection, ...options });
    const gateway = async () => (await admin().get(gateways, ref))!;
    const setSpec = (spec: object) => admin().mergePatch(gateways, ref, { spec });
    const routes = (kind = tcpRoutes) => admin().list(kind, { namespace: team });
    const listeners = (length: number) =>
      Array.from({ length }, (_, n) => ({ name: `l${n}`, port: 1000 + n, protocol: "TCP" }));
    const state = async () => {
      const { metadata, spec } = await gateway();
      return [
        metadata.annotations,
        spec,
        await routes(),
        await routes(udpRoutes),
        await admin().list(sets, { namespace: ref.namespace }),
      ];
    };

    beforeAll(() => installGatewayApi(cluster.plane, release));
    afterAll(() => removeGatewayApi(cluster.plane));
    beforeEach(async () => {
      ref = { namespace: `edge-${gatewayReleases[release]}-${++count}`, name: "public" };
      await cluster.plane.createNamespaces(ref.namespace, (team = `${ref.namespace}-team`));
      await admin().create(gateways, {
        metadata: ref,
        spec: { gatewayClassName: "any", listeners: handWritten },
      } as Parent);
    });

    it("makes a listener for one namespace and a route for each protocol, and removes them without a trace", async () => {
      const [berth, before] = [await start(), await state()];
      await expect(berth.add(`${team}/dns`, { port: 50_001 })).rejects.toMatchObject(
        refusal("taken", /Gateway .*listener web/),
      );
      expect(await berth.add(`${team}/dns`, { protocols: ["TCP", "UDP"] })).toMatchObject({
        port: 50_000,
        ready: false,
        reason: "Pending",
      });
      const namespaces = {
        from: "Selector",
        selector: { matchLabels: { "kubernetes.io/metadata.name": team } },
      };
      expect((await gateway()).spec.listeners).toMatchObject([
        ...handWritten,
        {
          name: "berth-tcp-50000",
          port: 50_000,
          protocol: "TCP",
          allowedRoutes: { namespaces, kinds: [{ kind: "TCPRoute" }] },
        },
        {
          name: "berth-udp-50000",
          port: 50_000,
          protocol: "UDP",
          allowedRoutes: { namespaces, kinds: [{ kind: "UDPRoute" }] },
        },
      ]);
      expect([await routes(), await routes(udpRoutes)]).toMatchObject(
        ["tcp", "udp"].map((protocol) => [
          {
            spec: {
              parentRefs: [{ ...ref, sectionName: `berth-${protocol}-50000` }],
              rules: [{ backendRefs: [{ name: "db", port: 5432 }] }],
            },
          },
        ]),
      );
      await berth.remove(`${team}/dns`);
      expect(await state()).toEqual(before);
    });

    it("is ready when the route's status says so, and no longer after an edit", async () => {
      const berth = await start();
      berth.forwards.maintain(3_600_000);
      await berth.add(`${team}/db`);
      const [route] = (await routes()) as [Route];
      const say = (resolved: string, reason: string) => {
        const common = {
          observedGeneration: 1,
          lastTransitionTime: "2026-01-01T00:00:00Z",
          message: "no such Service",
        };
        const conditions = [
          { type: "Accepted", status: "True", reason: "Accepted", ...common },
          { type: "ResolvedRefs", status: resolved, reason, ...common },
        ];
        const parents = [
          { controllerName: "example.com/gateway", parentRef: route.spec.parentRefs![0], conditions },
        ];
        return admin().mergePatch(
          tcpRoutes,
          route.metadata,
          { status: { parents } },
          { subresource: "status" },
        );
      };
      const report = () => expect.poll(() => berth.report(`${team}/db`), { timeout: 30_000 });
      await say("False", "BackendNotFound");
      await report().toMatchObject({
        ready: false,
        reason: "BackendNotFound",
        message: expect.stringContaining("no such Service"),
      });
      await admin().mergePatch(
        gateways,
        ref,
        { status: { addresses: [{ type: "IPAddress", value: "192.0.2.7" }] } },
        { subresource: "status" },
      );
      await say("True", "ResolvedRefs");
      await report().toMatchObject({ ready: true, endpoint: "192.0.2.7:50000" });
      const gatewaySays = (type: string, reason: string) => {
        const conditions = [
          { type, status: "False", reason, message: "so", lastTransitionTime: "2026-01-01T00:00:00Z" },
        ];
        return admin().mergePatch(gateways, ref, { status: { conditions } }, { subresource: "status" });
      };
      await gatewaySays("Programmed", "NoResources");
      await report().toMatchObject({ ready: false, reason: "NoResources", message: "Gateway public: so" });
      await gatewaySays("Accepted", "ListenersNotValid");
      await report().toMatchObject({ ready: true });
      await gatewaySays("Accepted", "InvalidParameters");
      expect(
        await berth.add(`${team}/db`, { target: { service: "new", port: 1 } }, { replace: true }),
      ).toMatchObject({ ready: false, reason: "InvalidParameters" });
    });

    it("looks up a named target port, and refuses what a Gateway cannot serve", async () => {
      const [berth, before] = [await start(), await state()];
      const target = { service: "db", port: "sql" };
      await expect(berth.add(`${team}/db`, { target })).rejects.toMatchObject(
        refusal("back-end-refused", /TCP port named sql/),
      );
      await expect(berth.add(`${team}/db`, { proxyProtocol: { encode: true } })).rejects.toMatchObject(
        refusal("back-end-refused", /PROXY/),
      );
      const [absent, present] = await Promise.allSettled([
        berth.add("absent/db"),
        berth.add(`${team}/other`),
      ]);
      expect([absent, present]).toMatchObject([
        { reason: refusal("back-end-refused", /"absent" not found/) },
        { status: "fulfilled" },
      ]);
      await berth.remove(`${team}/other`);
      expect([await state(), berth.claims()]).toEqual([before, []]);

      await admin().create(
        services,
        service(`${team}/db`, { type: "ClusterIP", ports: [{ name: "sql", port: 3306 }] }),
      );
      await berth.add(`${team}/db`, { target });
      expect(await routes()).toMatchObject([{ spec: { rules: [{ backendRefs: [{ port: 3306 }] }] } }]);
    });

    it("goes on to ListenerSets past 64 listeners, where the Gateway allows them", async () => {
      await setSpec({ listeners: listeners(63) });
      const first = await start();
      const replicas = [first, await start({ store: first.store })];
      await first.add(`${team}/last`);
      await expect(first.add(`${team}/over`)).rejects.toMatchObject(
        refusal("back-end-refused", /64 listeners.*allowedListeners/),
      );

      await setSpec({ allowedListeners: { namespaces: { from: "Same" } } });
      const before = await state();
      const names = Array.from({ length: 66 }, (_, n) => `${team}/f${n}`);
      await Promise.all(names.map((name, n) => replicas[n % 2]!.add(name)));
      const made = await admin().list(sets, { namespace: ref.namespace });
      expect(made.map(({ spec }) => [spec.parentRef!.name, spec.listeners.length])).toEqual([
        ["public", 64],
        ["public", 2],
      ]);
      const sections = made.flatMap(({ metadata, spec }) =>
        spec.listeners.map(({ name }) => `${metadata.name} ${name}`),
      );
      const attached = (await routes()).flatMap(({ spec: { parentRefs: [parent] = [] } }) =>
        parent!.kind === "ListenerSet" ? `${parent!.name} ${parent!.sectionName}` : [],
      );
      expect(attached.toSorted()).toEqual(sections.toSorted());
      await Promise.all(names.map((name, n) => replicas[n % 2]!.remove(name)));
      expect(await state()).toEqual(before);
    });

    it.each([
      ["a route", "tcproutes", 0],
      ["a new ListenerSet", "listenersets", 0],
      ["a listener in a ListenerSet", "listenersets", 1],
    ])("takes out %s that lands after its forward was removed", async (_, plural, others) => {
      await setSpec({ listeners: listeners(64), allowedListeners: { namespaces: { from: "Same" } } });
      const berth = await start();
      if (others) await berth.add(`${team}/other`);
      const names = async () => [
        (await routes()).map(({ metadata }) => metadata.name),
        (await admin().list(sets, { namespace: ref.namespace })).map(({ spec }) => spec.listeners),
      ];
      const [before, land] = [
        await names(),
        holdBack(cluster, ({ write, path }) => write && path.includes(plural)),
      ];
      await expect(berth.add(`${team}/db`)).rejects.toMatchObject({ code: "publish-failed" });
      await berth.remove(`${team}/db`);
      await land();
      await berth.forwards.survey("edge");
      expect(await names()).toEqual(before);
    });

    it("lets no delayed route replace that of the port's next forward", async () => {
      const berth = await start();
      const land = holdBack(cluster, ({ write, path }) => write && path.includes("tcproutes"));
      await expect(berth.add(`${team}/old`, { port: 50_000 })).rejects.toMatchObject({
        code: "publish-failed",
      });
      await berth.remove(`${team}/old`);
      await berth.add(`${team}/new`, { port: 50_000, target: { service: "new", port: 1 } });
      await land();
      expect(await routes()).toMatchObject([{ spec: { rules: [{ backendRefs: [{ name: "new" }] }] } }]);
    });

    it("deletes nothing when it starts on an empty ledger", async () => {
      await setSpec({ listeners: listeners(63), allowedListeners: { namespaces: { from: "Same" } } });
      const first = await start();
      for (const name of ["a", "b"]) await first.add(`${team}/${name}`);
      const before = await state();
      await (await start()).forwards.survey("edge");
      expect(await state()).toEqual(before);
    });

    it("keeps its port against a later ListenerSet, as the Gateway does", async () => {
      await setSpec({ allowedListeners: { namespaces: { from: "All" } } });
      const berth = await start();
      const { port } = await berth.add(`${team}/db`);
      await admin().create(sets, {
        metadata: { namespace: team, name: "later" },
        spec: { parentRef: ref, listeners: [{ name: "same", port, protocol: "TCP" }] },
      });
      await berth.forwards.survey("edge");
      expect((await berth.report(`${team}/db`)).reason).toBe("Pending");
    });

    it("counts the ListenerSets that the Gateway admits, and nothing else that a tenant writes", async () => {
      const berth = await start();
      await berth.add(`${team}/db`);
      const [{ metadata, spec }] = (await routes()) as [Route];
      await admin().create(tcpRoutes, {
        metadata: { namespace: team, name: metadata.name.replace("50000", "50003"), labels: metadata.labels },
        spec,
      });
      const theirs = [50_002, 50_004].map((port) => ({ name: `p${port}`, port, protocol: "TCP" }));
      await admin().create(sets, {
        metadata: { namespace: team, name: "theirs" },
        spec: { parentRef: ref, listeners: theirs },
      });
      for (const port of [50_002, 50_003])
        expect((await berth.add(`default/p${port}`, { port })).port).toBe(port);
      await setSpec({
        allowedListeners: {
          namespaces: {
            from: "Selector",
            selector: { matchLabels: { "kubernetes.io/metadata.name": team } },
          },
        },
      });
      await expect(berth.add("default/late", { port: 50_004 })).rejects.toMatchObject(
        refusal("taken", /ListenerSet/),
      );
    });

    it("mends listeners and routes, and removes a forward whose Gateway is gone", async () => {
      const berth = await start();
      berth.forwards.maintain(3_600_000);
      await berth.add(`${team}/db`);
      const specs = async () => [(await gateway()).spec, (await routes()).map(({ spec }) => spec)];
      const right = await specs();
      const [web, own] = (await gateway()).spec.listeners;
      const { metadata } = (await routes())[0]!;
      for (const damage of [
        () =>
          admin().mergePatch(gateways, ref, { metadata: { annotations: null }, spec: { listeners: [web] } }),
        () =>
          setSpec({ listeners: [web, { ...own, port: 1, allowedRoutes: { namespaces: { from: "All" } } }] }),
        () =>
          admin().mergePatch(tcpRoutes, metadata, {
            metadata: { labels: null },
            spec: { rules: [{ backendRefs: [{ name: "x", port: 1 }] }] },
          }),
        () => admin().delete(tcpRoutes, metadata),
      ]) {
        await damage();
        await expect.poll(specs, { timeout: 30_000 }).toEqual(right);
      }
      await admin().delete(gateways, ref);
      await eventually("the report", async () =>
        /no Gateway/.test((await berth.report(`${team}/db`)).message),
      );
      await berth.remove(`${team}/db`);
      expect(await routes()).toEqual([]);
    });
  });
}
