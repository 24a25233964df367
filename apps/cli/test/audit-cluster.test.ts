import { openClusterLedger } from "@berth/kube/ledger";
import { events, nodes, services } from "@berth/kube/objects";
import { configMap, node, nodePortService, nodePortsOf, resource, service } from "@berth/testing/builders";
import { Child } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { berth, programPath } from "@berth/testing/programs";
import { type FaultProxy, type Seen, startProxy } from "@berth/testing/proxy";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";

let plane: ControlPlane;
let proxy: FaultProxy;

const list = (items: object[]) => JSON.stringify({ apiVersion: "v1", kind: "List", items });
const apply = (...items: object[]) => plane.kubectl(["apply", "--server-side", "-f", "-"], list(items));
const create = (key: string, ports: Record<string, number | undefined>) =>
  plane.connection.create(services, nodePortService(key, ports));
const portsOf = async (name: string) =>
  nodePortsOf(await plane.connection.get(services, { namespace: "default", name }));
const pin = (name: string, http: number, more = {}) =>
  resource("Pin", name, { service: { namespace: "default", name }, nodePorts: { http }, ...more });
const patches = (name: string) => (seen: Seen) =>
  seen.method === "PATCH" && seen.path.includes(`/services/${name}?`);

/** Runs berth through the proxy, with `files` on standard input. */
function run(args: string[], files?: object[], kubeconfig = proxy.kubeconfig) {
  return berth([...args, "--kubeconfig", kubeconfig, ...(files ? ["-f", "-"] : [])], {
    input: files && list(files),
  });
}

async function report(args: string[], files?: object[], kubeconfig?: string) {
  const { code, stdout, stderr } = await run([...args, "-o", "json"], files, kubeconfig);
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

function role(user: string, rules: object[], namespace?: string) {
  const [apiGroup, scope] = ["rbac.authorization.k8s.io", namespace ? "" : "Cluster"];
  const common = { apiVersion: `${apiGroup}/v1`, metadata: { name: user, namespace } };
  const roleRef = { apiGroup, kind: `${scope}Role`, name: user };
  return [
    { ...common, kind: `${scope}Role`, rules },
    { ...common, kind: `${scope}RoleBinding`, roleRef, subjects: [{ apiGroup, kind: "User", name: user }] },
  ];
}

const lists = (group: string, ...resources: string[]) => ({ apiGroups: [group], resources, verbs: ["list"] });
const allButNodes = [
  lists("", "services", "pods", "replicationcontrollers", "configmaps"),
  ...["apps", "batch", "networking.k8s.io"].map((group) => lists(group, "*")),
];

describeCluster("against a cluster", () => {
  beforeAll(async () => {
    plane = await startControlPlane({
      berth: false,
      nodePortRange: "30000-31999",
      users: { reader: [], partial: [], tenant: [] },
    });
    proxy = await startProxy(plane);
    await apply(
      ...role("reader", [...allButNodes, lists("", "nodes")]),
      ...role("partial", allButNodes),
      ...role("tenant", [lists("", "services")], "default"),
    );
  });
  afterEach(async () => {
    proxy.heal();
    proxy.requests.length = 0;
    const doomed = (await plane.connection.list(services)).filter(
      ({ metadata }) => metadata.name !== "kubernetes",
    );
    await Promise.all(doomed.map(({ metadata }) => plane.connection.delete(services, metadata)));
  });
  afterAll(async () => {
    await proxy?.stop();
    await plane?.stop();
  });

  describe("berth audit, with nothing installed", () => {
    it("exits with 0 on a clean cluster, with list rights alone", async () => {
      await create("web", { http: 31234 });
      const { code, stdout, stderr } = await run(
        ["audit"],
        undefined,
        plane.kubeconfigFor({ user: "reader" }),
      );
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      expect(stdout).toMatch(/2 Services[^]*Node ports \(assumed\).* 1 used[^]*No findings\./);
    });

    it("says what would happen if files were applied, and writes nothing", async () => {
      await create("web", { http: 31234 });
      const same = nodePortService("web", { http: 31234 });
      expect(await report(["audit", "--cluster"], [same])).toMatchObject({ code: 0, findings: [] });
      expect(await report(["audit", "--cluster"], [nodePortService("new", { http: 31234 })])).toMatchObject({
        code: 1,
        findings: [{ code: "duplicate", holders: [{ name: "new", file: "<stdin>" }, { name: "web" }] }],
      });
      expect(proxy.writes).toEqual([]);
    });

    it("reports live host ports, pod CIDRs and ingress entries", async () => {
      const labels = { app: "agent" };
      const containers = [{ name: "main", image: "agent", ports: [{ containerPort: 31234 }] }];
      const template = { metadata: { labels }, spec: { hostNetwork: true, containers } };
      const objects = [
        {
          apiVersion: "apps/v1",
          kind: "DaemonSet",
          metadata: { name: "agent" },
          spec: { selector: { matchLabels: labels }, template },
        },
        configMap("kube-public/tcp-services", { 443: "default/web:80", 5432: "default/db:5432" }),
        ...["a", "b"].map((name) => node(name, { podCIDRs: ["10.244.0.0/24"] })),
      ];
      await Promise.all([create("web", { http: 31234 }), apply(...objects)]);
      const [all, own, who] = await Promise.all([
        report(["audit"]),
        report(["audit", "-n", "kube-public"]),
        report(["who", "5432"]),
      ]);
      await plane.kubectl(["delete", "-f", "-"], list(objects));
      expect(all).toMatchObject({
        code: 1,
        findings: [
          { code: "host-port-clash", holders: [{ name: "web" }, { kind: "DaemonSet", name: "agent" }] },
          { code: "pod-cidr-overlap" },
          { code: "ingress-entry-ignored" },
        ],
      });
      expect(own).toMatchObject({ code: 0, findings: [{ code: "ingress-entry-ignored" }] });
      expect(who.holders).toMatchObject([{ kind: "ConfigMap", role: "ingressPort" }]);
    });

    it("gives a partial report that says what is missing when one kind is forbidden", async () => {
      await create("web", { http: 31234 });
      const kubeconfig = plane.kubeconfigFor({ user: "partial" });
      expect(
        await report(["audit", "--cluster"], [nodePortService("new", { http: 31234 })], kubeconfig),
      ).toMatchObject({
        code: 2,
        complete: false,
        findings: [{ code: "duplicate" }],
        gaps: [{ message: expect.stringMatching(/^Nodes: .*forbidden/) }],
      });
      const { code, stdout } = await run(["who", "31235"], undefined, kubeconfig);
      expect([code, stdout]).toEqual([2, expect.stringContaining("no holder in what could be read")]);
    });

    it("falls back on the one namespace that a tenant may read", async () => {
      await create("web", { http: 31234 });
      const answer = await report(
        ["who", "31234", "-n", "default"],
        undefined,
        plane.kubeconfigFor({ user: "tenant" }),
      );
      expect(answer).toMatchObject({ code: 2, holders: [{ name: "web" }] });
      expect(answer.gaps).toContainEqual({
        message: expect.stringContaining("Services outside namespace default"),
      });
    });

    it("exits with 2 and one line when the cluster does not answer or know the user", async () => {
      proxy.add(() => ({ type: "cut" }));
      const runs = await Promise.all([
        run(["audit"]),
        run(["audit"], undefined, plane.kubeconfigFor({ token: "wrong" })),
      ]);
      expect(runs).toMatchObject(
        [/^berth: .*did not answer.*\n$/, /^berth: .*credentials.*\n$/].map((line) => ({
          code: 2,
          stdout: "",
          stderr: expect.stringMatching(line),
        })),
      );
    });
  });

  describe("berth repair, with nothing installed", () => {
    it("prints the plan, carries it out, and then has nothing to do", async () => {
      const [contested] = nodePortsOf(await create("stranger", { http: undefined })) as [number];
      await create("gate", { http: undefined });
      const files = [
        pin("gate", contested),
        resource("Reservation", "vpn", { type: "NodePort", values: [30005] }),
      ];

      const plan = await run(["repair"], files);
      expect(plan).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(`stranger .* ${contested} -> \\d+[^]*gate .* -> ${contested}`),
      });
      expect(proxy.writes).toEqual([]);

      const applied = await run(["repair", "--apply"], files);
      expect(applied).toMatchObject({
        code: 0,
        stderr: expect.stringMatching(/^\[1\/3\] Hold 30005\n\[2\/3\].*\n\[3\/3\]/),
      });
      expect(await portsOf("gate")).toEqual([contested]);
      expect((await portsOf("stranger"))[0]).toBeLessThan(32000);
      await expect(create("late", { http: 30005 })).rejects.toThrow("already allocated");
      expect(
        (await plane.connection.list(events)).map(({ involvedObject }) => involvedObject.name),
      ).toContain("stranger");

      const before = await plane.connection.list(services);
      expect(await report(["repair", "--apply"], files)).toMatchObject({ code: 0, steps: [], left: [] });
      expect(await plane.connection.list(services)).toEqual(before);
      expect(await report(["audit", "--cluster"], files)).toMatchObject({ code: 0, findings: [] });
      expect((await report(["who", "30005"])).holders).toMatchObject([{ by: "hold" }]);
    });

    it("holds a pinned port for a Service that comes later, and then hands it over", async () => {
      await run(["repair", "--apply"], [pin("gate", 30006)]);
      await expect(create("stranger", { http: 30006 })).rejects.toThrow("already allocated");
      await create("gate", { http: undefined });
      await run(["repair", "--apply"], [pin("gate", 30006)]);
      expect(await portsOf("gate")).toEqual([30006]);
    });

    it("leaves a port that a manifest asked for, and exits with 1", async () => {
      await create("stranger", { http: 30007 });
      expect(await report(["repair", "--apply"], [pin("gate", 30007)])).toMatchObject({
        code: 1,
        steps: [],
        left: [{ code: "pinned-in-use" }],
      });
      expect(await portsOf("stranger")).toEqual([30007]);
    });

    it("writes nothing if a file cannot be read", async () => {
      await create("gate", { http: undefined });
      const { code, stderr } = await run(
        ["repair", "--apply"],
        [pin("gate", 30008), resource("Reservation", "bad", { type: "NodePort" })],
      );
      expect([code, stderr, proxy.writes]).toEqual([2, expect.stringContaining("Reservation bad"), []]);
    });

    it("refuses to enforce pools that overlap", async () => {
      const spec = { type: "NodePort", ranges: ["31000-31009"], exclusive: true, evict: "Always" };
      const pools = ["a", "b"].map((name) => resource("Pool", name, { ...spec, namespaces: [name] }));
      expect(await run(["repair"], pools)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("overlaps"),
      });
    });

    it("stops if a Service changes under it, and goes on when run again", async () => {
      const [original] = nodePortsOf(await create("gate", { http: undefined }));
      let release!: () => void;
      const held = proxy.once(patches("gate"), {
        type: "delay",
        wait: new Promise<void>((resolve) => (release = resolve)),
      });
      const running = run(["repair", "--apply"], [pin("gate", 30009)]);
      await held;
      await plane.connection.mergePatch(
        services,
        { namespace: "default", name: "gate" },
        { metadata: { labels: { edited: "yes" } } },
      );
      release();
      expect(await running).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/Stopped after 0 of 1 step.*gate has changed/),
      });
      expect(await portsOf("gate")).toEqual([original]);
      expect((await run(["repair", "--apply"], [pin("gate", 30009)])).code).toBe(0);
      expect(await portsOf("gate")).toEqual([30009]);
    });

    it.each(["SIGINT", "SIGKILL"] as const)(
      "can be run again after %s in a health check port's move",
      async (signal) => {
        await plane.connection.create(
          services,
          service("lb", { type: "LoadBalancer", externalTrafficPolicy: "Local" }),
        );
        await create("zone", { http: undefined });
        const files = [
          resource("Pin", "lb", {
            service: { namespace: "default", name: "lb" },
            healthCheckNodePort: 30010,
          }),
          pin("zone", 30011),
        ];
        let release!: () => void;
        const held = proxy.once(patches("lb"), {
          type: "delay-reply",
          wait: new Promise<void>((resolve) => (release = resolve)),
        });
        const words = [
          await programPath("berth"),
          "repair",
          "--apply",
          "-f",
          "-",
          "--kubeconfig",
          proxy.kubeconfig,
        ];
        const child = new Child(process.execPath, words, { input: list(files) });
        const spec = async () =>
          (await plane.connection.get(services, { namespace: "default", name: "lb" }))!.spec;
        await held;
        await eventually(
          "the first half of the move",
          async () => (await spec()).externalTrafficPolicy === "Cluster",
        );
        child.signal(signal);
        if (signal === "SIGINT")
          await child.until("the signal to be heard", () => child.stderr.includes("Stopping"));
        else await child.finished;
        release();
        expect((await child.finished).code).toBe(signal === "SIGINT" ? 2 : null);
        expect((await spec()).externalTrafficPolicy).toBe(signal === "SIGINT" ? "Local" : "Cluster");

        expect((await run(["repair", "--apply"], files)).code).toBe(0);
        expect(await spec()).toMatchObject({ externalTrafficPolicy: "Local", healthCheckNodePort: 30010 });
        expect(await portsOf("zone")).toEqual([30011]);
      },
    );
  });

  describe("with Berth installed", () => {
    beforeAll(() => plane.installBerth());

    it("reports the Services in a new exclusive pool's range, moves none, and makes no ledger", async () => {
      const pool = resource("Pool", "team", {
        type: "NodePort",
        ranges: ["31000-31047"],
        exclusive: true,
        namespaces: ["team"],
      });
      for (let start = 0; start < 300; start += 20) {
        await Promise.all(
          Array.from({ length: 20 }, (_, n) => create(`s${start + n}`, { http: 31000 + start + n })),
        );
      }
      await apply(pool);
      const [audit, plan] = await Promise.all([report(["audit"]), report(["repair"])]);
      await plane.kubectl(["delete", "pool", "team"]);
      expect(audit.findings.filter(({ code }: any) => code === "exclusive-pool")).toHaveLength(48);
      expect([audit.code, plan.steps, proxy.writes]).toEqual([0, [], []]);
    });

    it("takes the ledger's claims into account, and says so when it may not read them", async () => {
      const ledger = await openClusterLedger(plane.connection, { namespace: "berth-system" });
      const spec = { type: "Subnet" as const, ranges: ["10.128.0.0/23"], prefixLength: { ipv4: 24 } };
      await ledger.configure({ pools: [{ name: "pods", spec }] });
      await ledger.claim({
        kind: "Node",
        namespace: "",
        name: "gone",
        owner: "uid",
        requests: [{ pool: "pods", value: "10.128.0.0/24" }],
      });
      await ledger.close();
      await plane.connection.create(nodes, node("unknown", { podCIDRs: ["10.128.1.0/24"] }));

      const [audit, who, blind] = await Promise.all([
        report(["audit"]),
        report(["who", "10.128.0.9"]),
        report(["audit"], undefined, plane.kubeconfigFor({ user: "reader" })),
      ]);
      expect(audit).toMatchObject({
        code: 0,
        findings: [{ code: "leaked-claim" }, { code: "unrecorded-use" }, { code: "pool-nearly-full" }],
      });
      expect(who).toMatchObject({ free: false, holders: [{ name: "gone", by: "claim" }] });
      expect(blind.code).toBe(2);
      expect(blind.gaps).toContainEqual({ message: expect.stringContaining("ledger") });
      expect(proxy.writes).toEqual([]);
    });
  });
});
