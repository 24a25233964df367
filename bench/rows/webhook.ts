import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "@berth/kube/connection";
import {
  pins,
  pools,
  type Service,
  services,
  webhookConfigurationName,
  webhookConfigurations,
} from "@berth/kube/objects";
import { nodePortService, resource, service } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { reservePort } from "@berth/testing/ports";
import { type Server, startController } from "@berth/testing/programs";
import { establish } from "../establish.ts";
import { type Comparison, elapsed, median, type Row } from "../row.ts";

const warmUp = 100;
const samples = 200;

/** Services that no pin, claim or pool concerns. The named ports are in the low band, which nothing else takes. */
const cases: Record<string, (key: string) => Service> = {
  "a ClusterIP Service": (key) => service(key, { type: "ClusterIP" }),
  "a NodePort Service": (key) => service(key),
  "a NodePort Service that names its port": (key) => nodePortService(key, { http: 30_001 }),
};

/** Takes one namespace out of the webhook's sight, so that both sides can be measured turn by turn. */
async function exempt(connection: Connection, namespace: string): Promise<void> {
  const value = {
    matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "NotIn", values: [namespace] }],
  };
  await connection.jsonPatch(webhookConfigurations, { name: webhookConfigurationName }, [
    { op: "add", path: "/webhooks/0/namespaceSelector", value },
  ]);
  await sleep(500);
}

async function compare(
  connection: Connection,
  what: string,
  make: (key: string) => Service,
): Promise<Comparison> {
  const times = { seen: [] as number[], exempt: [] as number[] };
  for (let n = 0; n < warmUp + samples; n++) {
    for (const [namespace, own] of Object.entries(times)) {
      const object: Service = make(`${namespace}/web-${n}`);
      own.push(await elapsed(() => connection.create(services, object)));
      await connection.delete(services, object.metadata);
    }
  }
  const peer = { name: "without the webhook", value: median(times.exempt.slice(warmUp)) };
  return {
    work: `Webhook on an unrelated Service: ${what}`,
    unit: "ms",
    berth: median(times.seen.slice(warmUp)),
    peer,
    target: { atMost: 1.2 },
  };
}

export const row: Row = async () => {
  const plane: ControlPlane = await startControlPlane();
  const { connection, kubeconfig } = plane;
  let controller: Server | undefined;
  try {
    await plane.createNamespaces("seen", "exempt");
    const address = `127.0.0.1:${await reservePort()}`;
    controller = await startController([
      "--kubeconfig",
      kubeconfig,
      "--webhook-listen",
      address,
      "--webhook-url",
      `https://${address}`,
    ]);
    await establish(
      connection,
      pins,
      resource("Pin", "gateway", {
        service: { namespace: "edge", name: "gateway" },
        nodePorts: { https: 30_443 },
      }),
    );
    await establish(
      connection,
      pools,
      resource("Pool", "team", {
        type: "NodePort",
        ranges: ["31000-31099"] as string[],
        exclusive: true,
        namespaces: ["team"] as string[],
      }),
    );
    await exempt(connection, "exempt");
    const comparisons: Comparison[] = [];
    for (const [what, make] of Object.entries(cases)) comparisons.push(await compare(connection, what, make));
    const open = { type: "NodePort" as const, ranges: ["32000-32099"] };
    await establish(connection, pools, resource("Pool", "open", open));
    comparisons.push(
      await compare(connection, "a NodePort Service whose namespace may claim node ports", service),
    );
    return comparisons;
  } finally {
    await controller?.kill();
    await plane.stop();
  }
};
