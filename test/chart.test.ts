// One life of an install: real Helm, a real API server, and the programs as the chart runs them.
import { randomUUID } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  claims,
  configMaps,
  discoveries,
  forwards,
  nodes,
  pins,
  pools,
  refOf,
  reservations,
  services,
  webhookConfigurations,
} from "@berth/kube/objects";
import { configMap, node, nodePortService, nodePortsOf, resource, service } from "@berth/testing/builders";
import { output, scratchFolder } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { Deployment } from "@berth/testing/deployment";
import { describeCluster } from "@berth/testing/describe-cluster";
import { installGatewayApi } from "@berth/testing/gateway-crds";
import { GitRepository } from "@berth/testing/git-repository";
import { installKopsHosts } from "@berth/testing/kops-crds";
import { Pod } from "@berth/testing/pod";
import { berth } from "@berth/testing/programs";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";

const chart = fileURLToPath(new URL("../charts/berth", import.meta.url));
const example = (path: string) => fileURLToPath(new URL(`../examples/${path}`, import.meta.url));
const namespace = "berth-system";
const networkNamespace = `berth-chart-${randomUUID().slice(0, 8)}`;
const until = <T>(probe: () => T) => expect.poll(probe, { timeout: 60_000, interval: 100 });

const features = {
  loadBalancers: { enabled: true },
  podCIDRs: { enabled: true, kopsHosts: true },
  discovery: { enabled: true },
  forwards: {
    ingressNginx: { namespaces: ["ingress-nginx"] },
    gateway: { enabled: true },
    git: { secretName: "git", credentials: "logins" },
  },
};

let plane: ControlPlane;
let pods: Record<string, Pod> = {};
const folder = scratchFolder();
const file = (name: string, text: string) => (writeFileSync(join(folder, name), text), join(folder, name));

const apply = (...items: object[]) =>
  plane.kubectl(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
const get = (...args: string[]) => plane.kubectl(["get", "--ignore-not-found", ...args]);
const read = (key: string) => plane.connection.get(services, refOf(key));
const reason: Deployment["reason"] = (...args) => new Deployment(plane).reason(...args);
const holds = () => get("services", "-n", namespace, "-l", "berth.dev/hold", "-o", "jsonpath={..nodePort}");

/** What the chart's accounts have asked of the API server. */
function requests(): {
  verb: string;
  requestURI: string;
  user: { username: string };
  annotations?: Record<string, string>;
}[] {
  return readFileSync(join(folder, "audit.log"), "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

async function may(account: string, ...question: string[]) {
  const as = `--as=system:serviceaccount:${namespace}:${account}`;
  return (await plane.run("kubectl", ["auth", "can-i", as, ...question])).stdout.trim() === "yes";
}

async function stopPods() {
  const ended = await Promise.all(Object.values(pods).map(({ child }) => child.kill("SIGTERM")));
  pods = {};
  for (const { code, stderr } of ended) expect(code, stderr).toBe(0);
}

/** Installs or upgrades, and replaces the pods with one for each Deployment. */
async function install(values: { bootstrap?: object; [name: string]: unknown }, from = chart) {
  await stopPods();
  const args = ["upgrade", "--install", "berth", from, "-n", namespace, "--reset-values", "-f", "-"];
  // Pod Security's objections come as warnings.
  expect(await plane.run("helm", args, { input: JSON.stringify(values) })).toMatchObject({
    code: 0,
    stderr: "",
  });
  const names = (await get("deployments", "-n", namespace, "-o", "jsonpath={.items[*].metadata.name}")).split(
    " ",
  );
  const start = async (name: string) => {
    const hasServiceNetwork = !values.bootstrap || name !== "berth-controller";
    pods[name] = await Pod.start(plane, { namespace, name }, { networkNamespace, hasServiceNetwork });
  };
  await Promise.all(names.map(start));
  if (!values.observeOnly) await routeWebhook();
}

/** Does the endpoint controllers' job for the webhook's Service. Which kind is read depends on the version. */
async function routeWebhook() {
  const pod = pods["berth-controller"]!;
  const { spec } = (await read(`${namespace}/berth-webhook`))!;
  const template = JSON.parse(
    await get(
      "deployment",
      "-n",
      namespace,
      "berth-controller",
      "-o",
      "jsonpath={.spec.template.metadata.labels}",
    ),
  );
  expect(template).toMatchObject(spec.selector!);
  const ports = spec.ports!.map(({ name, targetPort }) => ({ name, port: pod.portOf(String(targetPort)) }));
  const metadata = {
    namespace,
    name: "berth-webhook",
    labels: { "kubernetes.io/service-name": "berth-webhook" },
  };
  await apply(
    { apiVersion: "v1", kind: "Endpoints", metadata, subsets: [{ addresses: [{ ip: pod.ip }], ports }] },
    {
      apiVersion: "discovery.k8s.io/v1",
      kind: "EndpointSlice",
      metadata,
      addressType: "IPv4",
      endpoints: [{ addresses: [pod.ip] }],
      ports,
    },
  );
}

/** The CLI as a user runs it through a port-forward, trusting only the chart's authority. */
async function cli(user: string, ...args: string[]) {
  const kubeconfig = plane.kubeconfigFor({ user });
  const authority = await plane.kubectl([
    "--kubeconfig",
    kubeconfig,
    "get",
    "configmap",
    "-n",
    namespace,
    "berth-api-ca",
    "-o",
    "jsonpath={.data.ca\\.crt}",
  ]);
  const env = { BERTH_SERVER: "https://localhost:7370", BERTH_TOKEN: plane.tokenOf(user) };
  return berth([...args, "--certificate-authority", file(`ca-${randomUUID()}`, authority)], {
    env,
    networkNamespace,
  });
}

function suite() {
  beforeAll(async () => {
    await output("ip", ["netns", "add", networkNamespace]);
    await output("ip", ["-n", networkNamespace, "link", "set", "lo", "up"]);
    const rules = [{ level: "Metadata", userGroups: [`system:serviceaccounts:${namespace}`] }];
    const policy = file(
      "policy.json",
      JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", rules }),
    );
    plane = await startControlPlane({
      networkNamespace,
      berth: false,
      users: { developer: [], stranger: [] },
      flags: [
        `--audit-policy-file=${policy}`,
        `--audit-log-path=${join(folder, "audit.log")}`,
        "--enable-aggregator-routing=true",
      ],
    });
    await plane.createNamespaces(namespace, "team-a", "edge", "ingress-nginx", "kops-system");
    await plane.kubectl(["label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted"]);
  });
  afterEach(() => {
    const denied = requests().filter(
      ({ annotations }) => annotations?.["authorization.k8s.io/decision"] === "forbid",
    );
    expect([
      ...new Set(denied.map(({ user, verb, requestURI }) => `${user.username} ${verb} ${requestURI}`)),
    ]).toEqual([]);
  });
  afterAll(async () => {
    await Promise.all(Object.values(pods).map(({ child }) => child.kill()));
    await plane?.stop();
    await output("ip", ["netns", "delete", networkNamespace]);
  });

  let contested: number;

  it("observes: logs the move that it would make, and writes nothing", async () => {
    // As an earlier release, whose Pools have no quota.
    const earlier = join(folder, "earlier");
    cpSync(chart, earlier, { recursive: true });
    file(
      "earlier/files/crds.json",
      readFileSync(join(chart, "files/crds.json"), "utf8").replace('"quota"', '"earlier"'),
    );
    contested = nodePortsOf(await plane.connection.create(services, service("team-a/squatter")))[0]!;
    await plane.connection.create(services, service("edge/gateway"));
    await install({ observeOnly: true }, earlier);
    expect(Object.keys(pods)).toEqual(["berth-controller"]);

    await apply(
      resource("Pin", "gateway", {
        service: { namespace: "edge", name: "gateway" },
        nodePorts: { http: contested },
      }),
    );
    await until(() => pods["berth-controller"]!.child.stderr).toMatch(
      new RegExp(`"msg":"would patch Service team-a/squatter`),
    );
    expect(nodePortsOf(await read("team-a/squatter"))).toEqual([contested]);
    expect(new Set(requests().map(({ verb }) => verb))).toEqual(new Set(["get", "list", "watch"]));
    expect(await may("berth-controller", "patch", "services")).toBe(false);
  });

  it("upgrades to the defaults, CRDs included, and repairs", async () => {
    await install({});
    await apply(resource("Pool", "node-ports", { type: "NodePort", ranges: ["30010-30019"], quota: 5 }));
    await reason(pools, "node-ports", "Accepted");
    await until(async () => nodePortsOf(await read("edge/gateway"))).toEqual([contested]);
    await until(() => get("events", "-n", "team-a")).toContain("service/squatter");
    expect(
      await get(
        "deployments,poddisruptionbudgets",
        "-n",
        namespace,
        "-o",
        "jsonpath={..spec.replicas} {.items[*].spec.maxUnavailable}",
      ),
    ).toBe("2 2 1 1");
  });

  it("gives no rights for features that are off, nor to others' Secrets", async () => {
    const questions = [
      ["list", "nodes"],
      ["patch", "services", "--subresource=status"],
      ["get", "configmaps", "-n", "kube-system"],
      ["patch", "gateways.gateway.networking.k8s.io"],
      ["get", "secret/berth-api-tls", "-n", namespace],
      ["delete", "services", "-n", "team-a"],
    ];
    const granted = questions.flatMap((question) =>
      ["berth-api", "berth-controller"].map((account) => may(account, ...question)),
    );
    expect(await Promise.all([...granted, may("berth-api", "patch", "services")])).not.toContain(true);
    expect(await may("berth-controller", "patch", "services")).toBe(true);
  });

  it("holds reserved ports, and explains refusals through the webhook's Service", async () => {
    await apply(resource("Reservation", "vpn", { type: "NodePort", values: [30_005], reason: "WireGuard" }));
    await reason(reservations, "vpn", "Held");
    const intrude = () =>
      plane.connection.create(services, nodePortService("team-a/intruder", { http: 30_005 })).catch(String);
    await until(intrude).toContain("WireGuard");
  });

  it("serves claims over TLS to those with the user role, and as resources", async () => {
    await plane.kubectl([
      "create",
      "rolebinding",
      "berth",
      "-n",
      "team-a",
      "--clusterrole=berth-edit",
      "--user=developer",
    ]);
    const claim = ["claim", "ci", "-n", "team-a", "--pool", "node-ports", "-o", "value"];
    expect(await cli("stranger", ...claim)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("may not"),
    });
    expect(await cli("developer", ...claim)).toMatchObject({ code: 0, stdout: "30010\n" });
    await plane.connection.create(services, nodePortService("team-a/ci", { http: 30_010 }));

    const game = resource("Claim", "team-a/game", { requests: [{ pool: "node-ports" }] });
    await plane.kubectl(["--as=developer", "apply", "-f", "-"], JSON.stringify(game));
    await until(
      async () => (await plane.connection.get(claims, game.metadata))?.status?.allocations?.[0]?.values,
    ).toEqual([30_011]);
    await until(holds).toContain("30011");
    expect((await cli("developer", "claim", "brief", "-n", "team-a", "--pool", "node-ports")).code).toBe(0);
    expect((await cli("developer", "release", "brief", "-n", "team-a")).code).toBe(0);
  });

  it("has every metric that the alerts and the manual name", async () => {
    const served = [
      await pods["berth-api"]!.get({ scheme: "https", port: "api", path: "/metrics" }),
      await pods["berth-controller"]!.get({ scheme: "http", port: "metrics", path: "/metrics" }),
    ].join("");
    const named = (text: string) =>
      new Set(text.match(/\bberth_[a-z_]+/g)!.map((name) => name.replace(/_(count|sum|bucket)$/, "")));
    expect([...named(served)]).toEqual(
      expect.arrayContaining([...named(readFileSync(join(chart, "files/alerts.yaml"), "utf8"))]),
    );
    expect(named(readFileSync(join(chart, "../../docs/operating.md"), "utf8"))).toEqual(named(served));
  });

  it("upgrades to every feature, on the host's network, and keeps its certificate and claims", async () => {
    const certificate = () => get("secret", "-n", namespace, "berth-api-tls", "-o", "jsonpath={.data}");
    const before = await certificate();
    await Promise.all([installGatewayApi(plane, "gateway-api-1.6.1-standard"), installKopsHosts(plane)]);
    await plane.kubectl(["label", "namespace", namespace, "pod-security.kubernetes.io/warn-"]);
    await plane.kubectl([
      "create",
      "secret",
      "generic",
      "git",
      "-n",
      namespace,
      "--from-literal=logins=https://a:b@git.example.com",
    ]);
    await install({ ...features, bootstrap: { apiServer: new URL(plane.url).host } });
    expect(pods["berth-controller"]!.spec).toMatchObject({
      hostNetwork: true,
      tolerations: expect.arrayContaining([
        expect.objectContaining({ key: "node.kubernetes.io/not-ready", effect: "NoSchedule" }),
      ]),
    });
    expect(await certificate()).toBe(before);
    expect((await cli("developer", "claims", "-n", "team-a", "-o", "value")).stdout).toBe("30010\n30011\n");
  });

  it("gives pod CIDRs, from a pool and from kOps Hosts", async () => {
    const selector = (ipam: string) => ({ matchLabels: { ipam } });
    await plane.kubectl(["apply", "-f", example("kops/hosts.yaml")]);
    await apply(
      resource("Pool", "pods", {
        type: "Subnet",
        ranges: ["10.128.0.0/16"],
        prefixLength: { ipv4: 24 },
        nodes: { selector: selector("pool") },
      }),
      resource("Pool", "hosts", { type: "Subnet", nodes: { selector: selector("kops"), kopsHosts: true } }),
    );
    await plane.connection.create(
      nodes,
      node("worker", { labels: { ipam: "pool" }, internalIPs: ["172.18.0.2"] }),
    );
    await plane.connection.create(nodes, node("vm0", { labels: { ipam: "kops" } }));
    await until(() => get("nodes", "-o", "jsonpath={..podCIDR}")).toBe("100.96.0.0/24 10.128.0.0/24");
  });

  it("gives load-balancer addresses, from a pool and from a pin", async () => {
    const addresses = (key: string) => async () =>
      (await read(key))?.status?.loadBalancer?.ingress?.map(({ ip }) => ip);
    await apply(
      resource("Pool", "public", { type: "Address", ranges: ["192.0.2.0/27"], loadBalancer: {} }),
      resource("Pin", "zone", {
        service: { namespace: "edge", name: "zone" },
        loadBalancer: { nodeAddresses: true, addresses: ["172.18.255.1"] },
      }),
      service("edge/web", { type: "LoadBalancer", loadBalancerClass: "berth.dev/berth" }),
      service("edge/zone", { type: "LoadBalancer" }),
    );
    await until(addresses("edge/web")).toEqual(["192.0.2.1"]);
    await until(addresses("edge/zone")).toEqual(["172.18.0.2", "172.18.255.1"]);
    await plane.connection.delete(pins, { name: "zone" });
    await plane.connection.delete(services, refOf("edge/web"));
    await until(() => get("pool", "public", "-o", "jsonpath={.status.used}")).toBe("0");
  });

  it("keeps a Discovery's Services and host names", async () => {
    await plane.kubectl(["apply", "-f", example("kops/discovery.yaml")]);
    await until(() => read("kube-system/etcd-events-internal")).toBeDefined();
    const metadata = {
      namespace: "kube-system",
      name: "api",
      labels: { "kubernetes.io/service-name": "api-internal" },
    };
    await apply({
      apiVersion: "discovery.k8s.io/v1",
      kind: "EndpointSlice",
      metadata,
      addressType: "IPv4",
      endpoints: [{ addresses: ["172.18.0.2"] }],
    });
    await until(
      async () => (await plane.connection.get(configMaps, refOf("kube-system/coredns")))?.data?.hosts,
    ).toContain("api.internal.demo");
    await plane.connection.mergePatch(
      discoveries,
      { name: "control-plane" },
      { spec: { kops: { etcdClusters: ["main"] } } },
    );
    await until(() => read("kube-system/etcd-events-internal")).toBeUndefined();
  });

  it("publishes forwards on each back end, from both programs", async () => {
    const repository = await GitRepository.create();
    const backEnds = {
      nginx: {
        ingressNginx: {
          namespace: "ingress-nginx",
          service: "controller",
          tcpConfigMap: "tcp",
          udpConfigMap: "udp",
        },
      },
      gateway: { gateway: { namespace: "edge", name: "public" } },
      git: { git: { url: repository.url, path: repository.path } },
    };
    const listeners = [{ name: "web", port: 80, protocol: "HTTP" }];
    const published = async () =>
      (await get("-A", "tcproutes,udproutes", "-o", "name")) +
      (await get("configmaps", "-n", "ingress-nginx", "-o", "jsonpath={..data}")) +
      (await repository.read());
    await apply(
      service("ingress-nginx/controller"),
      configMap("ingress-nginx/tcp"),
      {
        apiVersion: "gateway.networking.k8s.io/v1",
        kind: "Gateway",
        metadata: refOf("edge/public"),
        spec: { gatewayClassName: "any", listeners },
      },
      ...Object.entries(backEnds).map(([name, forward]) =>
        resource("Pool", name, { type: "Port", ranges: ["50100-50109"], forward }),
      ),
    );
    const before = await published();

    for (const pool of Object.keys(backEnds)) {
      await reason(pools, pool, "Accepted");
      const key = `team-a/${pool}`;
      await apply(
        resource("Forward", key, { pool, protocols: ["TCP", "UDP"], target: { service: "ci", port: 80 } }),
      );
      await until(async () => (await plane.connection.get(forwards, refOf(key)))?.status?.port).toBe(50_100);
      const added = await cli(
        "developer",
        "forward",
        "add",
        "called",
        "-n",
        "team-a",
        "--pool",
        pool,
        "--to",
        "ci:80",
        "-o",
        "value",
      );
      expect(added).toMatchObject({ code: 0, stdout: "50101\n" });
      expect(await published()).not.toBe(before);
      expect((await cli("developer", "forward", "remove", "called", "-n", "team-a")).code).toBe(0);
      if (pool !== "git") await plane.kubectl(["delete", "forward", "-n", "team-a", pool]);
    }
  }, 180_000);

  it("uninstalls: clears what would be in the way, keeps the record, and carries on when installed again", async () => {
    const uninstall = (...args: string[]) => berth(["uninstall", "--kubeconfig", plane.kubeconfig, ...args]);
    const held = await holds();
    expect(await uninstall("--apply")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("A controller is running"),
    });
    await stopPods();
    const webhooks = () => get("mutatingwebhookconfigurations", "-o", "jsonpath={..webhooks[*].name}");
    const upgrade = async (...flags: string[]) =>
      (await plane.run("helm", ["upgrade", "berth", chart, "-n", namespace, "--reuse-values", ...flags]))
        .code;
    expect([await upgrade(), await webhooks()]).toEqual([0, "node-ports.berth.dev"]);
    expect([await upgrade("--set=webhook.enabled=false"), await webhooks()]).toEqual([0, ""]);
    expect((await plane.run("helm", ["uninstall", "berth", "-n", namespace])).code).toBe(0);

    const foreign = service(
      `${namespace}/not-a-hold`,
      { type: "ClusterIP" },
      { labels: { "berth.dev/hold": "true" } },
    );
    await plane.connection.create(services, foreign);
    // As a controller that runs outside the chart leaves it.
    await plane.connection.create(webhookConfigurations, { metadata: { name: "berth" } });
    await plane.connection.mergePatch(claims, refOf("team-a/game"), {
      metadata: { finalizers: ["berth.dev/release", "example.com/own"] },
    });
    const { stdout: plan } = await uninstall();
    for (const line of [
      /webhook +Mutating\w+ berth/,
      /hold +Service berth-system/,
      /finalizer +Claim team-a\/game/,
      /finalizer +Forward team-a\/git/,
    ]) {
      expect(plan).toMatch(line);
    }
    expect(await holds()).toBe(held);
    expect(await uninstall("--apply")).toMatchObject({ code: 0, stdout: plan });
    expect(await uninstall("--apply")).toMatchObject({ code: 0, stdout: "" });
    const left = await get(
      "services,secrets,leases,mutatingwebhookconfigurations",
      "-n",
      namespace,
      "-o",
      "name",
    );
    expect(left).toBe("service/not-a-hold\nsecret/git\n");
    expect(await get("claims,forwards", "-A", "-o", "jsonpath={..finalizers[*]}")).toBe("example.com/own");

    await install(features);
    await until(holds).toBe(held);
    expect((await cli("developer", "claims", "-n", "team-a", "-o", "value")).stdout).toBe("30010\n30011\n");
  }, 180_000);
}

const mayMakeNamespaces = process.env.CI === "true" || process.getuid?.() === 0;
describe.skipIf(!mayMakeNamespaces)("as root, in a network namespace", { timeout: 120_000 }, () =>
  describeCluster("the chart", suite, ["helm"]),
);
