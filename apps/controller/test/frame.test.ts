import { configMaps, leases, pins, pools, reservations } from "@berth/kube/objects";
import { headName } from "@berth/kube/store";
import { resource, service } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { runProgram, type ServerOptions, startController } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

const namespace = "berth-system";

it("exits 2 and says why when it has no cluster or a wrong flag", async () => {
  expect(await runProgram("berth-controller", [])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Pass --kubeconfig"),
  });
  expect(await runProgram("berth-controller", ["--dryrun"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--dry-run"),
  });
});

describeCluster("the controller", () => {
  let plane: ControlPlane;
  let proxy: FaultProxy;
  beforeAll(async () => {
    plane = await startControlPlane();
    proxy = await startProxy(plane);
  });
  afterAll(async () => {
    await proxy?.stop();
    await plane?.stop();
  });

  async function start(flags: string[] = [], options?: ServerOptions) {
    const controller = await startController(["--kubeconfig", proxy.kubeconfig, ...flags], options);
    onTestFinished(() => controller.stop().then(() => {}));
    const page = async (path: string) => {
      const response = await fetch(controller.url + path);
      return `${response.status} ${await response.text()}`;
    };
    return Object.assign(controller, { page });
  }
  const holder = async () =>
    (await plane.connection.get(leases, { namespace, name: "berth-controller" }))?.spec.holderIdentity;

  it("logs what it would do in a dry run, and writes nothing, not even a ledger", async () => {
    await plane.kubectl(["create", "-f", "-"], JSON.stringify(service("web")));
    await plane.connection.create(pools, resource("Pool", "ports", { type: "Port", ranges: ["1000-1009"] }));
    await plane.connection.create(
      reservations,
      resource("Reservation", "vpn", { type: "NodePort", values: [30_050], reason: "VPN" }),
    );
    await plane.connection.create(
      pins,
      resource("Pin", "web", { service: { namespace: "default", name: "web" }, nodePorts: { http: 30_051 } }),
    );
    const controller = await start(["--dry-run"]);
    await controller.logged("would record Pool/ports in the ledger");
    await controller.logged("would patch Pool ports");
    await controller.logged("would patch Service default/web");
    expect((await controller.stop()).code).toBe(0);
    expect(proxy.writes).toEqual([]);
  });

  it("has one leader, which hands the Lease back when it is stopped", async () => {
    const first = await start();
    const { identity } = await first.logged("leading");
    const second = await start();
    expect(await holder()).toBe(identity);
    expect(await first.page("/metrics")).toContain("\nberth_leader 1\n");
    expect(await second.page("/metrics")).toContain("\nberth_leader 0\n");
    expect((await first.stop()).code).toBe(0);
    expect(await holder()).not.toBe(identity);
    expect((await second.logged("leading")).identity).toBe(await holder());
  });

  it("asks for no kind that only an unused feature needs", () => {
    const paths = proxy.requests.map(({ path }) => path);
    expect(paths).toContainEqual(expect.stringContaining("/api/v1/services"));
    expect(
      paths.filter(
        (path) =>
          /nodes|gateway|kops|endpointslices|configmaps/.test(path) && !path.includes(`/${namespace}/`),
      ),
    ).toEqual([]);
  });

  it("is alive but not ready while the API server is away, and starts when it is back", async () => {
    const heal = proxy.add(() => ({ type: "cut" }));
    const controller = await start([], { ready: false });
    await controller.logged("cannot open the ledger; will retry");
    expect([await controller.page("/healthz"), await controller.page("/readyz")]).toEqual([
      "200 ok\n",
      "503 Starting.\n",
    ]);
    heal();
    await controller.ready();
  });

  it("is not ready once the ledger is lost, and will not start over it", async () => {
    const controller = await start();
    await plane.connection.delete(configMaps, { namespace, name: headName });
    await eventually("the damage to show", async () =>
      /^503 .*berth import/.test(await controller.page("/readyz")),
    );
    const again = await runProgram("berth-controller", [
      "--kubeconfig",
      plane.kubeconfig,
      "--listen",
      "127.0.0.1:0",
    ]);
    expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining("berth-ledger is missing") });
  });
});
