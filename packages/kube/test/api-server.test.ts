import { once } from "node:events";
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect as dial, createServer as createTcpServer, type Server } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { configMap, nodePortService, resource, service } from "@berth/testing/builders";
import { output, scratchFolder } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { berth } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { connect, type Connection, silentLog } from "../src/connection/index.ts";
import { EventRecorder } from "../src/events/index.ts";
import { runElection } from "../src/lease/index.ts";
import {
  clusterKind,
  configMaps,
  events,
  type Kind,
  leases,
  namespaces,
  pins,
  services,
} from "../src/objects/index.ts";
import { readyCondition, writeStatus } from "../src/status/index.ts";
import { Watch, type WatchTiming } from "../src/watch/index.ts";

describeCluster("against an API server", () => {
  let plane: ControlPlane;
  let admin: Connection;
  let proxy: FaultProxy;
  /** Goes through the proxy. */
  let connection: Connection;
  let namespace: string;
  let tests = 0;

  /** Has a self-signed client certificate for each of three users. The API server trusts all but `lapsed`. */
  const certificates = scratchFolder();

  beforeAll(async () => {
    const words = "req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ");
    for (const user of ["lapsed", "first", "second"]) {
      const files = ["-out", `${user}.crt`, "-keyout", `${user}.key`];
      await output("openssl", [...words, "-subj", `/CN=${user}`, ...files], { cwd: certificates });
    }
    const trusted = join(certificates, "trusted.crt");
    writeFileSync(trusted, await output("cat", ["first.crt", "second.crt"], { cwd: certificates }));
    plane = await startControlPlane({ users: { nobody: [] }, flags: [`--client-ca-file=${trusted}`] });
    admin = plane.connection;
  });
  afterAll(() => plane?.stop());
  beforeEach(async () => {
    await plane.createNamespaces((namespace = `test-${++tests}`));
    proxy = await startProxy(plane);
    connection = await connect({ kubeconfig: proxy.kubeconfig });
  });
  afterEach(() => proxy.stop());

  const put = (name: string, value = "1") =>
    admin.apply(configMaps, configMap(`${namespace}/${name}`, { value }));

  describe("a connection", () => {
    function kubeconfigWith(user: object, cluster: object = {}) {
      const config = JSON.parse(readFileSync(plane.kubeconfig, "utf8"));
      config.users[0].user = user;
      Object.assign(config.clusters[0].cluster, cluster);
      return scratch()("config", JSON.stringify(config));
    }
    async function connectWith(user: object, cluster?: object) {
      const made = await connect({ kubeconfig: kubeconfigWith(user, cluster) });
      onTestFinished(() => made.close());
      return made;
    }
    async function whoIs(caller: Connection) {
      const reviews = clusterKind<any>("authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews");
      return (await caller.create(reviews, { metadata: {} })).status.userInfo;
    }
    const plugin = (script: string, more: object = {}) => ({
      exec: {
        apiVersion: "client.authentication.k8s.io/v1",
        interactiveMode: "Never",
        command: process.execPath,
        args: ["-e", script],
        ...more,
      },
    });
    const answering = (status: object) =>
      `console.log(JSON.stringify({apiVersion: "client.authentication.k8s.io/v1", kind: "ExecCredential", status: ${JSON.stringify(status)}}));`;

    /** A proxy that leads to the API server, whatever it is asked for. */
    async function startTunnel(scheme: "http" | "socks5") {
      const join = (socket: any) =>
        pipeline(socket, dial(Number(new URL(plane.url).port), "127.0.0.1"), socket, () => {});
      const server: Server =
        scheme === "http"
          ? createServer().on(
              "connect",
              (_, socket) => (socket.write("HTTP/1.1 200 OK\r\n\r\n"), join(socket)),
            )
          : createTcpServer((socket) =>
              socket.once("data", () => {
                socket.write(Buffer.from([5, 0]));
                socket.once(
                  "data",
                  () => (socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])), join(socket)),
                );
              }),
            );
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void server.close());
      const tunnel = { url: `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`, opened: 0 };
      server.on("connection", () => tunnel.opened++);
      return tunnel;
    }

    it("gives the status, reason and causes of a refusal", async () => {
      await connection.create(services, nodePortService(`${namespace}/a`, { http: 30_100 }));
      await expect(
        connection.create(services, nodePortService(`${namespace}/b`, { http: 30_100 })),
      ).rejects.toMatchObject({
        status: 422,
        reason: "Invalid",
        causes: [{ field: "spec.ports[0].nodePort" }],
      });
    });

    it("honours versions, preconditions and server dry runs", async () => {
      const first = await put("a");
      await connection.mergePatch(configMaps, first.metadata, { data: { value: "2" } });
      await connection.mergePatch(configMaps, first.metadata, { data: { value: "3" } }, { dryRun: true });
      await expect(connection.replace(configMaps, first)).rejects.toMatchObject({ status: 409 });
      await expect(
        connection.delete(configMaps, first.metadata, { resourceVersion: first.metadata.resourceVersion }),
      ).rejects.toMatchObject({ status: 409 });
      expect((await connection.get(configMaps, first.metadata))?.data).toEqual({ value: "2" });
      expect(await connection.delete(configMaps, first.metadata, { uid: first.metadata.uid })).toBe(true);
      expect(await connection.delete(configMaps, first.metadata)).toBe(false);
    });

    it("keeps a name from reaching another path", async () => {
      for (const name of ["..", "", "a/status"]) {
        await expect(async () => connection.delete(configMaps, { namespace, name })).rejects.toMatchObject({
          code: "invalid",
        });
      }
      expect(proxy.requests).toEqual([]);
    });

    it("repeats a call after a 429, unless the wait would pass its time limit", async () => {
      void proxy.once(() => true, { type: "refuse", status: 429, retryAfterSeconds: 1 });
      await connection.create(configMaps, configMap(`${namespace}/a`));
      expect(proxy.writes).toHaveLength(2);
      proxy.add(() => ({ type: "refuse", status: 429, retryAfterSeconds: 60 }));
      await expect(connection.read("/version")).rejects.toMatchObject({ status: 429 });
      expect(proxy.requests).toHaveLength(3);
    });

    it("never repeats a write whose reply was lost", async () => {
      await connection.read("/version");
      void proxy.once(() => true, { type: "drop-reply" });
      await expect(connection.create(configMaps, configMap(`${namespace}/a`))).rejects.toMatchObject({
        status: 0,
      });
      expect(proxy.writes).toHaveLength(1);
    });

    it("ends a stalled call at its time limit or its signal", async () => {
      proxy.add(() => ({ type: "stall" }));
      await expect(connection.read("/version", { timeoutMs: 50 })).rejects.toMatchObject({
        code: "unavailable",
        reason: "ETIMEDOUT",
      });
      await expect(connection.read("/version", { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
        name: "TimeoutError",
      });
    });

    it("sends no write in a dry run, and logs each", async () => {
      const lines: string[] = [];
      const dry = await connect({
        kubeconfig: proxy.kubeconfig,
        dryRunLog: { ...silentLog, info: (_, line) => lines.push(line) },
      });
      const object = await put("a");
      await dry.create(configMaps, object);
      await dry.replace(configMaps, object);
      await dry.apply(configMaps, object);
      await dry.mergePatch(configMaps, object.metadata, {});
      await dry.jsonPatch(configMaps, object.metadata, []);
      await dry.delete(configMaps, object.metadata);
      expect(proxy.writes).toEqual([]);
      expect(lines).toEqual(
        ["create", "replace", "apply", "patch", "patch", "delete"].map(
          (verb) => `would ${verb} ConfigMap ${namespace}/a`,
        ),
      );
    });

    it("takes up a rotated token, from a file or a plugin, as soon as the old one is refused", async () => {
      const tokenFile = scratch()("token");
      const script =
        "console.log(JSON.stringify({status: {token: fs.readFileSync(process.argv[1], 'utf8')}}))";
      for (const user of [
        { tokenFile },
        { exec: { command: process.execPath, args: ["-e", script, tokenFile] } },
      ]) {
        writeFileSync(tokenFile, "expired");
        const rotating = await connectWith(user);
        await expect(rotating.list(configMaps, { namespace })).rejects.toMatchObject({ status: 401 });
        writeFileSync(tokenFile, plane.tokenOf("admin"));
        expect(await rotating.list(configMaps, { namespace })).toEqual([]);
      }
    });

    it("checks the certificate against tls-server-name", async () => {
      const user = { token: plane.tokenOf("admin") };
      expect(
        await (await connectWith(user, { "tls-server-name": "kubernetes.default" })).read("/version"),
      ).toHaveProperty("major");
      await expect(
        (await connectWith(user, { "tls-server-name": "other.test" })).read("/version"),
      ).rejects.toThrow("altnames");
    });

    it.each(["http", "socks5"] as const)(
      "goes through a %s proxy-url, on one tunnel for many calls",
      async (scheme) => {
        const tunnel = await startTunnel(scheme);
        const proxied = await connectWith({ token: plane.tokenOf("admin") }, { "proxy-url": tunnel.url });
        for (let call = 0; call < 3; call++) await proxied.list(configMaps, { namespace });
        expect(tunnel.opened).toBe(1);
        const misnamed = await connectWith({}, { "proxy-url": tunnel.url, "tls-server-name": "other.test" });
        await expect(misnamed.read("/version")).rejects.toThrow("altnames");
      },
    );

    it.each(["directly", "through a proxy"])(
      "takes up a rotated client certificate %s: at once if the old one is refused, and else soon",
      async (way) => {
        const file = scratch();
        const rotate = (user: string) => {
          for (const end of ["crt", "key"]) copyFileSync(join(certificates, `${user}.${end}`), file(end));
        };
        rotate("lapsed");
        const rotating = await connectWith(
          { "client-certificate": file("crt"), "client-key": file("key") },
          way === "directly" ? {} : { "proxy-url": (await startTunnel("http")).url },
        );
        await expect(whoIs(rotating)).rejects.toMatchObject({ status: 401 });
        rotate("first");
        expect((await whoIs(rotating)).username).toBe("first");
        rotate("second");
        const now = performance.now.bind(performance);
        const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 11_000);
        expect((await whoIs(rotating).finally(() => clock.mockRestore())).username).toBe("second");
      },
    );

    it("impersonates the same user, groups, UID and extras as kubectl", async () => {
      const user = {
        token: plane.tokenOf("admin"),
        as: "zoë",
        "as-uid": "7",
        "as-groups": ["red", "green"],
        "as-user-extra": { "example.com/scopes": ["a", "b"] },
      };
      const theirs = await plane.kubectl([
        "auth",
        "whoami",
        "-o",
        "json",
        "--kubeconfig",
        kubeconfigWith(user),
      ]);
      expect(await whoIs(await connectWith(user))).toEqual(JSON.parse(theirs).status.userInfo);
    });

    it("tells a plugin what kubectl tells it, and takes a certificate from it", async () => {
      const told = scratch()("told");
      const [clientCertificateData, clientKeyData] = ["crt", "key"].map((end) =>
        readFileSync(join(certificates, `first.${end}`), "utf8"),
      );
      const script = `fs.writeFileSync(process.env.TOLD, process.env.KUBERNETES_EXEC_INFO ?? "null");`;
      const user = plugin(script + answering({ clientCertificateData, clientKeyData }), {
        env: [{ name: "TOLD", value: told }],
        provideClusterInfo: true,
      });
      const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { shoot: "one" } }];
      await plane.kubectl(["auth", "whoami", "--kubeconfig", kubeconfigWith(user, { extensions })]);
      const byKubectl = JSON.parse(readFileSync(told, "utf8"));
      expect((await whoIs(await connectWith(user, { extensions }))).username).toBe("first");
      expect(JSON.parse(readFileSync(told, "utf8"))).toEqual(byKubectl);
    });

    it("shows a plugin's prompt, and does not count the login against a call's time limit", async () => {
      const answer = answering({ token: plane.tokenOf("admin") });
      const prompting = kubeconfigWith(plugin(`console.error("Enter the code 1234."); ${answer}`));
      expect((await berth(["uninstall", "--kubeconfig", prompting])).stderr).toContain(
        "Enter the code 1234.",
      );
      const slow = await connectWith(plugin(answer));
      const reading = slow.read("/version");
      const now = performance.now.bind(performance);
      const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 60_000);
      expect(await reading.finally(() => clock.mockRestore())).toHaveProperty("major");
    });

    it("repeats a read, and no write, that a server going down asks to have repeated", async () => {
      const goingDown = { type: "refuse", status: 503, retryAfterSeconds: 1 } as const;
      void proxy.once(() => true, goingDown);
      expect(await connection.read("/version")).toHaveProperty("major");
      void proxy.once(() => true, goingDown);
      await expect(connection.create(configMaps, configMap(`${namespace}/a`))).rejects.toMatchObject({
        status: 503,
      });
    });
  });

  describe("a watch", () => {
    const timing: WatchTiming = {
      requestSeconds: 1,
      graceMs: 1000,
      backoff: { firstMs: 10, longestMs: 100 },
    };

    function start(kind: Kind<any> = configMaps, through = connection) {
      const stop = new AbortController();
      onTestFinished(() => stop.abort());
      const watch = new Watch(through, kind, kind.namespaced ? { namespace } : {}, {
        signal: stop.signal,
        timing,
      });
      const heard: string[] = [];
      watch.onChange((_, now, before) =>
        heard.push(now ? `${now.metadata.name}=${now.data?.value}` : `-${before.metadata.name}`),
      );
      return { watch, heard, hears: (change: string) => eventually(change, () => heard.includes(change)) };
    }
    const following = () => eventually("a watch request", () => proxy.requests.some(({ watch }) => watch));
    const lists = () => proxy.requests.filter(({ path }) => path.includes("limit=500"));

    it("reports each change once, keeps an index, and outlives a listener that throws", async () => {
      await put("a");
      const { watch, heard, hears } = start();
      watch.onChange(() => expect.unreachable());
      const byValue = watch.index(({ data }) => [data.value]);
      await watch.whenSynced();
      await put("b");
      await put("a", "2");
      await admin.delete(configMaps, { namespace, name: "b" });
      await hears("-b");
      expect(heard).toEqual(["a=1", "b=1", "a=2", "-b"]);
      expect([byValue("1"), byValue("2")]).toEqual([[], [watch.get({ namespace, name: "a" })]]);
    });

    it.each(["silenceWatches", "cutConnections"] as const)(
      "goes on without a new list after %s",
      async (fault) => {
        const { hears } = start();
        await following();
        await put("a");
        await hears("a=1");
        proxy[fault]();
        await put("b");
        await hears("b=1");
        expect(lists()).toHaveLength(1);
      },
    );

    it.each([429, 500, 410])(
      "is stale while it gets %i, and then catches up on deletions and recreations",
      async (status) => {
        await Promise.all([put("gone"), put("again"), put("same")]);
        const { watch, heard, hears } = start();
        await following();
        proxy.add(() => ({ type: "refuse", status, retryAfterSeconds: 60 }));
        proxy.cutConnections();
        await eventually(
          "the refusal",
          () => (watch.problem as { status?: number } | undefined)?.status === status,
        );
        await expect(watch.current()).rejects.toMatchObject({ status });
        heard.length = 0;
        for (const name of ["gone", "again"]) await admin.delete(configMaps, { namespace, name });
        await put("again", "2");
        proxy.heal();
        await hears("again=2");
        expect(heard).toEqual(["-gone", "-again", "again=2"]);
        expect(watch.stale).toBe(false);
      },
    );

    it("shows nothing of a list whose continue token expired, and lists again", async () => {
      for (let batch = 0; batch < 11; batch++)
        await Promise.all(Array.from({ length: 46 }, (_, n) => put(`m${batch}-${n}`)));
      const expired = proxy.once(({ path }) => path.includes("continue="), {
        type: "refuse",
        status: 410,
        reason: "Expired",
      });
      const { watch } = start();
      await expired;
      expect([watch.synced, watch.size]).toEqual([false, 0]);
      await watch.whenSynced();
      expect(watch.size).toBe(506);
    });

    it("shows its connection's writes at once, and never goes back behind them", async () => {
      await Promise.all([put("a"), put("b")]);
      const gate = new EventTarget();
      const opened = once(gate, "open");
      proxy.add(({ watch }) => (watch ? { type: "delay", wait: opened } : undefined));
      const { watch, heard } = start();
      await watch.whenSynced();
      await Promise.all([put("a", "older"), put("b", "older"), put("c")]);
      await connection.mergePatch(configMaps, { namespace, name: "a" }, { data: { value: "ours" } });
      await connection.delete(configMaps, { namespace, name: "b" });
      expect(heard).toEqual(["a=1", "b=1", "a=ours", "-b"]);
      gate.dispatchEvent(new Event("open"));
      await watch.settled();
      expect(heard).toEqual(["a=1", "b=1", "a=ours", "-b", "c=1"]);
    });

    it("drops the last applied manifest", async () => {
      await plane.kubectl(
        ["apply", "-f", "-"],
        JSON.stringify(service(`${namespace}/web`, {}, { annotations: { kept: "yes" } })),
      );
      const { watch } = start(services);
      await watch.whenSynced();
      expect(watch.get({ namespace, name: "web" }).metadata.annotations).toEqual({ kept: "yes" });
    });

    it("is empty for a kind that is not installed, and fills when it is", async () => {
      const gadgets = clusterKind("example.com/v1", "Gadget", "gadgets");
      const { watch } = start(gadgets);
      await watch.current();
      expect(watch.absent).toBe(true);
      const versions = [
        { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
      ];
      const spec = {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Gadget", plural: "gadgets" },
        versions,
      };
      await plane.installCrds([{ metadata: { name: "gadgets.example.com" }, spec }]);
      await admin.create(gadgets, { metadata: { name: "one" } });
      await eventually("the gadget", () => watch.get("one"));
      expect(watch.absent).toBe(false);
    });

    it("says what right it lacks", async () => {
      const { watch } = start(
        configMaps,
        await connect({ kubeconfig: plane.kubeconfigFor({ user: "nobody" }) }),
      );
      await expect(watch.current()).rejects.toThrow('"nobody" cannot list resource "configmaps"');
    });

    it("survives a restart of the API server on an earlier snapshot of etcd", async () => {
      const [data, snapshot] = [join(plane.folder, "etcd"), scratch()("etcd")];
      const { watch, hears } = start();
      await following();
      cpSync(data, snapshot, { recursive: true });
      for (let batch = 0; batch < 8; batch++)
        await Promise.all(Array.from({ length: 25 }, (_, n) => put(`lost-${n}`, String(batch))));
      await put("last");
      await hears("last=1");
      await Promise.all([plane.killApiServer(), plane.killEtcd()]);
      await eventually("staleness", () => watch.stale);
      rmSync(data, { recursive: true });
      cpSync(snapshot, data, { recursive: true });
      await plane.startEtcd();
      await plane.startApiServer();
      await put("after");
      await hears("after=1");
      expect([...watch.keys()]).toEqual([`${namespace}/after`]);
    });
  });

  describe("an election", () => {
    function run(name: string, through: Connection, story: string[], leaseSeconds: number) {
      const stop = new AbortController();
      const lead = async (term: AbortSignal) => {
        story.push(`${name} leads`);
        await once(term, "abort");
        story.push(`${name} stops`);
      };
      const done = runElection(through, { namespace, name: "lock", signal: stop.signal, leaseSeconds, lead });
      const end = () => (stop.abort(), done);
      onTestFinished(end);
      return end;
    }

    it("hands the Lease back once the leader's work has stopped", async () => {
      const story: string[] = [];
      const end = run("a", admin, story, 600);
      await eventually("a leader", () => story.length > 0);
      await end();
      expect((await admin.get(leases, { namespace, name: "lock" }))?.spec.holderIdentity).toBeFalsy();
      run("b", admin, story, 600);
      await eventually("the next leader", () => story.length > 2);
      expect(story).toEqual(["a leads", "a stops", "b leads"]);
    });

    it("has a leader that is cut off stand down before another takes over", async () => {
      const story: string[] = [];
      run("a", connection, story, 3);
      await eventually("a leader", () => story.length > 0);
      proxy.add(() => ({ type: "cut" }));
      run("b", admin, story, 3);
      await eventually("the next leader", () => story.includes("b leads"));
      expect(story).toEqual(["a leads", "a stops", "b leads"]);
    });
  });

  it("leaves one Event for the same thing said again, even after a restart", async () => {
    const { metadata } = await put("a");
    for (const recorder of [new EventRecorder(connection, "test"), new EventRecorder(connection, "test")]) {
      for (const message of ["one", "one", "two"]) recorder.warning(configMaps, metadata, "Moved", message);
      await recorder.flush();
    }
    expect(proxy.writes).toHaveLength(4);
    const left = await admin.list(events, { namespace, fieldSelector: `involvedObject.uid=${metadata.uid}` });
    expect(left.map(({ message }) => message).toSorted()).toEqual(["one", "two"]);
  });

  it("does not complain, or keep trying, when a namespace that is being deleted refuses an Event", async () => {
    const { metadata } = await put("a");
    await admin.delete(namespaces, { name: namespace });
    await eventually("the refusal", () =>
      admin.create(configMaps, configMap(`${namespace}/b`), { dryRun: true }).then(
        () => false,
        () => true,
      ),
    );
    const warn = vi.fn();
    const recorder = new EventRecorder(connection, "test", { ...silentLog, warn });
    for (let round = 0; round < 2; round++) {
      recorder.warning(configMaps, metadata, "Moved", "one");
      await recorder.flush();
    }
    expect([proxy.writes.length, warn.mock.calls]).toEqual([1, []]);
  });

  it("writes a status only when it differs, and never on a recreated object", async () => {
    const pin = resource("Pin", "gateway", {
      service: { namespace, name: "web" },
      nodePorts: { http: 30_443 },
    });
    const read = async () => (await admin.get(pins, pin.metadata))!;
    const met = { ready: true, reason: "Met", message: "All is well." };
    const first = await admin.create(pins, pin);
    expect(await writeStatus(connection, pins, first, met)).toBe(true);
    expect(await writeStatus(connection, pins, await read(), met)).toBe(false);
    await admin.mergePatch(pins, pin.metadata, { spec: { evict: "Never" } });
    expect(await writeStatus(connection, pins, await read(), met)).toBe(true);
    expect(readyCondition(await read())).toMatchObject({
      status: "True",
      reason: "Met",
      observedGeneration: 2,
    });
    expect(proxy.writes).toHaveLength(2);

    await admin.delete(pins, pin.metadata);
    expect(await writeStatus(connection, pins, first, met)).toBe(false);
    await admin.create(pins, pin);
    await expect(writeStatus(connection, pins, first, met)).rejects.toMatchObject({ status: 422 });
  });
});
