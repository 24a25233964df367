import type { Service } from "@berth/kube/objects";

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
