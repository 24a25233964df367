import { claims, pins, pools, reservations, services } from "@berth/kube/objects";
import { nodePortService, resource } from "@berth/testing/builders";
import { describeCluster } from "@berth/testing/describe-cluster";
import { type Server, startController } from "@berth/testing/programs";
import { type FaultProxy, type Seen, startProxy } from "@berth/testing/proxy";
import { afterAll, afterEach, expect, it } from "vitest";
import { example, local, ref, span, Stage, until } from "./stage.ts";

describeCluster(
  "node ports, without the webhook",
  () => {
    let proxy: FaultProxy;
    let controller: Server;
    // Twenty-four ports, in two holds.
    const stage = new Stage("30443-30466", async () => {
      proxy = await startProxy(stage.plane);
      controller = await startController(["--kubeconfig", proxy.kubeconfig]);
      stage.servers.push(controller);
    });
    afterEach(async () => {
      proxy.heal();
      await stage.clear();
    });
    afterAll(() => proxy?.stop());

    const isMoveOf =
      (name: string) =>
      ({ method, path, body }: Seen) =>
        method === "PATCH" && path.includes(`/services/${name}?`) && body.includes("berth.dev/moved");
    const movesOf = (name: string) => proxy.writes.filter(isMoveOf(name));
    const restart = async () => {
      await stage.crash(controller);
      await controller.start();
    };
    /** Returns once the controller has been through its queues, having been given new work after all else. */
    let barriers = 0;
    const barrier = async () => {
      const name = `barrier-${++barriers}`;
      await stage.api.create(
        pins,
        resource("Pin", name, { service: ref(name), externalTrafficPolicy: "Local" as const }),
      );
      await stage.create(
        name,
        { http: undefined },
        { type: "LoadBalancer", allocateLoadBalancerNodePorts: false },
      );
      await stage.reaches(pins, name, "Pinned");
    };

    it("keeps reserved and pinned ports while others fill the range, and gives the owner its own when it comes", async () => {
      await stage.reserve("daemons", [30_450, "30463-30464"], { preset: "kubernetes" });
      await stage.pin("web", "web", { http: 30_443 });
      await Promise.all([stage.reaches(reservations, "daemons", "Held"), stage.reaches(pins, "web", "Held")]);
      const kept = [30_443, 30_450, 30_463, 30_464];
      expect((await stage.fill("filler")).toSorted((a, b) => a - b)).toEqual(
        span(30_443, 24).filter((port) => !kept.includes(port)),
      );

      await stage.api.delete(services, ref("filler-0"));
      await stage.create("web");
      await stage.reaches(pins, "web", "Pinned");
      expect(await stage.ports("web")).toEqual([30_443]);
      await stage.api.delete(services, ref("web"));
      await until(() => stage.held()).toEqual(kept);
      const metrics = await (await fetch(`${controller.url}/metrics`)).text();
      expect(metrics).toMatch(/^berth_node_port_moves_total 1$/m);
    });

    it("leaves a move's Event though the move's reply and the Event's first write are lost", async () => {
      await stage.createAuto("unlucky", { http: 30_450 });
      const lost = [
        proxy.once(isMoveOf("unlucky"), { type: "drop-reply" }),
        proxy.once(({ body }) => body.includes("NodePortMoved"), { type: "cut" }),
      ];
      const spec = { type: "NodePort" as const, values: [30_450], evict: "AutoAssigned" as const };
      await stage.api.create(reservations, resource("Reservation", "daemon", spec));
      await Promise.all(lost);
      expect(await stage.event("unlucky", "NodePortMoved")).toContain("30450");
    });

    it("gives Gardener's gateways their ports, and a second pass writes nothing", async () => {
      const zones = ["istio-ingress", "istio-ingress--0", "istio-ingress--1", "istio-ingress--2"];
      const gateway = (zone: string) => stage.get(`${zone}/istio-ingressgateway`);
      await stage.plane.createNamespaces(...zones);
      for (const port of span(30_443, 4)) await stage.createAuto(`squatter-${port}`, { http: port });
      for (const zone of zones)
        await stage.create(
          `${zone}/istio-ingressgateway`,
          { tcp: undefined },
          { type: "LoadBalancer", loadBalancerClass: "berth.dev/berth" },
        );
      await stage.plane.kubectl(["apply", "-f", example("gardener")]);
      for (const [at, zone] of zones.entries()) {
        await until(async () => (await gateway(zone)).spec).toMatchObject({
          ports: [{ nodePort: 30_443 + at }],
          externalTrafficPolicy: "Local",
        });
        await stage.reaches(pins, zone, "Pinned");
      }
      expect(await stage.event("squatter-30443", "NodePortMoved")).toContain(
        "30443 is pinned to Service istio-ingress/istio-ingressgateway",
      );

      await barrier();
      const versions = async () =>
        [...(await stage.api.list(services)), ...(await stage.api.list(pins))].map(
          ({ metadata }) => `${metadata.name} ${metadata.resourceVersion}`,
        );
      const before = await versions();
      const seen = proxy.writes.length;
      await restart();
      await barrier();
      expect(await versions()).toEqual(expect.arrayContaining(before));
      expect(proxy.writes.slice(seen).filter(({ path }) => /istio|squatter|berth-hold/.test(path))).toEqual(
        [],
      );
    });

    it("mends a pinned port and the sibling that has it in one write", async () => {
      await stage.createAuto("sibling", { http: 30_450, https: 30_451 });
      await stage.pin("sibling", "sibling", { http: 30_451 });
      await stage.reaches(pins, "sibling", "Pinned");
      expect(await stage.ports("sibling")).toEqual([30_451, 30_450]);
      expect(movesOf("sibling")).toHaveLength(1);
    });

    it("moves only the stranger, twins together, to the one port that is not reserved, pinned or claimed", async () => {
      const twins = ["TCP", "UDP"].map((protocol) => ({
        name: protocol.toLowerCase(),
        protocol,
        port: 53,
        nodePort: 30_446,
      }));
      await stage.createAuto("dns", {}, { ports: twins });
      await stage.createAuto("three", { a: 30_443, b: 30_444, c: 30_445, d: 30_447 });
      await stage.reserve("most", ["30450-30466"]);
      await stage.pool("spare", [30_448]);
      await stage.api.create(claims, resource("Claim", "team-a/one", { requests: [{ pool: "spare" }] }));
      await until(() => stage.held()).toContain(30_448);
      await stage.pin("four", "three", { a: 30_443, b: 30_444, c: 30_445, d: 30_446 });
      await stage.reaches(pins, "four", "Pinned");
      expect((await stage.get("dns")).spec.ports).toMatchObject([
        { protocol: "TCP", nodePort: 30_449 },
        { protocol: "UDP", nodePort: 30_449 },
      ]);
      expect(await stage.ports("three")).toEqual(span(30_443, 4));
    });

    it("turns a cycle of three Services", async () => {
      const names = ["red", "green", "blue"];
      for (const [at, name] of names.entries()) await stage.createAuto(name, { http: 30_450 + at });
      for (const [at, name] of names.entries())
        await stage.pin(name, name, { http: 30_450 + ((at + 1) % 3) }, { evict: "Never" });
      await until(() => Promise.all(names.map((name) => stage.ports(name)))).toEqual([
        [30_451],
        [30_452],
        [30_450],
      ]);
      for (const name of names) await stage.reaches(pins, name, "Pinned");
      expect(names.flatMap(movesOf)).toHaveLength(4);
    });

    it("names a health check port that is in the way, and finishes moving it after a crash half way", async () => {
      await stage.createAuto("balanced", { http: 30_450 }, { ...local, healthCheckNodePort: 30_451 });
      await stage.pin("health", "absent", { http: 30_451 });
      expect(await stage.reaches(pins, "health", "Blocked")).toMatch(
        /default\/balanced .* spec\.healthCheckNodePort/,
      );

      const halfWay = proxy.once((seen) => isMoveOf("balanced")(seen) && seen.body.includes('"Local"'), {
        type: "stall",
      });
      await stage.pin("health", "absent", { http: 30_451 }, { evict: "Always" });
      await halfWay;
      await stage.crash(controller);
      expect((await stage.get("balanced")).spec.externalTrafficPolicy).toBe("Cluster");
      await controller.start();
      await stage.reaches(pins, "health", "Held");
      await until(async () =>
        (await stage.get("balanced")).metadata.managedFields!.map(({ manager }) => manager),
      ).toEqual(["chart"]);
      const { spec } = await stage.get("balanced");
      expect(spec).toMatchObject({
        externalTrafficPolicy: "Local",
        healthCheckNodePort: expect.any(Number),
        ports: [{ nodePort: 30_450 }],
      });
      expect(await stage.held()).toEqual([30_451]);
    });

    it("trades a Service's own port for its health check port", async () => {
      await stage.createAuto("trader", { http: 30_450 }, { ...local, healthCheckNodePort: 30_451 });
      await stage.pin("trader", "trader", { http: 30_451 }, { healthCheckNodePort: 30_450 });
      await stage.reaches(pins, "trader", "Pinned");
      expect((await stage.get("trader")).spec).toMatchObject({
        ...local,
        healthCheckNodePort: 30_450,
        ports: [{ nodePort: 30_451 }],
      });
    });

    it("reports a manifest that asks for the port, and takes the port as soon as it is free", async () => {
      await stage.create("asker", { http: 30_450 });
      await stage.create(
        "waiter",
        { http: undefined },
        { type: "LoadBalancer", allocateLoadBalancerNodePorts: false },
      );
      await stage.pin("waiter", "waiter", { http: 30_450 });
      expect(await stage.reaches(pins, "waiter", "Blocked")).toContain(
        "Service default/asker has node port 30450",
      );
      expect(await stage.event("asker", "NodePortBlocked")).toContain("evict: Always");
      expect(movesOf("asker")).toEqual([]);
      await stage.api.delete(services, ref("asker"));
      await until(() => stage.ports("waiter")).toEqual([30_450]);
    });

    it("stops when the old value is written back, even by a writer that drops Berth's note", async () => {
      await stage.create("stubborn", { http: 30_450 });
      await stage.pin("stubborn", "stubborn", { http: 30_451 }, { evict: "Always" });
      await stage.reaches(pins, "stubborn", "Pinned");
      for (let round = 0; round < 3; round++) {
        const { resourceVersion } = (await stage.get("stubborn")).metadata;
        const again = nodePortService("stubborn", { http: 30_450 });
        await stage.api.replace(services, {
          ...again,
          metadata: { ...again.metadata, resourceVersion, labels: { round: `r${round}` } },
        });
        expect(await stage.reaches(pins, "stubborn", "Blocked")).toContain("written back");
      }
      await barrier();
      expect(movesOf("stubborn")).toHaveLength(1);
      await until(() => stage.held()).toEqual([30_451]);
    });

    it("says why a pin or pool cannot be met, and changes nothing for it", async () => {
      await stage.createAuto("plain", { http: 30_450 });
      await stage.create("inner", { http: undefined }, { type: "ClusterIP" });
      await stage.pin("b-first", "plain", { http: 30_450 });
      await stage.pin("a-second", "other", { http: 30_450 });
      await stage.pin("typo", "plain", { htp: 30_452 });
      await stage.pin("inner", "inner", { http: 30_453 });
      await stage.pin("far", "far", { http: 31_000 });
      await stage.pool("wide", ["30460-30470"]);
      await stage.reserve("bad", ["30460-30450"]);
      expect(await stage.reaches(pins, "a-second", "Conflict")).toContain("Pin b-first");
      expect(await stage.reaches(pins, "typo", "NoSuchPort")).toContain("has no port htp; it has http");
      expect(await stage.reaches(pins, "inner", "NoNodePorts")).toContain("ClusterIP");
      expect(await stage.reaches(pins, "far", "OutOfRange")).toContain("30443-30466");
      expect(await stage.reaches(pools, "wide", "OutOfRange")).toContain("30467-30470");
      expect(await stage.reaches(reservations, "bad", "Invalid")).toContain("spec.values[0]");
      await stage.reaches(pins, "b-first", "Pinned");
      expect([...movesOf("plain"), ...movesOf("inner")]).toEqual([]);
    });

    it("restores a hold that is deleted or edited by hand", async () => {
      await stage.reserve("two", [30_450, 30_451]);
      await stage.reaches(reservations, "two", "Held");
      const { metadata } = (await stage.holds())[0]!;
      await stage.api.delete(services, metadata);
      await until(() => stage.held()).toEqual([30_450, 30_451]);
      const vandalism = {
        metadata: { labels: null, annotations: { "berth.dev/hold": "{" } },
        spec: { ports: [{ port: 1, nodePort: 30_465 }] },
      };
      await stage.api.mergePatch(services, metadata, vandalism);
      await until(() => stage.held()).toEqual([30_450, 30_451]);
      expect((await stage.holds())[0]!.metadata.labels).toEqual(metadata.labels);
    });

    it("catches up after its watches are cut and its writes refused", async () => {
      await stage.pin("late", "late", { http: 30_450 });
      await stage.reaches(pins, "late", "Held");
      const allow = proxy.add((seen) =>
        isMoveOf("late")(seen) ? { type: "refuse", status: 403, reason: "Forbidden" } : undefined,
      );
      proxy.cutConnections();
      await stage.create("late");
      await until(() => stage.reaches(pins, "late", "Pending")).toContain("The cluster refuses the change");
      await until(() => stage.held()).toEqual([30_450]);
      allow();
      await until(() => stage.ports("late")).toEqual([30_450]);
    });

    it("leaves Helm able to upgrade a Service whose port and policy it has changed", async () => {
      const chart = stage.chart();
      await stage.helm("install", "charted", chart);
      await stage.pin(
        "charted",
        "charted",
        { http: 30_450 },
        { evict: "Always", externalTrafficPolicy: "Local" },
      );
      await stage.reaches(pins, "charted", "Pinned");
      await stage.helm("upgrade", "charted", chart, "--set", "release=two");
      expect(await stage.get("charted")).toMatchObject({
        metadata: { labels: { release: "two" } },
        spec: { ports: [{ nodePort: 30_450 }] },
      });
      expect(await stage.reaches(pins, "charted", "Blocked")).toContain("externalTrafficPolicy Cluster");
    });

    it("only logs what it would do in a dry run", async () => {
      await stage.crash(controller);
      const before = await stage.createAuto("untouched", { http: 30_450 });
      await stage.reserve("dry", [30_450, 30_451], { evict: "AutoAssigned" });
      const seen = proxy.writes.length;
      const dry = await startController([
        "--kubeconfig",
        proxy.kubeconfig,
        "--dry-run",
        "--node-port-range",
        "30443-30466",
      ]);
      stage.servers.push(dry);
      await dry.logged("would patch Service default/untouched");
      await dry.logged(/would create Service berth-system\/berth-hold-/);
      await dry.stop();
      expect(proxy.writes.slice(seen)).toEqual([]);
      expect(await stage.get("untouched")).toEqual(before);
      await controller.start();
      await stage.reaches(reservations, "dry", "Held");
    });
  },
  ["helm"],
);
