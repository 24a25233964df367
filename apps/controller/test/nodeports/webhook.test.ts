import { readFileSync } from "node:fs";
import { createServer as createHttpsServer, request } from "node:https";
import { type AddressInfo, connect as connectTcp, createServer, type Server as TcpServer } from "node:net";
import { pipeline } from "node:stream";
import { connect as connectTls } from "node:tls";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readHold } from "@berth/core/nodeports";
import { connect, textOf } from "@berth/kube/connection";
import {
  claims,
  namespaces,
  pins,
  pools,
  reservations,
  secrets,
  type Service,
  services,
  webhookConfigurations,
} from "@berth/kube/objects";
import { nodePortService, nodePortsOf, resource, service } from "@berth/testing/builders";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { reservePort } from "@berth/testing/ports";
import { startController } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, expect, it, onTestFinished } from "vitest";
import { readIdentity, renewed, secretData } from "../../src/webhook/identity.ts";
import { reviewOf } from "../../src/webhook/review.ts";
import { local, ref, span, Stage, until } from "./stage.ts";

const secret = { namespace: "berth-system", name: "berth-webhook" };
const dayMs = 86_400_000;

describeCluster(
  "the webhook, on two replicas",
  () => {
    const ports: number[] = [];
    const sockets = new Set<{ destroy(): void }>();
    let balancer: TcpServer;
    let proxy: FaultProxy;
    let turn = 0;

    /** The API server learns of a configuration a moment after it is stored. */
    const called = async () => {
      const count = async () => {
        const pages = await Promise.all(
          stage.servers.map(async ({ url }) => (await fetch(`${url}/metrics`)).text()),
        );
        return pages
          .join()
          .match(/^berth_webhook_duration_seconds_count.*$/gm)
          ?.join();
      };
      const before = await count();
      await eventually("the webhook to be called", async () => {
        await stage.api.create(services, service("probe"), { dryRun: true });
        return (await count()) !== before;
      });
    };

    const stage = new Stage("30000-30399", async () => {
      const front = await reservePort();
      ports.push(await reservePort(), await reservePort());
      // Stands in for the Service in front of the replicas.
      balancer = createServer({ noDelay: true }, (from) => {
        sockets.add(from);
        pipeline(from, connectTcp({ port: ports[turn++ % 2]!, host: "127.0.0.1", noDelay: true }), from, () =>
          sockets.delete(from),
        );
      }).listen(front, "127.0.0.1");
      proxy = await startProxy(stage.plane);
      const flags = ["--kubeconfig", proxy.kubeconfig, "--webhook-url", `https://127.0.0.1:${front}`];
      stage.servers.push(
        ...(await Promise.all(
          ports.map((port) => startController([...flags, "--webhook-listen", `127.0.0.1:${port}`])),
        )),
      );
      await called();
    });
    afterEach(() => stage.clear());
    afterAll(async () => {
      balancer?.close();
      await proxy?.stop();
    });

    const team = async (name: string, ranges: (string | number)[], more: object = {}) => {
      await stage.pool(name, ranges, { exclusive: true, namespaces: [name], ...more });
      await stage.reaches(pools, name, "Held");
    };
    const failure = (attempt: Promise<unknown>) =>
      attempt.then(
        () => "admitted",
        (error: Error) => error.message,
      );
    const inTurns = async <T>(items: T[], workers: number, work: (item: T) => Promise<unknown>) => {
      const queue = items.values();
      await Promise.all(
        span(0, workers).map(async () => {
          for (const item of queue) await work(item);
        }),
      );
    };
    const pinAll = async (numbers: number[]) => {
      await inTurns(numbers, 8, (port) => stage.pin(`owner-${port}`, `owner-${port}`, { http: port }));
      await inTurns(numbers, 4, (port) => stage.reaches(pins, `owner-${port}`, "Held"));
    };
    /** Creates and deletes Services until stopped. Returns the ports that they got. */
    const churn = (namespace: string) => {
      let running = true;
      const got: number[] = [];
      const workers = span(0, 4).map(async (worker) => {
        for (let n = 0; running; n++) {
          const made = await stage.create(`${namespace}/churn-${worker}-${n}`).catch(() => undefined);
          if (!made) continue;
          got.push(nodePortsOf(made)[0]!);
          // It stays long enough to be in an owner's way, and for Berth to have to move it.
          while (nodePortsOf(await stage.get(`${namespace}/${made.metadata.name}`))[0]! < 30_100)
            await sleep(20);
          await stage.api.delete(services, made.metadata);
        }
      });
      return async () => {
        running = false;
        await Promise.all(workers);
        return got;
      };
    };

    it("gives a pinned Service everything as it is created, named or not", async () => {
      await stage.pin(
        "lb",
        "lb",
        { http: 30_010, https: 30_200 },
        { healthCheckNodePort: 30_011, externalTrafficPolicy: "Local" },
      );
      await stage.reaches(pins, "lb", "Held");
      const made = await stage.create("lb", { http: undefined, https: 30_200 }, { type: "LoadBalancer" });
      expect(made.spec).toMatchObject({
        ...local,
        healthCheckNodePort: 30_011,
        ports: [{ nodePort: 30_010 }, { nodePort: 30_200 }],
      });
      await stage.reaches(pins, "lb", "Pinned");
      expect((await stage.get("lb")).metadata.resourceVersion).toBe(made.metadata.resourceVersion);
      for (let round = 0; round < 10; round++) {
        await stage.api.delete(services, ref("lb"));
        expect(
          nodePortsOf(await stage.create("lb", { http: 30_010, https: undefined }, { type: "LoadBalancer" })),
        ).toEqual([30_010, 30_200]);
      }
    });

    it("lets CI claim a port for a namespace not yet made, then install a chart there with it", async () => {
      await stage.pool("ci", ["30300-30309"]);
      await stage.reaches(pools, "ci", "Accepted");
      const id = { namespace: "ci-1", name: "build" };
      const port = (await stage.ledger.claim({ ...id, requests: [{ pool: "ci" }] })).claim.allocations[0]!
        .values[0] as number;
      expect(await failure(stage.create("team-b/thief", { http: port }))).toContain(
        "claimed by Claim ci-1/build",
      );
      await stage.helm(
        "install",
        "app",
        stage.chart(),
        "-n",
        "ci-1",
        "--create-namespace",
        "--set",
        `nodePort=${port}`,
      );
      expect(await stage.ports("ci-1/app")).toEqual([port]);

      await stage.api.delete(services, ref("ci-1/app"));
      await until(() => stage.held()).toEqual([port]);
      await stage.create("ci-1/again", { http: port });
      await stage.ledger.release(id);
      await until(() => stage.holds()).toEqual([]);
      expect(await stage.ports("ci-1/again")).toEqual([port]);
    });

    it("gives a claim's port to the Service that it is for, though watches lag and the claim is renewed", async () => {
      await stage.pool("games", ["30300-30309"]);
      await stage.reaches(pools, "games", "Accepted");
      proxy.silenceWatches();
      try {
        for (const name of ["one", "two", "three", "four"]) {
          const id = { namespace: "team-a", name };
          const order = { ...id, requests: [{ pool: "games", for: { service: name, port: "udp" } }] };
          const { claim } = await stage.ledger.claim(order);
          // The claim is renewed in the middle of the hand-over. A readiness check reads the ledger.
          let resume = () => {};
          const wait = new Promise<void>((resolve) => (resume = resolve));
          const renewal = proxy
            .once(({ write, path }) => write && path.includes("/berth-system/services"), {
              type: "delay",
              wait,
            })
            .then(() => stage.ledger.claim({ ...order, ttlSeconds: 600 }))
            .then(() => Promise.all(stage.servers.map((server) => server.ready())))
            .finally(resume);
          const made = await stage.create(`team-a/${name}`, { http: undefined, udp: undefined });
          expect(nodePortsOf(made)[1]).toBe(claim.allocations[0]!.values[0]);
          await renewal;
          await stage.ledger.release(id);
        }
      } finally {
        proxy.cutConnections();
      }
      await stage.create("team-a/early");
      await stage.api.create(
        claims,
        resource("Claim", "team-a/late", { requests: [{ pool: "games", for: { service: "early" } }] }),
      );
      const granted = await eventually(
        "the claim",
        async () => (await stage.api.get(claims, ref("team-a/late")))?.status?.allocations,
      );
      await until(() => stage.ports("team-a/early")).toEqual(granted[0]!.values);
    });

    it("gives a claim's port from a pool that it has not heard of, while its watch of Pools is not open", async () => {
      const heal = proxy.add(({ path }) =>
        path.includes("/pools?") ? { type: "refuse", status: 500 } : undefined,
      );
      try {
        proxy.cutConnections();
        await stage.ledger.configure({
          pools: [{ name: "new", spec: { type: "NodePort", ranges: [30_320] } }],
        });
        const requests = [{ pool: "new", for: { service: "game" } }];
        await stage.ledger.claim({ namespace: "team-a", name: "game", requests });
        expect(nodePortsOf(await stage.create("team-a/game"))).toEqual([30_320]);
      } finally {
        heal();
      }
    });

    it("keeps the API server from giving a handed-over port to an earlier port of the same Service", async () => {
      // The API server draws from the lowest ports last, so left alone it would give the first port 30100.
      await stage.reserve("rest", ["30001-30099", "30101-30399"]);
      await stage.pin("web", "web", { https: 30_100 });
      await Promise.all([stage.reaches(reservations, "rest", "Held"), stage.reaches(pins, "web", "Held")]);
      expect(nodePortsOf(await stage.create("web", { http: undefined, https: undefined }))).toEqual([
        30_000, 30_100,
      ]);
    });

    it("knows a Service with a generated name when called again after another webhook, and once it is named", async () => {
      const [cert, key] = [stage.plane.certificateFile, stage.plane.keyFile].map((file) =>
        readFileSync(file),
      );
      const patch = [{ op: "add", path: "/metadata/labels", value: { seen: "yes" } }] as const;
      const labeller = createHttpsServer({ cert, key }, (from, to) => {
        void textOf(from).then((body) =>
          to
            .setHeader("content-type", "application/json")
            .end(JSON.stringify(reviewOf(JSON.parse(body).request.uid, { allowed: true, patch }))),
        );
      });
      await once(labeller.listen(0, "127.0.0.1"), "listening");
      const url = `https://127.0.0.1:${(labeller.address() as AddressInfo).port}`;
      const [ours] = (await stage.api.get(webhookConfigurations, { name: "berth" }))!.webhooks!;
      const { metadata } = await stage.api.create(webhookConfigurations, {
        metadata: { name: "labeller" },
        webhooks: [{ ...ours, clientConfig: { url, caBundle: cert!.toString("base64") } }],
      });
      onTestFinished(async () => {
        await stage.api.delete(webhookConfigurations, metadata);
        labeller.close().closeAllConnections();
      });
      await until(
        async () => (await stage.api.create(services, service("probe"), { dryRun: true })).metadata.labels,
      ).toEqual({ seen: "yes" });

      await team("team-a", ["30100-30101"]);
      const generated = {
        ...service("team-a/x"),
        metadata: { namespace: "team-a", generateName: "a".repeat(63) },
      };
      const made = await stage.api.create(services, generated as any);
      await until(async () => readHold((await stage.holds())[0]!).handOvers.size).toBe(0);
      expect(await stage.get(`team-a/${made.metadata.name}`)).toEqual(made);
    });

    it("draws a team's ports from its range, and refuses the third of two without touching another team", async () => {
      await stage.api.mergePatch(namespaces, { name: "team-b" }, { metadata: { labels: { team: "b" } } });
      await team("team-a", ["30100-30101"]);
      await team("team-b", ["30120-30149"], {
        namespaces: undefined,
        namespaceSelector: { matchLabels: { team: "b" } },
      });
      const twins = ["TCP", "UDP"].map((protocol) => ({ name: protocol.toLowerCase(), protocol, port: 53 }));
      const dns = await stage.create("team-a/dns", {}, { ...local, ports: twins });
      expect(new Set(nodePortsOf(dns)).size).toBe(1);
      expect(new Set([...nodePortsOf(dns), dns.spec.healthCheckNodePort])).toEqual(new Set([30_100, 30_101]));
      expect(await failure(stage.create("team-a/third"))).toContain("Pool team-a (30100-30101) is exhausted");

      const generated: Service = {
        ...service("team-b/x"),
        metadata: { namespace: "team-b", name: "", generateName: "web-" } as any,
      };
      const made = await Promise.all(
        span(0, 30).map((n) =>
          n % 2 ? stage.create(`team-b/web${n}`) : stage.api.create(services, generated),
        ),
      );
      expect(new Set(made.flatMap(nodePortsOf))).toEqual(new Set(span(30_120, 30)));
      await stage.api.delete(services, dns.metadata);
      expect([30_100, 30_101]).toContain(nodePortsOf(await stage.create("team-a/third"))[0]);
    });

    it("holds a quota against concurrent creations", async () => {
      await team("team-a", ["30050-30139"], { quota: 5 });
      const outcomes = await Promise.all(span(0, 12).map((n) => failure(stage.create(`team-a/web${n}`))));
      expect(outcomes.filter((outcome) => outcome === "admitted")).toHaveLength(5);
      expect(outcomes.filter((outcome) => outcome.includes("quota of 5"))).toHaveLength(7);
    });

    it("says what is in the way, names holders only to those who may see them, and never refuses a port left as it is", async () => {
      const old = await stage.create("team-b/old", { http: 30_020 });
      await stage.create("team-b/private", { http: 30_023 });
      await stage.reserve("vpn", [30_020, 30_021], { reason: "WireGuard" });
      await stage.pin("gateway", "team-b/gateway", { http: 30_022 });
      await Promise.all([
        stage.reaches(reservations, "vpn", "Blocked"),
        stage.reaches(pins, "gateway", "Held"),
      ]);
      const refusal = await failure(stage.create("mine", { http: 30_021 }));
      expect(refusal).toContain("30021 in spec.ports[0].nodePort is reserved by Reservation vpn (WireGuard)");
      await stage.create("mine", { http: Number(/Use (\d+)/.exec(refusal)![1]) });
      expect(await failure(stage.create("other", { http: 30_023 }))).toContain(
        "in use by Service team-b/private",
      );
      await stage.api.replace(services, { ...old, spec: { ...old.spec, sessionAffinity: "ClientIP" } });

      await stage.plane.kubectl(["create", "role", "services", "--verb=create", "--resource=services"]);
      await stage.plane.kubectl(["create", "rolebinding", "services", "--role=services", "--user=tenant"]);
      const tenant = await connect({ kubeconfig: stage.plane.kubeconfigFor({ user: "tenant" }) });
      const asTenant = (port: number) =>
        failure(tenant.create(services, nodePortService("other", { http: port })));
      await until(() => asTenant(30_022)).toContain("pinned to another Service by Pin gateway");
      expect(await asTenant(30_023)).toContain("in use by a Service of another namespace");
      const asRepair = tenant.create(services, nodePortService("other", { http: 30_022 }), {
        fieldManager: "berth-repair",
      });
      expect(await failure(asRepair)).toContain("by Pin gateway");
      tenant.close();
    });

    it("lets nobody but Berth note a half-made move, which repair would finish on any port", async () => {
      const { metadata } = await stage.create("lb", { http: undefined }, { type: "LoadBalancer" });
      const annotations = { "berth.dev/moved": '{"version":1,"from":{},"resume":30390}' };
      const noted = await stage.api.mergePatch(services, metadata, { metadata: { annotations } });
      expect(noted.metadata.annotations).toEqual({ "berth.dev/moved": '{"version":1,"from":{}}' });
    });

    it("gives dry runs the real verdict and changes nothing", async () => {
      await stage.pin("web", "web", { http: 30_010 });
      await team("team-a", [30_100]);
      await stage.reaches(pins, "web", "Held");
      const before = await stage.holds();
      const dry = (key: string, ports: Record<string, number | undefined>) =>
        failure(stage.api.create(services, nodePortService(key, ports), { dryRun: true }));
      expect(await dry("web", { http: 30_010 })).toBe("admitted");
      expect(await dry("team-a/web", { http: 30_100 })).toBe("admitted");
      expect(await dry("other", { http: 30_010 })).toContain("Pin web");
      expect(await dry("team-a/web", { http: undefined, https: undefined })).toContain("exhausted");
      expect(await stage.holds()).toEqual(before);
    });

    it("works with both kinds of apply, and through Helm's install, upgrade and rollback", async () => {
      const names = ["client", "server", "named", "blank", "bare"];
      for (const [at, name] of names.entries())
        await stage.pin(name, name, { http: 30_010 + at }, { externalTrafficPolicy: "Local" });
      for (const name of names) await stage.reaches(pins, name, "Held");
      const chart = stage.chart();
      const applied = async (name: string, port: number, ...flags: string[]) => {
        for (const nodePort of [port, port, undefined]) {
          const manifest = nodePortService(name, { http: nodePort }, { externalTrafficPolicy: "Cluster" });
          await stage.plane.kubectl(["apply", "-f", "-", ...flags], JSON.stringify(manifest));
          expect((await stage.get(name)).spec).toMatchObject({
            externalTrafficPolicy: "Local",
            ports: [{ nodePort: port }],
          });
        }
      };
      const released = async (name: string, port: number, values: string) => {
        for (const command of [
          ["install", name, chart, "--set", values],
          ["upgrade", name, chart, "--set", `${values},release=two`],
          ["rollback", name, "1"],
        ]) {
          await stage.helm(...command);
          expect((await stage.get(name)).spec).toMatchObject({
            externalTrafficPolicy: "Local",
            ports: [{ nodePort: port }],
          });
        }
      };
      await Promise.all([
        applied("client", 30_010),
        applied("server", 30_011, "--server-side"),
        released("named", 30_012, "nodePort=30012"),
        released("blank", 30_013, "bare=false"),
        released("bare", 30_014, "bare=true"),
      ]);
      for (const name of names)
        expect((await stage.get(name)).metadata.annotations?.["berth.dev/moved"]).toBeUndefined();
    });

    it("holds a port again when its owner's write fails, and moves whoever took it in the gap", async () => {
      await stage.pin("web", "web", { http: 30_010, https: 30_011 }, { evict: "Never" });
      await stage.reaches(pins, "web", "Held");
      const create = (spec?: object) => stage.create("web", { http: 30_010, https: 30_011 }, spec);
      expect(await failure(create({ sessionAffinity: "Wrong" }))).toContain("sessionAffinity");
      expect([...readHold((await stage.holds())[0]!).handOvers.keys()]).toEqual([30_010, 30_011]);
      // The webhook passes an administrator's repair by, so the Service lands as one whose port the API server picked would.
      await stage.api.create(services, nodePortService("grabber", { http: 30_010 }), {
        fieldManager: "berth-repair",
      });
      await until(() => stage.ports("grabber")).not.toEqual([30_010]);
      await until(() => stage.held()).toEqual([30_010, 30_011]);
      expect(nodePortsOf(await create())).toEqual([30_010, 30_011]);
    });

    it("frees nothing for a caller that does not know the path", async () => {
      await stage.pin("web", "web", { http: 30_010 });
      await stage.reaches(pins, "web", "Held");
      const { serving, token } = readIdentity(await stage.api.get(secrets, secret))!;
      const review = JSON.stringify({
        request: { uid: "1", namespace: "default", object: nodePortService("web", { http: 30_010 }) },
      });
      const post = async (path: string, body: string) => {
        const [response] = await once(
          request({ host: "127.0.0.1", port: ports[0], path, method: "POST", ca: serving.cert }).end(body),
          "response",
        );
        return response.resume().statusCode;
      };
      expect([
        await post("/", review),
        await post(`/${"0".repeat(40)}`, review),
        await post(`/${token}`, "{"),
      ]).toEqual([404, 404, 400]);
      expect(await stage.held()).toEqual([30_010]);
    });

    it("rotates its certificate to one that is already trusted, and restores its configuration", async () => {
      const old = await renewed(undefined, "127.0.0.1", Date.now() - 130 * dayMs);
      await stage.api.mergePatch(secrets, secret, { data: secretData(old) });
      const served = async (port: number) => {
        const socket = connectTls({ host: "127.0.0.1", port, ca: old.next.cert });
        await once(socket, "secureConnect");
        const { fingerprint256 } = socket.getPeerCertificate();
        socket.destroy();
        return fingerprint256;
      };
      for (const port of ports)
        await until(() => served(port)).toBe(new X509Certificate(old.next.cert).fingerprint256);
      const entry = async () =>
        (await stage.api.get(webhookConfigurations, { name: "berth" }))?.webhooks?.[0];
      await stage.api.jsonPatch(webhookConfigurations, { name: "berth" }, [
        { op: "replace", path: "/webhooks/0/timeoutSeconds", value: 30 },
      ]);
      await until(entry).toMatchObject({ timeoutSeconds: 3 });
      await stage.api.delete(webhookConfigurations, { name: "berth" });
      await until(entry).toMatchObject({
        failurePolicy: "Ignore",
        clientConfig: { url: expect.stringContaining(old.token) },
      });
      for (const socket of sockets) socket.destroy();
      await called();
    });

    it("moves nothing when an exclusive pool is added over 48 of 300 Services", async () => {
      const made: Service[] = [];
      await inTurns(span(30_000, 300), 8, async (port) =>
        made.push(await stage.createAuto(`old-${port}`, { http: port })),
      );
      await stage.pool("team-a", ["30252-30351"], { exclusive: true, namespaces: ["team-a"] });
      expect(await stage.reaches(pools, "team-a", "Blocked")).toContain("There are 45 more.");
      await until(() => stage.held()).toEqual(span(30_300, 52));
      await stage.event("old-30299", "NodePortBlocked");
      const versions = (list: Service[]) => list.map(({ metadata }) => metadata.resourceVersion);
      expect(versions(await stage.api.list(services))).toEqual(expect.arrayContaining(versions(made)));
    }, 120_000);

    it("breaks no Service while it is down, keeps others out of a team's range, and catches up", async () => {
      await stage.pin("web", "web", { http: 30_000 });
      await stage.reserve("rest", ["30020-30399"]);
      const { metadata } = await stage.pool("team-a", ["30001-30009"], {
        exclusive: true,
        namespaces: ["team-a"],
      });
      await Promise.all([
        stage.reaches(pools, "team-a", "Held"),
        stage.reaches(reservations, "rest", "Held"),
      ]);
      await stage.crash(...stage.servers);
      // Creation times are in whole seconds.
      await eventually("the next second", () => Date.now() > Date.parse(metadata.creationTimestamp!) + 2000);
      expect(await failure(stage.create("web", { http: 30_000 }))).toContain("already allocated");
      await Promise.all([stage.create("web"), stage.create("team-a/app")]);
      expect((await stage.fill("filler")).filter((port) => port < 30_010)).toEqual([]);

      await Promise.all(stage.servers.map((server) => server.start()));
      await called();
      await until(() => stage.ports("web")).toEqual([30_000]);
      await until(async () => (await stage.ports("team-a/app"))[0]).toBeLessThan(30_010);
    });

    // Last, because the API server can keep a port of a Service that is moved and deleted at once for minutes.
    it("creates 100 pinned Services on the first try, in a nearly full range where a team is busy; without a team, on a retry", async () => {
      const pinned = span(30_000, 100);
      await stage.reserve("rest", ["30160-30399"]);
      await team("team-a", ["30100-30139"]);
      await pinAll(pinned);
      let stop = churn("team-a");
      await inTurns(pinned, 2, (port) => stage.create(`owner-${port}`, { http: port }));
      const got = await stop();
      expect(got.length).toBeGreaterThan(0);
      expect(got.filter((port) => port < 30_100 || port > 30_139)).toEqual([]);

      await inTurns(pinned, 8, (port) => stage.api.delete(services, ref(`owner-${port}`)));
      await until(async () => (await stage.held()).slice(0, 100)).toEqual(pinned);
      stop = churn("team-b");
      await inTurns(pinned, 4, (port) =>
        eventually(`${port} to be its owner's`, () => stage.create(`owner-${port}`, { http: port })),
      );
      await stop();
      const all = (await stage.api.list(services, { namespace: "default" })).filter(({ metadata }) =>
        metadata.name.startsWith("owner-"),
      );
      expect(all.flatMap(nodePortsOf)).toEqual(pinned);
    }, 180_000);
  },
  ["helm"],
);
