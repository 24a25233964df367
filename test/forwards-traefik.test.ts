import { randomUUID } from "node:crypto";
import type { Forward } from "@berth/core/resources";
import { forwards, pools } from "@berth/kube/objects";
import { readyCondition } from "@berth/kube/status";
import { configMap, resource, service } from "@berth/testing/builders";
import { Child, output } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { installGatewayApi } from "@berth/testing/gateway-crds";
import { berth, startApi, startController } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { onPath, toolPath } from "@berth/testing/tools";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const networkNamespace = `berth-test-${randomUUID().slice(0, 8)}`;
/** An endpoint cannot be a loopback address, so the namespace gets one from a documentation range. */
const address = "198.51.100.1";
const apiVersion = "gateway.networking.k8s.io/v1";

const shouter = `net.createServer((peer) => peer.on("error", () => {}).once("data", (text) => peer.end(String(text).toUpperCase())))
  .listen(7000, "${address}", () => console.log("up"))`;
const caller = `const peer = net.connect(process.argv[1], "${address}").on("error", () => {}).setTimeout(5000, () => peer.destroy());
  peer.write("hello"); peer.pipe(process.stdout)`;
const shout = (port: number) => output(process.execPath, ["-e", caller, String(port)], { networkNamespace });

const mayMakeNamespaces =
  process.env.CI === "true" || (process.getuid?.() === 0 && onPath("ip") !== undefined);

describe.skipIf(!mayMakeNamespaces)("as root, in a network namespace", () =>
  describeCluster(
    "forwards through Traefik",
    () => {
      let plane: ControlPlane;
      const running: { kill(): Promise<unknown> }[] = [];
      const apply = (...items: object[]) =>
        plane.kubectl(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
      const whenReason = (name: string, reason: string): Promise<Forward> =>
        eventually(`${name} to be ${reason}`, async () => {
          const forward = (await plane.connection.get(forwards, { namespace: "team-a", name }))!;
          expect(readyCondition(forward)).toMatchObject({
            reason,
            observedGeneration: forward.metadata.generation,
          });
          return forward;
        });
      const remove = (name: string) => plane.kubectl(["delete", "forward", "-n", "team-a", name]);
      const published = () =>
        plane.kubectl([
          "get",
          "-A",
          "gateways,tcproutes",
          "-o",
          "jsonpath={.items[*].spec.listeners[*].name}{.items[*].spec.rules}",
        ]);
      const target = { service: "shout", port: "text" };

      beforeAll(async () => {
        await output("ip", ["netns", "add", networkNamespace]);
        await output("ip", ["-n", networkNamespace, "link", "set", "lo", "up"]);
        await output("ip", ["-n", networkNamespace, "address", "add", `${address}/32`, "dev", "lo"]);
        plane = await startControlPlane({ networkNamespace });
        await Promise.all([
          installGatewayApi(plane, "gateway-api-1.5.1-experimental"),
          plane.createNamespaces("edge", "team-a", "ingress-nginx"),
        ]);
        const listeners = [
          { name: "web", port: 8000, protocol: "HTTP", allowedRoutes: { namespaces: { from: "Same" } } },
        ];
        await apply(
          {
            apiVersion,
            kind: "GatewayClass",
            metadata: { name: "traefik" },
            spec: { controllerName: "traefik.io/gateway-controller" },
          },
          {
            apiVersion,
            kind: "Gateway",
            metadata: { namespace: "edge", name: "public" },
            spec: { gatewayClassName: "traefik", listeners },
          },
          service("team-a/shout", {
            type: "ClusterIP",
            ports: [{ name: "text", port: 70, targetPort: 7000 }],
          }),
          {
            apiVersion: "discovery.k8s.io/v1",
            kind: "EndpointSlice",
            metadata: {
              namespace: "team-a",
              name: "shout",
              labels: { "kubernetes.io/service-name": "shout" },
            },
            addressType: "IPv4",
            ports: [{ name: "text", port: 7000 }],
            endpoints: [{ addresses: [address], conditions: { ready: true } }],
          },
          resource("Pool", "edge", {
            type: "Port",
            ranges: ["50000-50003"],
            forward: { gateway: { namespace: "edge", name: "public" } },
          }),
        );
        const flags = [
          "--global.checknewversion=false",
          "--global.sendanonymoususage=false",
          "--providers.providersthrottleduration=100ms",
          "--providers.kubernetesgateway.experimentalchannel",
          `--providers.kubernetesgateway.statusaddress.ip=${address}`,
          ...[8000, 50_000, 50_001, 50_002].map(
            (port) => `--entrypoints.p${port}.address=${address}:${port}`,
          ),
        ];
        const target = new Child(process.execPath, ["-e", shouter], { networkNamespace });
        running.push(
          target,
          new Child(await toolPath("traefik"), flags, {
            networkNamespace,
            env: { KUBECONFIG: plane.kubeconfig },
          }),
        );
        running.push(await startController(["--kubeconfig", plane.kubeconfig]));
        await target.until("the target", () => target.stdout.includes("up"));
        await eventually(
          "the pool",
          async () =>
            readyCondition((await plane.connection.get(pools, { name: "edge" }))!)?.status === "True",
        );
      });

      afterAll(async () => {
        await Promise.all(running.map((one) => one.kill()));
        await plane?.stop();
        await output("ip", ["netns", "delete", networkNamespace]);
      });

      it("carries bytes for a Forward resource, follows its edits, and closes when it is deleted", async () => {
        expect(await shout(50_000)).not.toBe("HELLO");
        await apply(resource("Forward", "team-a/shout", { pool: "edge", target }));
        expect((await whenReason("shout", "Accepted")).status).toMatchObject({
          port: 50_000,
          endpoint: `${address}:50000`,
        });
        await expect.poll(() => shout(50_000), { timeout: 30_000 }).toBe("HELLO");

        await apply(
          resource("Forward", "team-a/shout", { pool: "edge", target, proxyProtocol: { encode: true } }),
        );
        expect((await whenReason("shout", "BackEndRefused")).status).toMatchObject({ port: 50_000 });
        expect(await shout(50_000)).toBe("HELLO");
        await apply(
          resource("Forward", "team-a/shout", { pool: "edge", target: { service: "absent", port: 1 } }),
        );
        await whenReason("shout", "BackendNotFound");
        await expect(apply(resource("Forward", "team-a/shout", { pool: "other", target }))).rejects.toThrow(
          /pool and port cannot change/,
        );

        await remove("shout");
        expect(await published()).toBe("web");
      });

      it("carries bytes for a forward made with the CLI, on either store", async () => {
        const api = await startApi(["--store", "kubernetes", "--kubeconfig", plane.kubeconfig]);
        const file = scratch();
        const spec = {
          type: "Port",
          ranges: [50_002],
          forward: { gateway: { namespace: "edge", name: "public" } },
        };
        const config = file("pool.json", JSON.stringify(resource("Pool", "edge", spec)));
        const embedded = await startApi([
          "--config",
          config,
          "--data",
          file("berth.db"),
          "--kubeconfig",
          plane.kubeconfig,
        ]);
        running.push(api, embedded);
        for (const [{ url }, port] of [
          [api, 50_001],
          [embedded, 50_002],
        ] as const) {
          const run = (words: string) =>
            berth(["forward", ...words.split(" "), "-n", "team-a"], {
              env: { BERTH_SERVER: url, BERTH_TOKEN: plane.tokenOf("admin") },
            });
          expect(await run(`add cli --pool edge --port ${port} --to shout:70 --wait 40s`)).toMatchObject({
            code: 0,
            stdout: expect.stringContaining(`${address}:${port}`),
          });
          await expect.poll(() => shout(port), { timeout: 30_000 }).toBe("HELLO");
          expect((await run("remove cli")).code).toBe(0);
          await expect.poll(() => shout(port), { timeout: 30_000 }).not.toBe("HELLO");
        }
        expect(await published()).toBe("web");
      }, 150_000);

      it("moves ingress-nginx's entries to the Gateway on the same ports, and says which it cannot serve", async () => {
        await apply(
          configMap("ingress-nginx/tcp-services", { 50_001: "team-a/shout:text", 50_003: "team-a/shout:70" }),
        );
        const { code, stdout } = await berth([
          "forward",
          "import",
          "--pool",
          "edge",
          "--kubeconfig",
          plane.kubeconfig,
        ]);
        expect(code).toBe(0);
        await plane.kubectl(["apply", "-f", "-"], stdout);
        await whenReason("shout-50003", "PortUnavailable");
        await whenReason("shout-50001", "Accepted");
        await expect.poll(() => shout(50_001), { timeout: 30_000 }).toBe("HELLO");
      });
    },
    ["traefik"],
  ),
);
