import { randomUUID } from "node:crypto";
import { type Service, services } from "@berth/kube/objects";
import type { ControlPlane } from "@berth/testing/control-plane";

/** The Services repeat their shape and namespace with this period. */
export const namespaceCount = 50;

/** The nth of a cluster's Services, labelled as a chart would. One in five has node ports; one in fifty is balanced. */
export function auditedService(n: number): Service {
  const name = `app-${n}`;
  const type: string = n % 50 === 0 ? "LoadBalancer" : n % 5 === 0 ? "NodePort" : "ClusterIP";
  const selector = { "app.kubernetes.io/name": name, "app.kubernetes.io/instance": `release-${n % 400}` };
  const http = {
    name: "http",
    port: 80,
    targetPort: "http",
    ...(type !== "ClusterIP" && { nodePort: 30_000 + n / 5 }),
  };
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata: {
      name,
      namespace: `team-${n % namespaceCount}`,
      labels: { ...selector, "helm.sh/chart": "app-1.2.3" },
    },
    spec: {
      type,
      selector: { ...selector },
      ports: n % 5 === 1 ? [http, { name: "metrics", port: 9090 }] : [http],
    },
  };
}

function put(key: string, object: object): object {
  return { requestPut: { key: btoa(`/registry/${key}`), value: btoa(JSON.stringify(object)) } };
}

/** What the API server would store for the nth Service, after the pattern of one that it did store. */
function storedLike(pattern: Service, n: number): object[] {
  const { metadata, spec } = auditedService(n);
  const { namespace, name } = metadata;
  const clusterIP = `10.96.${n >> 8}.${n & 255}`;
  const ports = spec.ports!.map((port, index) => ({ ...pattern.spec.ports![index], ...port }));
  const labels = {
    "ipaddress.kubernetes.io/ip-family": "IPv4",
    "ipaddress.kubernetes.io/managed-by": "ipallocator.k8s.io",
  };
  return [
    put(`ipaddresses/${clusterIP}`, {
      apiVersion: "networking.k8s.io/v1",
      kind: "IPAddress",
      metadata: {
        name: clusterIP,
        labels,
        uid: randomUUID(),
        creationTimestamp: pattern.metadata.creationTimestamp,
      },
      spec: { parentRef: { group: "", resource: "services", namespace, name } },
    }),
    put(`services/specs/${namespace}/${name}`, {
      ...pattern,
      metadata: { ...pattern.metadata, ...metadata, uid: randomUUID(), resourceVersion: undefined },
      spec: { ...pattern.spec, ...spec, ports, clusterIP, clusterIPs: [clusterIP] },
    }),
  ];
}

/** The API server takes minutes to create this many, so it makes one of each shape and the rest go straight to etcd. */
export async function fillCluster(plane: ControlPlane, count: number): Promise<void> {
  const shapes: number[] = Array.from({ length: namespaceCount }, (_, n) => n);
  await plane.createNamespaces(...shapes.map((n) => `team-${n}`));
  const patterns: Service[] = [];
  for (const n of shapes) {
    const service: Service = auditedService(n);
    patterns.push(
      await plane.connection.create(services, {
        ...service,
        spec: { ...service.spec, clusterIP: `10.96.200.${n}` },
      }),
    );
  }
  for (let first = namespaceCount; first < count; first += namespaceCount) {
    const success: object[] = patterns.flatMap((pattern, n) => storedLike(pattern, first + n));
    const response: Response = await fetch(`${plane.etcdUrl}/v3/kv/txn`, {
      method: "POST",
      body: JSON.stringify({ success }),
    });
    const answer: string = await response.text();
    if (!response.ok) throw new Error(answer);
  }
  const { length } = await plane.connection.list(services, { limit: 0, metadataOnly: true });
  if (length <= count) throw new Error(`The API server lists only ${length} Services.`);
}
