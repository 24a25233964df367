// What the controller and the CLI do to many objects of a cluster, beside the same for a tenth as many.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Claim } from "@berth/core/resources";
import { claims, type Kind, type KubeObject, pools, type Service, services } from "@berth/kube/objects";
import { nodePortService, resource, service } from "@berth/testing/builders";
import { output, scratchFolder } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { programPath, type Server, startController } from "@berth/testing/programs";
import { establish } from "../establish.ts";
import { createMany } from "../nodes.ts";
import { elapsed, type Row } from "../row.ts";
import { type Times, tenfold } from "../tenfold.ts";

/** Milliseconds from the start of `work` until a watch has shown `count` objects as `isDone`. */
async function until<T extends KubeObject>(
  { connection }: ControlPlane,
  kind: Kind<T>,
  count: number,
  work: () => Promise<unknown>,
  isDone: (object: T, type: string) => unknown,
): Promise<number> {
  const { value: page } = await connection.pages(kind, { limit: 1 }).next();
  const limits = { timeoutSeconds: 120, timeoutMs: 120_000 };
  const changes = await connection.changes(kind, { resourceVersion: page.resourceVersion, ...limits });
  async function watch(): Promise<void> {
    const done = new Set<string>();
    for await (const { type, object } of changes) {
      if (type !== "ERROR" && isDone(object, type) && done.add(object.metadata.name).size === count) return;
    }
    throw new Error(`Only ${done.size} of ${count} ${kind.plural} were served.`);
  }
  return elapsed(() => Promise.all([watch(), work()]));
}

async function throughController(plane: ControlPlane, size: number): Promise<Times> {
  const { connection } = plane;
  const spec = { type: "Address" as const, ranges: ["198.18.0.0/15"], loadBalancer: { default: true } };
  await establish(connection, pools, resource("Pool", "public", spec));
  const requests = [{ pool: "public" }];
  const claim = (n: number): Claim => resource("Claim", `default/c-${n}`, { requests });
  const balancer = (n: number): Service =>
    service(`lb-${n}`, { type: "LoadBalancer", allocateLoadBalancerNodePorts: false });
  const deleteAll = async (): Promise<void> => {
    for (let n = 0; n < size; n++) await connection.delete(claims, claim(n).metadata);
  };
  return {
    "Create and serve Claim resources": await until(
      plane,
      claims,
      size,
      () => createMany(plane, claims, size, claim),
      ({ status }) => status?.allocations,
    ),
    "Delete them one by one": await until(plane, claims, size, deleteAll, (_, type) => type === "DELETED"),
    "Create and serve LoadBalancers": await until(
      plane,
      services,
      size,
      () => createMany(plane, services, size, balancer),
      ({ status }) => status?.loadBalancer?.ingress,
    ),
  };
}

/** Each pin moves one Service off its port, and another onto it. */
async function throughCli(plane: ControlPlane, size: number): Promise<Times> {
  const count: number = size / 10;
  await createMany(plane, services, count, (n) => nodePortService(`holder-${n}`, { http: 30_100 + n }));
  await createMany(plane, services, count, (n) => service(`owner-${n}`));
  const items = Array.from({ length: count }, (_, n) =>
    resource("Pin", `pin-${n}`, {
      service: { namespace: "default", name: `owner-${n}` },
      nodePorts: { http: 30_100 + n },
      evict: "Always",
    }),
  );
  const file: string = join(scratchFolder(), "pins.json");
  writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const path: string = await programPath("berth");
  const berth = (...words: string[]): Promise<number> =>
    elapsed(() => output(process.execPath, [path, ...words, "--kubeconfig", plane.kubeconfig]));
  return {
    "`berth who`": await berth("who", "30100"),
    "`berth repair --apply`, a pin for every tenth": await berth("repair", "-f", file, "--apply"),
  };
}

export const row: Row = () =>
  tenfold("objects", 200, async (size) => {
    const plane: ControlPlane = await startControlPlane();
    let controller: Server | undefined;
    try {
      controller = await startController(["--kubeconfig", plane.kubeconfig]);
      const served: Times = await throughController(plane, size);
      await controller.stop();
      return { ...served, ...(await throughCli(plane, size)) };
    } finally {
      await controller?.kill();
      await plane.stop();
    }
  });
