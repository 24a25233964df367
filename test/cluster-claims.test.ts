import type { ClaimId } from "@berth/core/ledger";
import type { ClaimSpec } from "@berth/core/resources";
import {
  claims,
  namespacedKind,
  namespaces,
  pools,
  refOf,
  reservations,
  services,
} from "@berth/kube/objects";
import { nodePortService, resource } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { Deployment, removeNamespace } from "@berth/testing/deployment";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { berth } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";

describeCluster("Berth on a cluster", () => {
  let plane: ControlPlane;
  let site: Deployment;
  /** Between the second replica and the API server. */
  let proxy: FaultProxy;
  let controllerProxy: FaultProxy;

  const second = () => ({ api: site.apis[1]! });
  const port = (ranges: string | number, more = {}) => ({ type: "Port" as const, ranges: [ranges], ...more });
  const apply = (key: string, spec: ClaimSpec) =>
    plane.connection.apply(claims, resource("Claim", key, spec));
  const granted = async (key: string) =>
    (await site.reason(claims, key, "Allocated")).status!.allocations!.flatMap(({ values }) => values);
  const released = (key: string) =>
    eventually(`${key} to be released`, async () => (await site.get(key)).status === 404);
  const remove = async (key: string) => {
    await plane.connection.delete(claims, refOf(key));
    await eventually(`${key} to go`, async () => !(await plane.connection.get(claims, refOf(key))));
  };
  const withoutController = async (work: () => Promise<unknown>) => {
    await site.controllers[0]!.stop();
    await work().finally(() => site.controllers[0]!.start());
  };

  beforeAll(async () => {
    plane = await startControlPlane({ users: { alice: [] } });
    [proxy, controllerProxy] = [await startProxy(plane), await startProxy(plane)];
    site = new Deployment(plane);
    await plane.createNamespaces("team-a", "team-b");
    await Promise.all([
      site.addController(controllerProxy.kubeconfig),
      site.addApi().then(() => site.addApi(proxy.kubeconfig)),
    ]);
    await site.applyPools({
      ports: port("1000-1999"),
      "node-ports": { type: "NodePort", ranges: ["31000-31099"] },
    });
  });
  afterEach(() => [proxy, controllerProxy].forEach((each) => each.heal()));
  afterAll(async () => {
    await site?.kill();
    await Promise.all([proxy?.stop(), controllerProxy?.stop()]);
    await plane?.stop();
  });

  describe("pools", () => {
    test("apply without a restart, and show their usage", async () => {
      await site.applyPools({ growing: port(2000) });
      expect((await site.claim("team-a/g1", { pool: "growing" })).values).toEqual([2000]);
      expect((await site.claim("team-a/g2", { pool: "growing" })).body.code).toBe("exhausted");
      await site.applyPools({ growing: port("2000-2009") });
      await plane.connection.apply(
        reservations,
        resource("Reservation", "kept", { type: "Port", values: [2001] }),
      );
      await site.reason(reservations, "kept", "Reserved");
      expect((await site.claim("team-a/g2", { pool: "growing" }, second())).values).toEqual([2002]);
      const usage = async () => (await plane.connection.get(pools, { name: "growing" }))!.status;
      await expect
        .poll(usage, { timeout: 30_000 })
        .toMatchObject({ size: "10", used: "2", reserved: "1", free: "7" });
    });

    test("keep their last accepted version through a bad edit and a restart", async () => {
      await site.applyPools({ edited: port("2100-2109") });
      await plane.connection.apply(pools, resource("Pool", "edited", port("2109-2100")));
      expect((await site.reason(pools, "edited", "Invalid")).message).toMatch(
        /spec\.ranges\[0\].*last accepted version stays/,
      );
      await withoutController(() =>
        plane.connection.apply(pools, resource("Pool", "edited", port("1990-2109"))),
      );
      expect((await site.reason(pools, "edited", "Overlap")).message).toContain("Pool edited overlaps pool");
      expect((await site.claim("team-a/edited", { pool: "edited" })).values).toEqual([2100]);
    });

    test("wait for an overlapping pool to go, whose holders keep their values", async () => {
      await site.applyPools({ old: port("2200-2201") });
      await site.claim("team-a/old", { pool: "old", value: 2200 });
      await plane.connection.apply(pools, resource("Pool", "new", port("2200-2209")));
      expect((await site.reason(pools, "new", "Overlap")).message).toContain("not in force");
      await plane.connection.delete(pools, { name: "old" });
      await site.reason(pools, "new", "Accepted");
      expect((await site.get("team-a/old")).values).toEqual([2200]);
      expect((await site.claim("team-a/new", { pool: "new", value: 2200 })).body.code).toBe("taken");
    });

    test("enforce their namespaces, selector, quota and time to live", async () => {
      const rules = {
        namespaces: ["team-a"],
        namespaceSelector: { matchLabels: { tier: "gold" } },
        quota: 1,
        maxTtlSeconds: 600,
      };
      await site.applyPools({ ruled: port("2300-2309", rules) });
      const ask = async (key: string, ttlSeconds = 600) => {
        const { status, body } = await site.claim(
          key,
          { requests: [{ pool: "ruled" }], ttlSeconds },
          second(),
        );
        return body.code ?? status;
      };
      expect([
        await ask("team-a/r1", 601),
        await ask("team-a/r1"),
        await ask("team-a/r2"),
        await ask("team-b/r1"),
      ]).toEqual(["ttl-required", 201, "quota-exceeded", "namespace-not-allowed"]);
      await apply("team-b/ruled", { requests: [{ pool: "ruled" }], ttlSeconds: 600 });
      await site.reason(claims, "team-b/ruled", "NamespaceNotAllowed");

      proxy.silenceWatches();
      await plane.connection.create(namespaces, { metadata: { name: "gold", labels: { tier: "gold" } } });
      expect(await ask("gold/r1")).toBe(201);
      proxy.cutConnections();
      await plane.connection.mergePatch(
        namespaces,
        { name: "team-b" },
        { metadata: { labels: { tier: "gold" } } },
      );
      expect(await granted("team-b/ruled")).toHaveLength(1);
    });
  });

  describe("replicas", () => {
    test("answer a repeat with the same values, wherever the first reply was lost", async () => {
      const first = await site.claim("team-a/repeated", { pool: "ports", count: 2 });
      const repeat = await site.claim("team-a/repeated", { pool: "ports", count: 2 }, second());
      expect([first.status, repeat.status, repeat.values]).toEqual([201, 200, first.values]);
    });

    test("grant a value that another replica has just released", async () => {
      const [value] = (await site.claim("team-a/short", { pool: "ports" })).values;
      await site.release("team-a/short", second());
      expect((await site.claim("team-a/next", { pool: "ports", value })).status).toBe(201);
    });

    test("give 64 callers different values, and each contested value one winner", async () => {
      const replies = await Promise.all(
        Array.from({ length: 64 }, (_, at) =>
          site.claim(
            `team-a/c${at}`,
            { pool: "ports", ...(at < 32 && { value: 1900 + (at >> 2) }) },
            { api: site.apis[at % 2]! },
          ),
        ),
      );
      const values = replies.flatMap((reply) => reply.values);
      expect([values.length, new Set(values).size]).toEqual([40, 40]);
      expect(replies.filter(({ body }) => body.code === "taken")).toHaveLength(24);
    });

    test("find the one address left of a /64", async () => {
      const exclude = [
        "2001:db8::-2001:db8::7fff:ffff:ffff:ffff",
        "2001:db8::8000:0:0:1-2001:db8::ffff:ffff:ffff:ffff",
      ];
      await site.applyPools({ wide: { type: "Address", ranges: ["2001:db8::/64"], exclude } });
      expect((await site.claim("team-a/w1", { pool: "wide" })).values).toEqual(["2001:db8:0:0:8000::"]);
      expect((await site.claim("team-a/w2", { pool: "wide" })).body.code).toBe("exhausted");
    });

    test("hold a node port before they answer, and let it go on release", async () => {
      const port = (await site.claim("team-a/held", { pool: "node-ports" }, second())).values[0] as number;
      const rival = nodePortService("team-b/rival", { http: port });
      await expect(plane.connection.create(services, rival)).rejects.toThrow("already allocated");
      await site.release("team-a/held");
      await plane.connection.create(services, rival);
      await eventually("the Service to be named", async () => {
        return String(
          (await site.claim("team-a/held", { pool: "node-ports", value: port })).body.detail,
        ).includes("Service team-b/rival");
      });
    });

    test("do not refuse a node port for a Service that has gone, while their watch still shows it", async () => {
      const ask = () => site.claim("team-a/freed", { pool: "node-ports", value: 31_080 }, second());
      // With the other away, the replica behind the proxy is the one that decides.
      await site.apis[0]!.stop();
      onTestFinished(async () => {
        await site.apis[0]!.start();
      });
      await plane.connection.create(services, nodePortService("team-b/leaving", { http: 31_080 }));
      await eventually("the Service to be named", async () =>
        String((await ask()).body.detail).includes("team-b/leaving"),
      );
      proxy.silenceWatches();
      await plane.connection.delete(services, refOf("team-b/leaving"));
      expect((await ask()).status).toBe(503);
      proxy.cutConnections();
      await eventually("the port", async () => (await ask()).status < 300);
    });

    test("pick another node port when a Service wins the race", async () => {
      await site.applyPools({ raced: { type: "NodePort", ranges: ["31200-31201"] } });
      const { promise, resolve } = deferred();
      const holding = proxy.once(({ write, path }) => write && path.includes("/services"), {
        type: "delay",
        wait: promise,
      });
      const reply = site.claim("team-a/raced", { pool: "raced" }, second());
      await holding;
      await plane.connection
        .create(services, nodePortService("team-b/quick", { http: 31_200 }))
        .finally(resolve);
      expect((await reply).values).toEqual([31_201]);
    });

    test("finish the claim of one that died between the ledger and the hold", async () => {
      const holding = proxy.once(({ write, path }) => write && path.includes("/services"), { type: "stall" });
      const reply = site
        .claim("team-a/orphan", { pool: "node-ports", value: 31_090 }, second())
        .catch(() => "no answer");
      await holding;
      await site.apis[1]!.restart();
      expect(await reply).toBe("no answer");
      await eventually("the hold", async () =>
        JSON.stringify(await plane.connection.list(services, { namespace: "berth-system" })).includes(
          '"nodePort":31090',
        ),
      );
      expect((await site.get("team-a/orphan")).values).toEqual([31_090]);
    });
  });

  describe("a Claim resource", () => {
    test("waits for a value, is not told another namespace's holder, and frees it on deletion", async () => {
      await site.applyPools({ single: port(2400) });
      await apply("team-a/first", { requests: [{ pool: "single" }] });
      expect(await granted("team-a/first")).toEqual([2400]);
      await apply("team-b/second", { requests: [{ pool: "single", value: 2400 }] });
      expect((await site.reason(claims, "team-b/second", "Taken")).message).toMatch(
        /^2400 is held by a Claim in another namespace/,
      );
      await remove("team-a/first");
      expect(await granted("team-b/second")).toEqual([2400]);
    });

    test("and an HTTP claim of its name never take each other over", async () => {
      const spec = { requests: [{ pool: "ports" }] };
      await apply("team-a/mine", spec);
      await granted("team-a/mine");
      expect([
        (await site.claim("team-a/mine", spec)).body.code,
        (await site.release("team-a/mine")).body.code,
      ]).toEqual(["name-in-use", "name-in-use"]);

      const { values } = await site.claim("team-a/theirs", spec);
      await apply("team-a/theirs", spec);
      await site.reason(claims, "team-a/theirs", "NameInUse");
      await remove("team-a/theirs");
      expect((await site.get("team-a/theirs")).values).toEqual(values);
    });

    test("keeps its values while the API server does not serve Claims", async () => {
      await apply("team-a/steady", { requests: [{ pool: "ports" }] });
      await granted("team-a/steady");
      const { revision } = (await site.ledger()).claim({ namespace: "team-a", name: "steady" })!;
      controllerProxy.add(({ path }) =>
        path.includes("/claims") ? { type: "refuse", status: 404 } : undefined,
      );
      controllerProxy.cutConnections();
      await site.controllers[0]!.logged("kind is not installed");
      controllerProxy.heal();
      await apply("team-a/later", { requests: [{ pool: "ports" }] });
      await granted("team-a/later");
      expect((await site.ledger()).claim({ namespace: "team-a", name: "steady" })).toMatchObject({
        revision,
      });
    });

    test("says what is wrong with its spec", async () => {
      await apply("team-a/wrong", { requests: [{ pool: "ports", value: "eighty" }] });
      expect((await site.reason(claims, "team-a/wrong", "Invalid")).message).toContain("eighty");
      await remove("team-a/wrong");
    });

    test("expires once, is not renewed by a restart, and is renewed by an edit", async () => {
      const requests = [{ pool: "ports" }];
      await apply("team-a/brief", { requests, ttlSeconds: 1 });
      await apply("team-a/long", { requests, ttlSeconds: 600 });
      const { expiresAt } = (await site.reason(claims, "team-a/long", "Allocated")).status!;
      expect((await site.reason(claims, "team-a/brief", "Expired")).status!.allocations).toBeUndefined();
      await withoutController(() => apply("team-a/after", { requests }));
      await granted("team-a/after");
      expect([
        (await site.get("team-a/brief")).status,
        (await site.get("team-a/long")).body.expiresAt,
      ]).toEqual([404, expiresAt]);
      await apply("team-a/brief", { requests, ttlSeconds: 600 });
      expect(await granted("team-a/brief")).toHaveLength(1);
    });

    test("keeps its values when made again under its name, and frees them when deleted by force", async () => {
      const spec = { requests: [{ pool: "ports" }] };
      const force = async () => {
        await eventually("the deletion", async () => {
          const { metadata } = await plane.connection.mergePatch(claims, refOf("team-a/again"), {
            metadata: { finalizers: null },
          });
          return plane.connection.delete(claims, metadata, { resourceVersion: metadata.resourceVersion });
        });
      };
      await apply("team-a/again", spec);
      const values = await granted("team-a/again");
      await withoutController(async () => {
        await force();
        await apply("team-a/again", spec);
      });
      expect(await granted("team-a/again")).toEqual(values);
      const stop = controllerProxy.add(({ write, path }) =>
        write && path.includes("/claims/") ? { type: "cut" } : undefined,
      );
      await force().finally(stop);
      await released("team-a/again");
    });

    test("is freed when deleted by force while the controller is down, unless its claim is from a backup", async () => {
      const spec = { requests: [{ pool: "ports" }] };
      const keys = ["team-a/forced", "team-a/restored"];
      const cli = (args: string[], input?: string) =>
        berth([...args, "--kubeconfig", plane.kubeconfig], { input });
      const force = (key: string) =>
        withoutController(async () => {
          await plane.connection.mergePatch(claims, refOf(key), { metadata: { finalizers: null } });
          await plane.connection.delete(claims, refOf(key));
        });
      await apply(keys[1]!, spec);
      const values = await granted(keys[1]!);
      const backup = (await cli(["export"])).stdout;
      await remove(keys[1]!);
      expect((await cli(["import"], backup)).code).toBe(0);
      await apply(keys[0]!, spec);
      await granted(keys[0]!);

      await force(keys[0]!);
      await released(keys[0]!);
      await site.controllers[0]!.logged("keeping a restored claim until its resource is applied");
      await apply(keys[1]!, spec);
      expect(await granted(keys[1]!)).toEqual(values);
      await force(keys[1]!);
      await released(keys[1]!);
    });

    test("is served with all others in its line when their pool grows", async () => {
      const keys = Array.from({ length: 40 }, (_, n) => `team-a/line-${n}`);
      await Promise.all(keys.map((key) => apply(key, { requests: [{ pool: "line" }] })));
      await Promise.all(keys.map((key) => site.reason(claims, key, "UnknownPool")));
      await site.applyPools({ line: port(2500) });
      await site.applyPools({ line: port("2500-2539") });
      expect(new Set((await Promise.all(keys.map(granted))).flat()).size).toBe(40);
    });
  });

  describe("deleting a namespace", () => {
    const ask = (key: string) => site.claim(key, { pool: "ports" });
    const lifeOf = async (key: string) =>
      (await site.ledger()).claim(refOf(key) as ClaimId)?.incarnation ?? "";
    /** Repeats a claim until the replica's watch has caught up with the namespace. */
    const askUntil = (key: string, isCurrent: (life: string) => boolean) =>
      eventually(`${key} to be tied`, async () => {
        await ask(key);
        const life = await lifeOf(key);
        return isCurrent(life) && life;
      });

    test("releases its claims, also those made before it existed, but not those for its next life", async () => {
      await ask("ci/early");
      await plane.createNamespaces("ci");
      await apply("ci/resource", { requests: [{ pool: "ports" }] });
      await granted("ci/resource");
      await ask("ci/late");
      await ask("never-made/claim");
      await eventually("both to be tied to it", async () =>
        Boolean((await lifeOf("ci/early")) && (await lifeOf("ci/late"))),
      );

      await plane.connection.delete(namespaces, { name: "ci" });
      await Promise.all(["ci/early", "ci/late", "ci/resource"].map(released));
      await site.reason(claims, "ci/resource", "NamespaceDeleted");
      const { values } = await ask("ci/next");
      await remove("ci/resource");
      await removeNamespace(plane, "ci");
      await plane.createNamespaces("ci");
      await apply("ci/resource", { requests: [{ pool: "ports" }] });
      await granted("ci/resource");
      expect([(await site.get("ci/next")).values, (await site.get("never-made/claim")).status]).toEqual([
        values,
        200,
      ]);
    });

    test("while the controller is down releases them later, even if the name is in use again", async () => {
      await withoutController(async () => {
        await plane.createNamespaces("gone", "reborn");
        const [, old] = await Promise.all([askUntil("gone/old", Boolean), askUntil("reborn/old", Boolean)]);
        await Promise.all([removeNamespace(plane, "gone"), removeNamespace(plane, "reborn")]);
        await plane.createNamespaces("reborn");
        await Promise.all([
          askUntil("gone/new", (life) => !life),
          askUntil("reborn/new", (life) => life !== old),
        ]);
      });
      await Promise.all([released("gone/old"), released("reborn/old")]);
      expect([(await site.get("gone/new")).status, (await site.get("reborn/new")).status]).toEqual([
        200, 200,
      ]);
    });
  });

  describe("access", () => {
    const alice = () => ({ token: plane.tokenOf("alice") });

    beforeAll(async () => {
      await plane.kubectl([
        "-n",
        "team-a",
        "create",
        "role",
        "claimer",
        "--verb=get,list,create,delete",
        "--resource=claims.berth.dev",
      ]);
      await plane.kubectl([
        "-n",
        "team-a",
        "create",
        "rolebinding",
        "claimer",
        "--role=claimer",
        "--user=alice",
        "--serviceaccount=team-a:ci",
      ]);
      await plane.connection.create(namespacedKind("v1", "ServiceAccount", "serviceaccounts"), {
        metadata: { namespace: "team-a", name: "ci" },
      });
      await site.claim("team-b/private", { pool: "ports", value: 1999 });
      await eventually("the binding", async () => (await site.get("team-a/none", alice())).status === 404);
    });

    test("follows RBAC, in lists, holders and refusals too", async () => {
      expect((await site.claim("team-a/alices", { pool: "ports" }, alice())).status).toBe(201);
      const refused = [
        await site.claim("team-b/alices", { pool: "ports" }, alice()),
        await site.get("team-b/private", alice()),
        await site.release("team-b/private", alice()),
        await site.call("GET", "/v1/claims?namespace=team-b", undefined, alice()),
        await site.get("team-a/alices", { token: "made-up" }),
      ];
      expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 401]);
      const shown = [
        await site.call("GET", "/v1/claims", undefined, alice()),
        await site.call("GET", "/v1/holders?value=1999", undefined, alice()),
        await site.claim("team-a/envy", { pool: "ports", value: 1999 }, alice()),
      ];
      expect(shown.map(({ status }) => status)).toEqual([200, 200, 409]);
      expect(JSON.stringify(shown)).toContain("alices");
      expect(JSON.stringify(shown)).not.toMatch(/team-b|private/);
      expect(await site.apis[0]!.settledLog()).not.toMatch(new RegExp(`${alice().token}|made-up`));
    });

    test("reports Services' findings to those who may see them, and nothing against a Node's address", async () => {
      const { connection } = plane;
      const findings = async (options = {}) =>
        ((await site.call("GET", "/v1/findings", undefined, options)).body.items as any[])
          .filter(({ holders }) => holders.some(({ name }: any) => name.startsWith("seen-")))
          .map(({ code, value }) => `${code} ${value}`);
      await connection.create(services, nodePortService("team-b/seen-port", { http: 30_077 }));
      await connection.apply(
        reservations,
        resource("Reservation", "late", { type: "NodePort", values: [30_077] }),
      );
      for (const name of ["seen-one", "seen-other"]) {
        const spec = {
          type: "LoadBalancer",
          allocateLoadBalancerNodePorts: false,
          loadBalancerIP: "192.0.2.1",
        };
        await connection.create(services, nodePortService(`team-a/${name}`, { http: undefined }, spec));
        const status = { loadBalancer: { ingress: [{ ip: "172.18.0.2" }, { ip: "192.0.2.1" }] } };
        await connection.mergePatch(
          services,
          { namespace: "team-a", name },
          { status },
          { subresource: "status" },
        );
      }
      await site.reason(reservations, "late", "Blocked");
      expect(await findings()).toEqual(["duplicate 192.0.2.1", "reserved-in-use 30077"]);
      expect(await findings(alice())).toEqual(["duplicate 192.0.2.1"]);
      await connection.delete(services, refOf("team-b/seen-port"));
      await eventually("the finding to go", async () => (await findings()).length === 1);
    });

    test("takes only tokens made for --token-audience", async () => {
      const api = await site.addApi(plane.kubeconfig, ["--token-audience", "berth"]);
      const status = async (...flags: string[]) => {
        const token = (await plane.kubectl(["-n", "team-a", "create", "token", "ci", ...flags])).trim();
        return (await site.get("team-a/none", { api, token })).status;
      };
      expect([await status("--audience=berth"), await status()]).toEqual([404, 401]);
      await site.apis.pop()!.stop();
    });

    test("the CLI sends the kubeconfig's token only when told to, and never across a network in the clear", async () => {
      const kubeconfig = plane.kubeconfigFor({ user: "alice" });
      const env = { KUBECONFIG: kubeconfig, BERTH_SERVER: site.apis[0]!.url };
      const list = (...flags: string[]) => berth(["claims", "-n", "team-a", ...flags], { env });
      const [unasked, byFile, byContext, clear] = await Promise.all([
        list(),
        list("--kubeconfig", kubeconfig),
        list("--context", "test"),
        // The same server, by a name that the CLI does not know for loopback.
        list("--context", "test", "--server", env.BERTH_SERVER.replace("127.0.0.1", "[::ffff:127.0.0.1]")),
      ]);
      expect([unasked, byFile, byContext, clear].map(({ code }) => code)).toEqual([1, 0, 0, 2]);
      expect(unasked.stderr).toContain("No token was sent");
      expect(clear.stderr).toContain("plain HTTP");
    });
  });
});

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => (resolve = settle));
  return { promise, resolve };
}
