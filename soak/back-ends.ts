// The three back ends of forwards, each with entries that a person wrote, and read without Berth's own code.
import { join } from "node:path";
import type { PoolSpec } from "@berth/core/resources";
import { configMaps, type KubeObject, namespacedKind, services } from "@berth/kube/objects";
import { configMap, service } from "@berth/testing/builders";
import type { ControlPlane } from "@berth/testing/control-plane";
import { installGatewayApi } from "@berth/testing/gateway-crds";
import { type GitRepository, handWrittenRelease } from "@berth/testing/git-repository";
import { load } from "js-yaml";

export const backEndPools = ["nginx", "gateway", "git"] as const;
export type BackEndPool = (typeof backEndPools)[number];

export interface BackEnd {
  readonly pool: PoolSpec;
  /** A line for each part of each entry. */
  read(): Promise<string[]>;
  /** The lines of a TCP forward. `target` is `namespace/service:port`. */
  linesOf(port: number, target: string): string[];
  readonly handWritten: readonly string[];
}

interface Listening extends KubeObject {
  spec: { listeners: { name: string; port: number }[] };
}

interface Route extends KubeObject {
  spec: {
    parentRefs: { name: string; sectionName: string }[];
    rules: { backendRefs: { name: string; port: number }[] }[];
  };
}

const gatewayApi = "gateway.networking.k8s.io/v1";
const gateways = namespacedKind<Listening>(gatewayApi, "Gateway", "gateways");
const listenerSets = namespacedKind<Listening>(gatewayApi, "ListenerSet", "listenersets");
const tcpRoutes = namespacedKind<Route>(gatewayApi, "TCPRoute", "tcproutes");
const namespace = "ingress";

const entryLine = (port: number | string, target: string): string => `entry ${port} to ${target}`;
const entryLines = (entries: Record<string, string> = {}): string[] =>
  Object.entries(entries).map(([port, target]) => entryLine(port, target));

export async function ingressNginx({ connection }: ControlPlane): Promise<BackEnd> {
  const entries = { 52_000: "legacy/database:5432" };
  await connection.create(configMaps, configMap(`${namespace}/tcp`, entries));
  await connection.create(services, service(`${namespace}/nginx`, { type: "ClusterIP" }));
  return {
    pool: {
      type: "Port",
      ranges: ["52000-52031"],
      forward: { ingressNginx: { namespace, service: "nginx", tcpConfigMap: "tcp" } },
    },
    async read() {
      const { data } = (await connection.get(configMaps, { namespace, name: "tcp" }))!;
      const { spec } = (await connection.get(services, { namespace, name: "nginx" }))!;
      return [...entryLines(data), ...spec.ports!.map(({ port }) => `port ${port}`)];
    },
    linesOf: (port, target) => [entryLine(port, target), `port ${port}`],
    handWritten: [...entryLines(entries), "port 80"],
  };
}

/** It has room for two listeners, so that ListenerSets come and go. */
export async function gateway(plane: ControlPlane): Promise<BackEnd> {
  const { connection } = plane;
  const metadata = { namespace, name: "public" };
  const listeners = Array.from({ length: 62 }, (_, n) => ({
    name: `own-${n}`,
    port: 53_000 - n,
    protocol: "TCP",
  }));
  const spec = { gatewayClassName: "any", listeners, allowedListeners: { namespaces: { from: "Same" } } };
  await installGatewayApi(plane, "gateway-api-1.6.1-standard");
  await connection.create(gateways, { metadata, spec });
  return {
    pool: { type: "Port", ranges: ["53000-53031"], forward: { gateway: metadata } },
    async read() {
      const [parents, routes] = await Promise.all([
        Promise.all([connection.list(gateways), connection.list(listenerSets)]),
        connection.list(tcpRoutes),
      ]);
      const ports = new Map<string, number>();
      for (const parent of parents.flat()) {
        for (const { name, port } of parent.spec.listeners)
          ports.set(`${parent.metadata.name} ${name}`, port);
      }
      const routeLines: string[] = routes.map((route) => {
        const [parent, target] = [route.spec.parentRefs[0]!, route.spec.rules[0]!.backendRefs[0]!];
        return entryLine(
          ports.get(`${parent.name} ${parent.sectionName}`) ?? `of no listener (${parent.sectionName})`,
          `${route.metadata.namespace}/${target.name}:${target.port}`,
        );
      });
      return [...routeLines, ...[...ports.values()].map((port) => `listener ${port}`)];
    },
    linesOf: (port, target) => [entryLine(port, target), `listener ${port}`],
    handWritten: listeners.map(({ port }) => `listener ${port}`),
  };
}

/** While the repository has a file of one of these names, its pushes are that. */
export const pushFile = ({ folder }: GitRepository, state: "slow" | "refused"): string => join(folder, state);

export function git(repository: GitRepository): BackEnd {
  const linesIn = (text: string): string[] =>
    entryLines((load(text) as { spec: { values: { tcp?: Record<string, string> } } }).spec.values.tcp);
  repository.hook(
    "pre-receive",
    `[ ! -e '${pushFile(repository, "slow")}' ] || sleep 2; [ ! -e '${pushFile(repository, "refused")}' ]`,
  );
  return {
    pool: {
      type: "Port",
      ranges: ["50000-50031"],
      forward: { git: { url: repository.url, path: repository.path } },
    },
    read: async () => linesIn(await repository.read()),
    linesOf: (port, target) => [entryLine(port, target)],
    handWritten: linesIn(handWrittenRelease),
  };
}
