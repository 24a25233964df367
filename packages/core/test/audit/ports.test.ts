import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { audit, who } from "../../src/audit/index.ts";
import { audited, found, nodePorts, object, resource, service, workload } from "./objects.ts";

const reservation = resource("Reservation", "vpn", { type: "NodePort", values: [30500] });
const pin = resource("Pin", "gate", { service: { namespace: "a", name: "gate" }, nodePorts: { p0: 30443 } });

describe("node ports", () => {
  it("finds exactly the ports that two Services share, in any order", () => {
    const cluster = fc.array(fc.uniqueArray(fc.integer({ min: 30000, max: 30020 }), { maxLength: 3 }));
    fc.assert(
      fc.property(cluster, (services) => {
        const all = services.flat();
        const shared = [...new Set(all.filter((port, at) => all.indexOf(port) < at))].sort((a, b) => a - b);
        const files = services.map((ports, n) => nodePorts(`a/s${n}`, ...ports));
        for (const order of [files, files.toReversed()]) {
          expect(audit(audited({ files: order })).findings.map(({ value }) => value)).toEqual(shared);
        }
      }),
      { seed: 5, numRuns: 100 },
    );
  });

  it("suggests a port that nothing has or keeps", () => {
    const low = resource("Reservation", "low", { type: "NodePort", values: [30001] });
    const files = [
      nodePorts("a/x", 30000),
      nodePorts("a/y", 30000),
      low,
      workload("Pod", "a/p", { hostPort: 30002 }),
    ];
    expect(audit(audited({ files })).findings[0]!.wayOut).toContain("such as 30003");
  });

  it("counts a health check port, and names the field", () => {
    const checked = service("a/lb", {
      type: "LoadBalancer",
      externalTrafficPolicy: "Local",
      healthCheckNodePort: 31000,
    });
    const { findings } = audit(audited({ live: [checked], files: [nodePorts("a/x", 31000)] }));
    expect(findings.map(({ holders }) => holders)).toEqual([
      [
        {
          kind: "Service",
          namespace: "a",
          name: "x",
          field: "spec.ports[0].nodePort",
          file: "0.yaml",
          line: 1,
        },
        { kind: "Service", namespace: "a", name: "lb", field: "spec.healthCheckNodePort" },
      ],
    ]);
  });

  it("lets TCP and UDP twins share a number, but not two TCP entries", () => {
    const ports = ["TCP", "udp"].map((protocol) => ({ name: protocol, port: 53, protocol, nodePort: 30053 }));
    expect(found({ files: [service("a/dns", { type: "NodePort", ports })] })).toEqual([]);
    expect(found({ files: [nodePorts("a/x", 30053, 30053)] })).toEqual([
      "error duplicate 30053 Service a/x, Service a/x",
    ]);
  });

  it("takes one object seen twice for one holder", () => {
    const web = nodePorts("default/web", 31234);
    expect(found({ live: [web], files: [web, nodePorts("web", "31234")] })).toEqual([]);
  });

  it("lets neither an overlay nor a patch hide the base's port", () => {
    const [base, rival] = [nodePorts("a/web", 31000), nodePorts("a/rival", 31000)];
    for (const later of [nodePorts("a/web", 31001), service("a/web", {})]) {
      expect(found({ files: [base, later, rival] })).toEqual([expect.stringContaining("duplicate 31000")]);
    }
  });

  it("sees a port given up by the same apply as free, and an assigned one as kept", () => {
    const [live, taker] = [[nodePorts("a/old", 31000)], nodePorts("a/new", 31000)];
    expect(found({ live, files: [nodePorts("a/old", 31001), taker] })).toEqual([]);
    expect(found({ live, files: [service("a/old", { ports: [{ port: 80 }] }), taker] })).toEqual([]);
    const { findings } = audit(audited({ live, files: [nodePorts("a/old", null), taker] }));
    expect(findings[0]!.message).toBe(
      "Node port 31000 is asked for by Service a/new, but Service a/old has it.",
    );
    expect(findings[0]!.holders.map(({ file }) => file)).toEqual(["1.yaml", undefined]);
  });

  it("reads null, zero, blank and quoted numbers, and refuses what is no number", () => {
    expect(
      found({ files: [nodePorts("a/x", null, 0, "", " 31000 "), nodePorts("a/y", null, 0, "")] }),
    ).toEqual([]);
    expect(found({ files: [nodePorts("a/x", "${PORT}")] })).toEqual([
      'gap Service a/x: spec.ports[0].nodePort: must be a whole number, not "${PORT}"',
    ]);
    expect(found({ files: [service("a/x", { ports: [{ nodeport: 1 }] })] })).toEqual([
      "gap Service a/x: spec.ports[0].nodeport: must be spelt nodePort",
    ]);
  });

  it("is not blinded by a slip in the kind or the type", () => {
    const rival = nodePorts("a/y", 31000);
    const typed = (type?: string) => service("a/x", { type, ports: [{ port: 80, nodePort: 31000 }] });
    for (const slip of [{ ...typed("NodePort"), kind: "service " }, typed("nodeport"), typed()]) {
      expect(found({ files: [slip, rival] })).toEqual(["error duplicate 31000 Service a/x, Service a/y"]);
    }
    expect(found({ files: [typed("NodPort")] })).toEqual([
      expect.stringMatching(/^gap .*spec.type: must be one of/),
    ]);
    expect(found({ files: [typed("ClusterIP")] })).toEqual(["error invalid-value 31000 Service a/x"]);
    expect(found({ files: [{ ...rival, metadata: {} }] })).toEqual([
      "gap Service: metadata.name: is required",
    ]);
  });

  it("reports a node port on a whole Service whose type was forgotten, but not on a patch", () => {
    const ports = [{ name: "p0", port: 80, nodePort: 31000 }];
    const untyped = service("a/x", { selector: { app: "x" }, ports });
    expect(found({ files: [untyped] })).toEqual(["error invalid-value 31000 Service a/x"]);
    expect(found({ files: [service("a/x", { ports })] })).toEqual([]);
    expect(found({ files: [nodePorts("a/x", null), untyped] })).toEqual([]);
  });

  it("passes over unknown kinds, and other groups' kinds of a known name", () => {
    const knative = { ...nodePorts("a/y", 31000), apiVersion: "serving.knative.dev/v1" };
    const others = [
      knative,
      object("x.io/v1", "Pool", "p", { spec: 3 }),
      object("x.io/v1", "constructor", "c"),
    ];
    expect(found({ files: [nodePorts("a/x", 31000), ...others] })).toEqual([]);
  });

  it("survives any content in a known kind", () => {
    const key = fc.constantFrom(
      ..."spec metadata status ports nodePort type template containers hostPort listeners port data podCIDRs cidrs externalIPs annotations managedFields name values args".split(
        " ",
      ),
    );
    const leaf = fc.oneof(
      fc.constantFrom("NodePort", "LoadBalancer", 30000, -1, 1e9, null, true, "10.0.0.0/8"),
      fc.string(),
    );
    const junk = fc.dictionary(key, fc.anything({ key, values: [leaf], maxDepth: 5 }));
    const kinds = fc.constantFrom(
      ...["Service", "Pod", "Node", "ConfigMap"].map((kind) => ({ apiVersion: "v1", kind })),
      { apiVersion: "apps/v1", kind: "DaemonSet" },
      { apiVersion: "gateway.networking.k8s.io/v1", kind: "Gateway" },
      { apiVersion: "networking.k8s.io/v1", kind: "ServiceCIDR" },
      { apiVersion: "berth.dev/v1alpha1", kind: "Pin" },
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(junk, kinds), { maxLength: 4 }), (parts) => {
        const state = audited({
          files: [pin, ...parts.map(([content, kind]) => ({ metadata: { name: "x" }, ...content, ...kind }))],
        });
        expect(audit(state).version).toBe(1);
        expect(who(state, "10.0.0.1").value).toBe("10.0.0.1");
      }),
      { seed: 5, numRuns: 500 },
    );
  });

  it("asks the controller's judge about reservations and pins", () => {
    const files = [
      reservation,
      pin,
      nodePorts("a/x", 30500),
      nodePorts("a/y", 30443),
      nodePorts("a/gate", 31000),
    ];
    expect(found({ files })).toEqual([
      "error reserved-in-use 30500 Service a/x, Reservation vpn",
      "error pinned-in-use 30443 Service a/y, Pin gate",
      "error pin-unmet 30443 Service a/gate, Pin gate",
    ]);
    expect(found({ files: [pin, nodePorts("a/gate", null)] })).toEqual([]);
  });

  it("judges an exclusive pool's selector only where the namespace's labels are known", () => {
    const namespaceSelector = { matchLabels: { team: "a" } };
    const pool = resource("Pool", "a", {
      type: "NodePort",
      ranges: ["31000-31099"],
      exclusive: true,
      namespaceSelector,
    });
    const files = [pool, nodePorts("a/x", 31000)];
    expect(found({ files })).toEqual([]);
    expect(found({ files: [...files, object("v1", "Namespace", "a")] })).toEqual([
      "warning exclusive-pool 31000 Service a/x, Pool a",
    ]);
  });
});

describe("the node port range", () => {
  const stray = nodePorts("a/x", 8080);

  it("reports a manifest's port against the assumed range, and says what was assumed", () => {
    expect(found({ files: [stray] })).toEqual(["error out-of-range 8080 Service a/x"]);
    expect(audit(audited({ files: [stray] })).assumptions).toEqual([expect.stringContaining("30000-32767")]);
    expect(audit(audited({ files: [stray], nodePortRange: "80-32767" }))).toMatchObject({
      findings: [],
      assumptions: [],
    });
  });

  it("never reports a live port on an assumption", () => {
    const dumped = { ...stray, metadata: { ...stray.metadata, uid: "u" } };
    for (const given of [{ live: [stray] }, { live: [stray], files: [stray] }, { files: [dumped] }]) {
      expect(found(given)).toEqual([]);
      expect(found({ ...given, nodePortRange: "30000-32767" })).toEqual([
        "error out-of-range 8080 Service a/x",
      ]);
    }
  });

  it("only warns of a manifest's port once live ports show the assumption to be wrong", () => {
    expect(found({ live: [stray], files: [nodePorts("a/y", 8081, 70000)] })).toEqual([
      "error out-of-range 70000 Service a/y",
      "warning out-of-range 8081 Service a/y",
    ]);
  });

  it("warns when it overlaps the ephemeral ports", () => {
    expect(found({ live: [nodePorts("a/x", 31000, 35000)], nodePortRange: "30000-40000" })).toEqual([
      "warning ephemeral-overlap 32768-40000 Service a/x",
    ]);
    expect(found({ live: [nodePorts("a/x", 35000)] })).toEqual(["warning ephemeral-overlap - Service a/x"]);
  });

  it.each([
    ["kube-system", ["--service-node-port-range=20000-22000"], "20000-22000", undefined],
    ["kube-system", [], "30000-32767", undefined],
    ["tenant", ["--service-node-port-range=20000-22000"], "30000-32767", true],
  ])("learns it from a kube-apiserver Pod in %s with %j", (namespace, flags, range, assumed) => {
    const containers = [{ command: ["kube-apiserver", "--etcd-servers=x", ...flags] }];
    const pod = object("v1", "Pod", `${namespace}/kube-apiserver-a`, {
      spec: { hostNetwork: true, containers },
    });
    const [usage] = audit(audited({ live: [pod] })).ranges;
    expect([usage!.ranges, usage!.assumed]).toEqual([[range], assumed]);
  });

  it("counts used and reserved ports once each, and warns when few are left", () => {
    const files = [
      resource("Reservation", "r", { type: "NodePort", values: ["30001-30008", 22] }),
      nodePorts("a/x", 30000, 30001),
    ];
    const { ranges, findings } = audit(audited({ files, nodePortRange: "30000-30009" }));
    expect(ranges[0]).toMatchObject({ size: "10", used: "2", reserved: "7", free: "1" });
    expect(findings.map(({ code }) => code)).toContain("pool-nearly-full");
  });
});

describe("host ports", () => {
  const at = { hostPort: 9100 };
  const daemon = (name: string, more?: object, port: object = at) =>
    workload("DaemonSet", `a/${name}`, port, more);

  it.each([
    "Pod",
    "Deployment",
    "ReplicaSet",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "ReplicationController",
    "Rollout",
  ])("names a %s's hostPort or host network port together with the node port", (kind) => {
    const clash = [`error host-port-clash 31000 Service a/x, ${kind} a/w`];
    const live = [nodePorts("a/x", 31000)];
    expect(found({ live, files: [workload(kind, "a/w", { hostPort: 31000 })] })).toEqual(clash);
    expect(
      found({ live, files: [workload(kind, "a/w", { containerPort: 31000 }, { hostNetwork: "yes" })] }),
    ).toEqual(clash);
    expect(found({ live, files: [workload(kind, "a/w", { containerPort: 31000 })] })).toEqual([]);
  });

  it("counts a sidecar's port, as the scheduler does, and not that of an init container that ends", () => {
    const withInit = (restartPolicy?: string) => [
      nodePorts("a/x", 31000),
      daemon("d", { initContainers: [{ restartPolicy, ports: [{ hostPort: 31000 }] }] }),
    ];
    expect(found({ files: withInit("Always") })).toEqual([
      "error host-port-clash 31000 Service a/x, DaemonSet a/d",
    ]);
    expect(found({ files: withInit() })).toEqual([]);
  });

  it("only warns where the protocols differ", () => {
    const files = [nodePorts("a/x", 31000), daemon("d", {}, { hostPort: 31000, protocol: "UDP" })];
    expect(found({ files })).toEqual(["warning host-port-clash 31000 Service a/x, DaemonSet a/d"]);
  });

  it("warns of one in the node port range until it is reserved, and refuses a pinned one", () => {
    const vpn = daemon("d", {}, { hostPort: 30500 });
    expect(found({ files: [vpn] })).toEqual(["warning host-port-in-range 30500 DaemonSet a/d"]);
    expect(found({ files: [vpn, reservation] })).toEqual([]);
    expect(found({ files: [daemon("d", {}, { hostPort: 30443 }), pin] })).toEqual([
      "error host-port-clash 30443 DaemonSet a/d, Pin gate",
    ]);
  });

  it("names a workload once, not its ReplicaSets and Pods, and forgets them when it is replaced", () => {
    const port = { hostPort: 31000 };
    const live = [
      nodePorts("a/x", 31000),
      workload("Pod", "a/w-1-a", port, { nodeName: "n" }, ["ReplicaSet", "w-1"]),
      workload("Pod", "a/w-1-b", port, { nodeName: "m" }, ["ReplicaSet", "w-1"]),
      workload("ReplicaSet", "a/w-1", port, {}, ["Deployment", "w"]),
      workload("Deployment", "a/w", port),
      { ...workload("Pod", "a/done", port), status: { phase: "Succeeded" } },
    ];
    expect(found({ live })).toEqual(["error host-port-clash 31000 Service a/x, Deployment a/w"]);
    expect(found({ live, files: [workload("Deployment", "a/w", at)] })).toEqual([]);
  });

  it.each([
    ["two Deployments", [workload("Deployment", "a/x", at), workload("Deployment", "a/y", at)]],
    [
      "DaemonSets on different nodes",
      [daemon("x", { nodeSelector: { a: "1" } }), daemon("y", { nodeSelector: { a: "2" } })],
    ],
    [
      "a DaemonSet for tainted nodes",
      [daemon("x"), daemon("y", { nodeSelector: { a: "1" }, tolerations: [{ key: "a" }] })],
    ],
    ["different protocols", [daemon("x"), daemon("y", {}, { ...at, protocol: "UDP" })]],
    [
      "different host addresses",
      ["1", "2"].map((n) => daemon(`d${n}`, {}, { ...at, hostIP: `127.0.0.${n}` })),
    ],
    [
      "all of IPv6 beside one IPv4 address",
      ["::", "10.0.0.1"].map((hostIP, n) => daemon(`d${n}`, {}, { ...at, hostIP })),
    ],
    [
      "Pods on different nodes",
      ["m", "n"].map((nodeName) => workload("Pod", `a/${nodeName}`, at, { nodeName })),
    ],
    ["one DaemonSet in two files", [daemon("x"), daemon("x")]],
  ])("has nothing against %s with one host port", (_, files) => {
    expect(found({ files })).toEqual([]);
  });

  it("reports workloads that cannot be kept apart", () => {
    const linux = { nodeSelector: { "kubernetes.io/os": "linux" } };
    expect(found({ files: [daemon("x"), daemon("y", linux)] })).toEqual([
      "error duplicate 9100 DaemonSet a/y, DaemonSet a/x",
    ]);
    expect(found({ files: [daemon("x"), workload("Deployment", "a/y", at)] })).toEqual([
      "warning duplicate 9100 Deployment a/y, DaemonSet a/x",
    ]);
    const pods = ["x", "y"].map((name) => workload("Pod", `a/${name}`, at, { nodeName: "n" }, ["Node", "n"]));
    expect(found({ live: pods })).toEqual(["error duplicate 9100 Pod a/x, Pod a/y"]);
  });
});

describe("ingresses", () => {
  const listening = (kind: string, key: string, listeners: [string, number, string?][], more = {}) =>
    object("gateway.networking.k8s.io/v1", kind, key, {
      spec: {
        ...more,
        listeners: listeners.map(([protocol, port, hostname], n) => ({
          name: `l${n}`,
          protocol,
          port,
          hostname,
        })),
      },
    });

  it("reports listeners that cannot be told apart, across a Gateway's ListenerSets", () => {
    const gateway = listening("Gateway", "edge/g", [
      ["HTTPS", 443, "a"],
      ["HTTPS", 443, "b"],
      ["TCP", 53],
      ["UDP", 53],
    ]);
    expect(found({ files: [gateway, listening("Gateway", "edge/other", [["TCP", 53]])] })).toEqual([]);
    const set = listening(
      "ListenerSet",
      "a/s",
      [
        ["TCP", 53],
        ["HTTPS", 443, "B"],
      ],
      { parentRef: { namespace: "edge", name: "g" } },
    );
    expect(found({ files: [gateway, set] })).toEqual([
      "error duplicate 53 Gateway edge/g, ListenerSet a/s",
      "error duplicate 443 Gateway edge/g, ListenerSet a/s",
    ]);
  });

  it("reads the ConfigMap that an ingress-nginx controller names, and no other", () => {
    const data = { 5432: "a/db:5432", 443: "a/web:443", 6000: "db" };
    const containers = [{ args: ["--tcp-services-configmap=$(POD_NAMESPACE)/streams"] }];
    const map = object("v1", "ConfigMap", "edge/streams", { data });
    expect(found({ files: [map] })).toEqual([]);
    const files = [map, workload("Deployment", "edge/nginx", {}, { containers })];
    expect(found({ files })).toEqual(
      [443, 6000].map((port) => `warning ingress-entry-ignored ${port} ConfigMap edge/streams`),
    );
    expect(who(audited({ files }), "5432").holders).toMatchObject([
      { as: "ingress-nginx port, TCP, to a/db:5432" },
    ]);
  });
});
