import type { Row } from "../row.ts";

/** Every benchmark, by the name that `npm run bench -- NAME` takes. Each module exports `row`. */
export const rows: Record<string, () => Promise<{ row: Row }>> = {
  "ports-in-memory": () => import("./ports-in-memory.ts"),
  "addresses-in-memory": () => import("./addresses-in-memory.ts"),
  sqlite: () => import("./sqlite.ts"),
  kubernetes: () => import("./kubernetes.ts"),
  "kubernetes-replicas": () => import("./kubernetes-replicas.ts"),
  "kubernetes-one-client": () => import("./kubernetes-one-client.ts"),
  "node-port-claims": () => import("./node-port-claims.ts"),
  pins: () => import("./pins.ts"),
  webhook: () => import("./webhook.ts"),
  cli: () => import("./cli.ts"),
  "audit-files": () => import("./audit-files.ts"),
  "audit-cluster": () => import("./audit-cluster.ts"),
  scale: () => import("./scale.ts"),
  resources: () => import("./resources.ts"),
  "pod-cidrs": () => import("./pod-cidrs.ts"),
  controller: () => import("./controller.ts"),
  forwards: () => import("./forwards.ts"),
  git: () => import("./git.ts"),
};
