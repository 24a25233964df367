import type { Connection } from "@berth/kube/connection";
import { configMaps, type KubeObject, namespacedKind, services } from "@berth/kube/objects";
import { configMap, resource, service } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { installGatewayApi } from "@berth/testing/gateway-crds";
import { type Server, startApi } from "@berth/testing/programs";
import { scratchFolder } from "@berth/testing/child";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Call, clients, drive, type Served } from "../load.ts";
import { type Comparison, elapsed, median, type Row } from "../row.ts";

const sizes: readonly number[] = [50, 500];
const samples = 11;

type Resource = KubeObject & { spec: object };
const gatewayApi = "gateway.networking.k8s.io/v1";
const gateways = namespacedKind<Resource>(gatewayApi, "Gateway", "gateways");
const tcpRoutes = namespacedKind<Resource>(gatewayApi, "TCPRoute", "tcproutes");

interface BackEnd {
  readonly title: string;
  readonly forward: object;
  /** Makes the back end's objects in a namespace, with this many entries. */
  install(connection: Connection, namespace: string, entries: number): Promise<unknown>;
  /** The two writes that one more entry takes, with no read and no check. */
  write(connection: Connection, namespace: string, port: number): Promise<unknown>;
}

const portsUpTo = (length: number): number[] => Array.from({ length }, (_, n) => 1000 + n);
const servicePort = (port: number): { name: string; port: number } => ({ name: `${port}-tcp`, port });
const listener = (port: number): { name: string; port: number; protocol: string } => ({
  name: `tcp-${port}`,
  port,
  protocol: "TCP",
});

const backEnds: Readonly<Record<string, BackEnd>> = {
  nginx: {
    title: "ingress-nginx",
    forward: { ingressNginx: { namespace: "nginx", service: "nginx", tcpConfigMap: "tcp" } },
    async install(connection, namespace, entries) {
      const ports: number[] = portsUpTo(entries);
      const data = Object.fromEntries(ports.map((port) => [port, "bench/db:5432"]));
      await connection.create(configMaps, configMap(`${namespace}/tcp`, data));
      await connection.create(
        services,
        service(`${namespace}/nginx`, { type: "ClusterIP", ports: ports.map(servicePort) }),
      );
    },
    async write(connection, namespace, port) {
      await connection.mergePatch(
        configMaps,
        { namespace, name: "tcp" },
        { data: { [port]: "bench/db:5432" } },
      );
      await connection.jsonPatch(services, { namespace, name: "nginx" }, [
        { op: "add", path: "/spec/ports/-", value: servicePort(port) },
      ]);
    },
  },
  gateway: {
    title: "a Gateway",
    forward: { gateway: { namespace: "gateway", name: "public" } },
    // The rest would be in ListenerSets, which a write that adds one need not touch.
    install: (connection, namespace, entries) =>
      connection.create(gateways, {
        metadata: { namespace, name: "public" },
        spec: {
          gatewayClassName: "any",
          listeners: portsUpTo(entries % 64).map(listener),
          allowedListeners: { namespaces: { from: "Same" } },
        },
      }),
    async write(connection, namespace, port) {
      await connection.jsonPatch(gateways, { namespace, name: "public" }, [
        { op: "add", path: "/spec/listeners/-", value: listener(port) },
      ]);
      await connection.create(tcpRoutes, {
        metadata: { namespace, name: `route-${port}` },
        spec: {
          parentRefs: [{ name: "public", sectionName: listener(port).name }],
          rules: [{ backendRefs: [{ name: "db", port: 5432 }] }],
        },
      });
    },
  },
};

async function compare(plane: ControlPlane, pool: string, backEnd: BackEnd): Promise<Comparison[]> {
  const { connection, kubeconfig } = plane;
  await plane.createNamespaces(pool);
  await backEnd.install(connection, pool, 1);
  const folder: string = scratchFolder();
  const config: string = join(folder, "pool.json");
  writeFileSync(
    config,
    JSON.stringify(
      resource("Pool", pool, { type: "Port", ranges: ["40000-49999"], forward: backEnd.forward }),
    ),
  );
  const api: Server = await startApi([
    "--config",
    config,
    "--data",
    join(folder, "berth.db"),
    "--kubeconfig",
    kubeconfig,
  ]);
  const body: string = JSON.stringify({ pool, target: { service: "db", port: 5432 } });
  let made = 0;
  const call = (): Call => ({ method: "PUT", path: `/v1/namespaces/${pool}/forwards/f${made++}`, body });
  const add = (calls: number, atOnce: number): Promise<Served> =>
    drive({ urls: clients(atOnce, api.url), calls, call, status: 201 });
  const comparisons: Comparison[] = [];
  try {
    for (const size of sizes) {
      const bare = `${pool}-bare-${size}`;
      await plane.createNamespaces(bare);
      await backEnd.install(connection, bare, size);
      const floor: number[] = [];
      for (let n = 0; n < samples; n++)
        floor.push(await elapsed(() => backEnd.write(connection, bare, 2000 + n)));
      const peer = { name: "the two bare writes", value: median(floor) };
      const burst: Served = await add(size - made, 50);
      const { waits } = await add(samples, 1);
      comparisons.push(
        {
          work: `Forwards on ${backEnd.title}, 50 clients, up to ${size}: time for each`,
          unit: "ms",
          berth: 1000 / burst.perSecond,
          peer,
        },
        {
          work: `One more forward on ${backEnd.title}, beside ${size}`,
          unit: "ms",
          berth: median(waits),
          peer,
        },
      );
    }
  } finally {
    await api.kill();
  }
  return comparisons;
}

/** Over HTTP with SQLite. No ingress or Gateway controller runs. */
export const row: Row = async () => {
  const plane: ControlPlane = await startControlPlane({ berth: false });
  try {
    await installGatewayApi(plane, "gateway-api-1.6.1-standard");
    const comparisons: Comparison[] = [];
    for (const [pool, backEnd] of Object.entries(backEnds))
      comparisons.push(...(await compare(plane, pool, backEnd)));
    return comparisons;
  } finally {
    await plane.stop();
  }
};
