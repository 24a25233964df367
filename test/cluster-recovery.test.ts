import { join } from "node:path";
import { claims, configMaps, namespaces, nodes, refOf, services } from "@berth/kube/objects";
import { headName, partLabel } from "@berth/kube/store";
import { node, resource, service } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { Deployment, removeNamespace } from "@berth/testing/deployment";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { checkHistory } from "@berth/testing/history";
import { mixedClaims, mixedPools } from "@berth/testing/mixed-claims";
import { berth, runProgram, startApi } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { Traffic } from "@berth/testing/traffic";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";

describeCluster("Berth after a mishap", () => {
  let plane: ControlPlane;
  let site: Deployment;
  /** Between the first replica and the API server. */
  let proxy: FaultProxy;

  const head = { namespace: "berth-system", name: headName };
  const cli = (args: string[], input?: string) =>
    berth([...args, "--kubeconfig", plane.kubeconfig], { input });
  const backUp = async () => (await cli(["export"])).stdout;
  const segments = () =>
    plane.connection.list(configMaps, { namespace: "berth-system", labelSelector: `${partLabel}=segment` });
  const held = async () =>
    (await site.call("GET", "/v1/claims?limit=10000")).body.items as object[] | undefined;

  beforeAll(async () => {
    plane = await startControlPlane();
    proxy = await startProxy(plane);
    site = new Deployment(plane);
    expect(await cli(["export"])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("There is no ledger"),
    });
    await Promise.all([site.addController(), site.addApi(proxy.kubeconfig)]);
    await site.applyPools({ ...mixedPools, bulk: { type: "Port", ranges: ["40000-65000"] } });
  });
  afterAll(async () => {
    await site?.kill();
    await proxy?.stop();
    await plane?.stop();
  });

  test.each(["cut", "stall"] as const)(
    "a replica answers 503 while its requests are %s, and recovers",
    async (type) => {
      const heal = proxy.add(() => ({ type }));
      onTestFinished(heal);
      proxy.cutConnections();
      const replies = await Promise.all([
        site.claim(`a/${type}`, { pool: "bulk" }),
        site.get("a/other"),
        site.call("GET", "/readyz"),
      ]);
      expect(replies).toMatchObject(replies.map(() => ({ status: 503, retryAfter: "1" })));
      expect((await site.call("GET", "/healthz")).status).toBe(200);
      heal();
      await eventually("service", async () => (await site.claim(`a/${type}`, { pool: "bulk" })).status < 300);
    },
  );

  test("a replica paused in mid-write across several compactions corrupts nothing", async () => {
    const [paused, other] = [site.apis[0]!, await site.addApi()];
    let servers = [paused.url];
    const token = plane.tokenOf("admin");
    const traffic = new Traffic({
      servers: () => servers,
      token,
      seed: 2,
      clients: 64,
      pauseMs: 100,
      namespaces: ["busy"],
      spec: mixedClaims,
    });
    onTestFinished(async () => {
      paused.resume();
      await traffic.stop();
    });
    traffic.start();
    await eventually("some claims", () => traffic.granted > 100);
    await proxy.once(({ method, path }) => method === "PUT" && path.includes(headName), {
      type: "delay-reply",
      wait: 100,
    });
    paused.pause();
    servers = [other.url];

    // Only a compaction takes a segment out of the head.
    let [compactions, before, name] = [0, [] as string[], 0];
    while (compactions < 3) {
      const key = `a/large-${name++}`;
      await site.claim(key, { pool: "bulk", count: 4000 }, { api: other });
      await site.release(key, { api: other });
      const stored = JSON.parse((await plane.connection.get(configMaps, head))!.data!.head!);
      const now = stored.segments.map((segment: any) => JSON.stringify(segment));
      if (before.some((segment) => !now.includes(segment))) compactions++;
      before = now;
    }
    paused.resume();
    servers = [paused.url, other.url];
    const target = traffic.granted + 200;
    await eventually("more claims", () => traffic.granted > target);
    await traffic.stop();

    await other.restart();
    for (const { url } of [paused, other]) await traffic.readBack(url);
    expect(checkHistory(traffic.history)).toEqual([]);
    await site.apis.pop()!.stop();
  });

  test.each<[string, () => Promise<unknown>]>([
    [
      "a deleted segment",
      async () =>
        Promise.all((await segments()).map(({ metadata }) => plane.connection.delete(configMaps, metadata))),
    ],
    ["an edited head", () => plane.connection.mergePatch(configMaps, head, { data: { hash: "wrong" } })],
    ["a deleted head", () => plane.connection.delete(configMaps, head)],
    [
      "its deleted namespace",
      async () => {
        await plane.connection.delete(namespaces, { name: "berth-system" });
        await plane.kubectl([
          "-n",
          "berth-system",
          "delete",
          "configmaps,secrets,services,leases",
          "--all",
          "--wait=false",
        ]);
        await removeNamespace(plane, "berth-system");
      },
    ],
  ])("%s stops service with a clear error, and an import restores it", async (_, damage) => {
    const before = await eventually("the claims", held);
    const backup = await backUp();
    await damage();

    const refusal = await eventually("the refusal", async () => {
      const { body } = await site.get("a/cut");
      return body.code === "damaged" && body;
    });
    expect(refusal.detail).toContain('"berth import"');
    expect((await site.claim("a/refused", { pool: "bulk" })).body.code).toBe("damaged");
    const flags = ["--kubeconfig", plane.kubeconfig, "--listen", "127.0.0.1:0"];
    const starts = await Promise.all([
      runProgram("berth-api", ["--store=kubernetes", ...flags]),
      runProgram("berth-controller", flags),
      cli(["export"]),
    ]);
    expect(starts).toMatchObject(
      starts.map(() => ({ code: 2, stdout: "", stderr: expect.stringContaining("is damaged") })),
    );

    expect(await cli(["import"], backup)).toMatchObject({ code: 0 });
    expect(await eventually("the claims", held)).toEqual(before);
  });

  test("a Claim resource newer than the backup takes its values back", async () => {
    await plane.createNamespaces("a");
    const backup = await backUp();
    // Moves the cursor, so that a fresh pick would differ.
    await site.claim("a/spacer", { pool: "bulk" });
    await plane.connection.apply(
      claims,
      resource("Claim", "a/newer", { requests: [{ pool: "bulk", count: 2 }] }),
    );
    const { allocations } = (await site.reason(claims, "a/newer", "Allocated")).status!;
    await plane.connection.delete(configMaps, head);
    await cli(["import"], backup);
    await expect
      .poll(async () => (await site.get("a/newer")).body.allocations, { timeout: 30_000 })
      .toEqual(allocations);
  });

  test("without a backup, a new ledger gets back what resources show", async () => {
    const { allocations } = (await site.get("a/newer")).body;
    await site.controllers[0]!.stop();
    await site.kill();
    await plane.kubectl(["-n", "berth-system", "delete", "configmaps", "-l", partLabel, "--wait=false"]);
    await plane.kubectl(["delete", "ledgers.berth.dev", "berth"]);
    await Promise.all([site.addController(), site.addApi()]);
    await expect
      .poll(async () => (await site.get("a/newer")).body.allocations, { timeout: 30_000 })
      .toEqual(allocations);
  });

  test("a ledger moves to SQLite and on to a rebuilt cluster, where everything keeps its values", async () => {
    await site.applyPools({
      public: { type: "Address", ranges: ["192.0.2.0/27"], loadBalancer: {} },
      pods: { type: "Subnet", ranges: ["10.200.0.0/16"], prefixLength: { ipv4: 24 }, nodes: {} },
    });
    const make = async (name: string) => {
      await plane.connection.create(
        claims,
        resource("Claim", `shop/${name}`, { requests: [{ pool: "bulk" }] }),
      );
      await plane.connection.create(
        services,
        service(`shop/${name}`, { type: "LoadBalancer", loadBalancerClass: "berth.dev/berth" }),
      );
      await plane.connection.create(nodes, node(name));
    };
    const valuesOf = (name: string) =>
      eventually(`the values of ${name}`, async () => {
        const ref = refOf(`shop/${name}`);
        const values = [
          (await plane.connection.get(claims, ref))!.status?.allocations?.[0]?.values[0],
          (await plane.connection.get(services, ref))!.status?.loadBalancer?.ingress?.[0]?.ip,
          (await plane.connection.get(nodes, { name }))!.spec?.podCIDR,
        ];
        return values.every(Boolean) && values;
      });
    await plane.createNamespaces("shop");
    await site.claim("shop/by-http", { pool: "bulk" });
    const before = [];
    for (const name of ["two", "one"]) before.push(await make(name).then(() => valuesOf(name)));
    const listed = await held();

    const data = join(plane.folder, "moved.db");
    await berth(["import", "--data", data], { input: await backUp() });
    const embedded = await startApi(["--data", data]);
    expect(
      (await site.call("GET", "/v1/claims?limit=10000", undefined, { api: embedded })).body.items,
    ).toEqual(listed);
    await embedded.stop();

    await site.controllers[0]!.stop();
    await site.kill();
    await plane.resetLedger();
    for (const kind of [claims, services, nodes]) {
      for (const name of ["one", "two"]) {
        const ref = { name, namespace: kind.namespaced ? "shop" : undefined };
        await plane.connection.mergePatch(kind as any, ref, { metadata: { finalizers: null } });
        await plane.connection.delete(kind as any, ref);
      }
    }
    await removeNamespace(plane, "shop");

    expect(await cli(["import"], (await berth(["export", "--data", data])).stdout)).toMatchObject({
      code: 0,
    });
    await plane.createNamespaces("shop");
    for (const name of ["one", "two"]) await make(name);
    await Promise.all([site.addController(), site.addApi()]);
    expect([await valuesOf("two"), await valuesOf("one")]).toEqual(before);
    expect(await held()).toEqual(listed);
  });
});
