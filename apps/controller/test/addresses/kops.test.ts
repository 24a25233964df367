import { Resolver } from "node:dns/promises";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DiscoverySpec } from "@berth/core/resources";
import { configMaps, discoveries, namespacedKind, nodes, services } from "@berth/kube/objects";
import { configMap, node, resource, service } from "@berth/testing/builders";
import { Child, scratchFolder } from "@berth/testing/child";
import { describeCluster } from "@berth/testing/describe-cluster";
import { installKopsHosts } from "@berth/testing/kops-crds";
import { reservePort } from "@berth/testing/ports";
import { toolPath } from "@berth/testing/tools";
import { afterEach, describe, expect, it, onTestFinished } from "vitest";
import { Cluster, example, until } from "./cluster.ts";

const hosts = namespacedKind("kops.k8s.io/v1alpha2", "Host", "hosts");
const slices = namespacedKind("discovery.k8s.io/v1", "EndpointSlice", "endpointslices");
const label = "discovery.kops.k8s.io/internal-name";
const inSystem = (name: string) => ({ namespace: "kube-system", name });

describeCluster(
  "kOps' set-up",
  () => {
    const cluster = new Cluster();
    const apply = (path: string) => cluster.plane.kubectl(["apply", "-f", example(path)]);

    describe("pod CIDRs from Hosts", () => {
      const host = (name: string, podCIDRs: string[]) =>
        cluster.api.apply(
          hosts,
          { metadata: { namespace: "kops-system", name }, spec: { podCIDRs } } as never,
          { force: true },
        );

      it("makes a Node wait for its Host, and even for the Host CRD, and then copies the CIDRs", async () => {
        await apply("kops/pod-cidrs.yaml");
        await cluster.api.create(nodes, node("vm0"));
        expect(await cluster.event("vm0", "WaitingForHost")).toMatch(/no Host kops-system\/vm0/);

        await installKopsHosts(cluster.plane);
        await cluster.plane.createNamespaces("kops-system");
        await until(() => apply("kops/hosts.yaml")).toContain("vm1");
        await cluster.api.create(nodes, node("vm1"));
        await until(() => cluster.cidrs("vm0")).toEqual(["100.96.0.0/24", "fd00:10:123:45::/96"]);
        await until(() => cluster.cidrs("vm1")).toEqual(["100.96.1.0/24", "fd00:10:123:45:0:1::/96"]);
      });

      it.each([
        ["no CIDRs", [], "WaitingForHost", /has no spec.podCIDRs/],
        ["host bits", ["100.96.7.1/24"], "InvalidHost", /100\.96\.7\.1\/24/],
        ["one family twice", ["100.96.7.0/24", "100.96.8.0/24"], "InvalidHost", /second IPv4/],
        ["another Node's subnet", ["100.96.7.0/24", "fd00:10:123:45::/64"], "Taken", /held by Node vm[01]/],
        ["the Service range", ["10.96.3.0/24"], "Reserved", /Service range/],
      ])("writes nothing from a Host with %s until it is corrected", async (what, cidrs, reason, message) => {
        const name = what.toLowerCase().replaceAll(/\W+/g, "-");
        await host(name, cidrs);
        await cluster.api.create(nodes, node(name));
        await until(() => cluster.event(name, reason)).toMatch(message);
        expect([await cluster.cidrs(name), await cluster.claimed("Node", name)]).toEqual([
          undefined,
          undefined,
        ]);

        await host(name, ["FD00:99:0::/64", "100.96.9.0/24"]);
        await until(() => cluster.cidrs(name)).toEqual(["fd00:99::/64", "100.96.9.0/24"]);
        await cluster.api.delete(nodes, { name });
      });

      it("reports a Node that differs from its Host, and keeps what the Node has", async () => {
        await host("vm1", ["100.96.50.0/24"]);
        expect(await cluster.event("vm1", "DiffersFromHost")).toMatch(
          /100\.96\.1\.0\/24.*Host says 100\.96\.50\.0\/24/,
        );
        expect(await cluster.claimed("Node", "vm1")).toContain("100.96.1.0/24");
      });
    });

    describe("discovery", () => {
      const get = (name: string) => cluster.api.get(services, inSystem(name));
      const names = async () =>
        (await cluster.api.list(services, { namespace: "kube-system" })).map(({ metadata }) => metadata.name);
      const data = async () => (await cluster.api.get(configMaps, inSystem("coredns")))?.data;
      const discover = (name: string, spec: Omit<DiscoverySpec, "clusterName">) =>
        cluster.api.apply(
          discoveries,
          resource("Discovery", name, { clusterName: "demo.k8s.local", ...spec }),
        );
      const endpoints = (of: string, addressType: string, ready: Record<string, boolean>) =>
        cluster.api.apply(slices, {
          metadata: {
            ...inSystem(`${of}-${addressType.toLowerCase()}`),
            labels: { "kubernetes.io/service-name": of },
          },
          addressType,
          endpoints: Object.entries(ready).map(([address, isReady]) => ({
            addresses: [address],
            conditions: { ready: isReady },
          })),
        } as never);
      afterEach(() =>
        cluster.plane.kubectl([
          "delete",
          "--wait=false",
          "-n",
          "kube-system",
          "--all",
          "discoveries,services,endpointslices",
        ]),
      );

      it("makes kOps' Services field for field", async () => {
        await apply("kops/discovery.yaml");
        await until(() => cluster.ready(discoveries, "control-plane")).toMatchObject({ status: "True" });
        const table = [
          ["api-internal", 443, "api", "kops-controller"],
          ["etcd-events-internal", 4002, "events.etcd", "etcd-manager-events"],
          ["etcd-main-internal", 4001, "main.etcd", "etcd-manager-main"],
          ["kops-controller-internal", 3988, "kops-controller", "kops-controller"],
        ] as const;
        expect(await names()).toEqual(table.map(([name]) => name));
        for (const [name, port, value, app] of table) {
          const spec = {
            type: "ClusterIP",
            clusterIP: "None",
            selector: { "k8s-app": app },
            ports: [{ name: "https", protocol: "TCP", port, targetPort: port }],
          };
          const asKopsWrites = await cluster.api.create(services, service(`kube-system/${name}-kops`, spec), {
            dryRun: true,
          });
          const { metadata, spec: made } = (await get(name))!;
          expect([metadata.labels, metadata.annotations, made]).toEqual([
            { [label]: value },
            undefined,
            asKopsWrites.spec,
          ]);
        }
      });

      it("adopts, mends drift, and removes only what it made", async () => {
        const old = { type: "ClusterIP", clusterIP: "None", selector: { old: "term" } };
        const { metadata } = await cluster.api.create(
          services,
          service("kube-system/api-internal", old, { labels: { team: "infra" } }),
        );
        await discover("cp", { kops: { etcdClusters: ["main"] } });
        await until(() => cluster.ready(discoveries, "cp")).toMatchObject({ status: "True" });
        const adopted = (await get("api-internal"))!;
        expect(adopted).toMatchObject({
          metadata: { uid: metadata.uid, labels: { team: "infra", [label]: "api" } },
          spec: { ports: [{ port: 443 }] },
        });
        expect(adopted.spec.selector).toEqual({ "k8s-app": "kops-controller" });

        const { spec } = (await get("etcd-main-internal"))!;
        await cluster.api.mergePatch(services, inSystem("etcd-main-internal"), {
          spec: { ports: [{ port: 1 }], selector: { more: "x" } },
        });
        await until(async () => (await get("etcd-main-internal"))?.spec).toEqual(spec);
        await cluster.api.delete(services, inSystem("etcd-main-internal"));
        await until(async () => (await get("etcd-main-internal"))?.spec).toEqual(spec);

        await discover("cp", { kops: { etcdClusters: [] } });
        await until(names).toEqual(["api-internal", "kops-controller-internal"]);
        await cluster.api.delete(discoveries, { name: "cp" });
        await until(names).toEqual(["api-internal"]);
      });

      it("says what stands in the way, and removes nothing for an edit that is not valid", async () => {
        await cluster.api.create(services, service("kube-system/api-internal", { type: "ClusterIP" }));
        const scheduler = { name: "scheduler", port: 10_259, selector: { component: "kube-scheduler" } };
        await discover("a", { endpoints: [scheduler] });
        await discover("b", { endpoints: [scheduler] });
        await discover("c", { kops: {} });
        await discover("d", { endpoints: [{ ...scheduler, name: "bad", selector: { "not a label": "x" } }] });
        const outcomes = {
          b: ["Conflict", "kept by Discovery a"],
          c: ["Blocked", "not headless"],
          d: ["Refused", "not a label"],
        };
        for (const [name, [reason, text]] of Object.entries(outcomes)) {
          await until(() => cluster.ready(discoveries, name)).toMatchObject({
            status: "False",
            reason,
            message: expect.stringContaining(text!),
          });
        }
        await discover("c", { endpoints: [{ ...scheduler, selector: {} }] });
        await until(() => cluster.ready(discoveries, "c")).toMatchObject({ reason: "Invalid" });
        expect(await names()).toEqual(["api-internal", "kops-controller-internal", "scheduler-internal"]);
      });

      it("keeps the hosts key in step, leaves other keys alone, and CoreDNS answers from it", async () => {
        await cluster.api.delete(configMaps, inSystem("coredns"));
        await cluster.api.apply(
          configMaps,
          configMap("kube-system/coredns", { Corefile: "theirs", hosts: "" }),
          { fieldManager: "helm" },
        );
        await apply("kops/discovery.yaml");
        await endpoints("api-internal", "IPv4", { "10.0.0.2": true, "10.0.0.10": true, "10.0.0.3": false });
        await endpoints("api-internal", "IPv6", { "fd00::2": true });
        await endpoints("etcd-main-internal", "IPv4", { "10.0.0.2": true });
        await endpoints("unrelated", "IPv4", { "10.0.0.99": true });
        const api = "api.internal.demo.k8s.local";
        const text = `10.0.0.10\t${api}\n10.0.0.2\t${api} main.etcd.internal.demo.k8s.local\nfd00::2\t${api}`;
        await until(data).toEqual({ Corefile: "theirs", hosts: text });

        const [folder, port] = [scratchFolder(), await reservePort()];
        writeFileSync(join(folder, "hosts"), (await data())!.hosts!);
        writeFileSync(
          join(folder, "Corefile"),
          `.:${port} {\n  bind 127.0.0.1\n  hosts hosts k8s.local\n}\n`,
        );
        const coreDns = new Child(await toolPath("coredns"), ["-conf", "Corefile"], { cwd: folder });
        onTestFinished(async () => {
          await coreDns.kill();
        });
        const resolver = new Resolver({ timeout: 500, tries: 2 });
        resolver.setServers([`127.0.0.1:${port}`]);
        await until(async () => (await resolver.resolve4(api)).toSorted()).toEqual(["10.0.0.10", "10.0.0.2"]);
        await until(() => resolver.resolve6(api)).toEqual(["fd00::2"]);

        await cluster.api.delete(slices, inSystem("api-internal-ipv4"));
        await until(data).toHaveProperty(
          "hosts",
          `10.0.0.2\tmain.etcd.internal.demo.k8s.local\nfd00::2\t${api}`,
        );
        const upgrade = configMap("kube-system/coredns", { Corefile: "newer", hosts: "" });
        await until(() => cluster.api.apply(configMaps, upgrade, { fieldManager: "helm" })).toBeDefined();
        await until(data).toEqual({ Corefile: "newer", hosts: expect.stringContaining("fd00::2") });
      });
    });
  },
  ["coredns"],
);
