// The controller in a large cluster: its memory, its writes when nothing happens, and what one change costs it
// beside the same change in a small cluster.
import { setTimeout as sleep } from "node:timers/promises";
import { discoveries, nodes, pins, pools, reservations, services } from "@berth/kube/objects";
import { resource } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { eventually } from "@berth/testing/eventually";
import { type Server, startController } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { auditedService, namespaceCount } from "../audited-services.ts";
import { createMany, labelledNode } from "../nodes.ts";
import type { Row } from "../row.ts";

const small = 100;
const idleSeconds = 5;
const cycles = 60;
const changesInCycle = 6;

async function configure({ connection }: ControlPlane): Promise<void> {
  const gateway = {
    service: { namespace: "team-0", name: "app-0" },
    loadBalancer: { addresses: ["203.0.113.1"] },
  };
  await connection.create(
    pools,
    resource("Pool", "pods", { type: "Subnet", ranges: ["10.128.0.0/9"], nodes: {} }),
  );
  await connection.create(
    pools,
    resource("Pool", "public", {
      type: "Address",
      ranges: ["198.18.0.0/16"],
      loadBalancer: { default: true },
    }),
  );
  await connection.create(
    reservations,
    resource("Reservation", "daemons", { type: "NodePort", values: ["32700-32709"] }),
  );
  await connection.create(pins, resource("Pin", "gateway", gateway));
  await connection.create(
    discoveries,
    resource("Discovery", "control-plane", { clusterName: "bench.k8s.local", kops: {} }),
  );
}

async function metric({ url }: Server, name: string): Promise<number> {
  const text: string = await (await fetch(`${url}/metrics`)).text();
  const lines: string[] = text.split("\n").filter((line) => line.startsWith(name));
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** Resolves once the controller has gone a second without a write, other than to its Lease. */
async function untilQuiet(proxy: FaultProxy): Promise<void> {
  for (let seen = -1; seen !== writesOf(proxy); await sleep(1000)) seen = writesOf(proxy);
}

function writesOf({ writes }: FaultProxy): number {
  return writes.filter(({ path }) => !path.includes("/leases")).length;
}

/** A Node and a LoadBalancer Service each come, are served, change and go. */
async function cycle({ connection }: ControlPlane, n: number): Promise<void> {
  const node = await connection.create(nodes, labelledNode(60_000 + n));
  const { metadata, spec } = auditedService(20_001 + 5 * n);
  const service = await connection.create(services, { metadata, spec: { ...spec, type: "LoadBalancer" } });
  await eventually("a pod CIDR", async () => (await connection.get(nodes, node.metadata))?.spec?.podCIDR);
  await eventually(
    "an address",
    async () => (await connection.get(services, metadata))?.status?.loadBalancer?.ingress,
  );
  const relabel = { metadata: { labels: { changed: "yes" } } };
  await Promise.all([
    connection.mergePatch(nodes, node.metadata, relabel),
    connection.mergePatch(services, metadata, relabel),
  ]);
  await Promise.all([connection.delete(nodes, node.metadata), connection.delete(services, service.metadata)]);
}

/** Milliseconds of the controller's processor time for each change, after as many to warm up. */
async function costOfChange(plane: ControlPlane, controller: Server): Promise<number> {
  let start = 0;
  for (let n = 0; n < 2 * cycles; n++) {
    if (n === cycles) start = await metric(controller, "process_cpu_seconds_total");
    await cycle(plane, n);
  }
  return (
    (((await metric(controller, "process_cpu_seconds_total")) - start) * 1000) / (cycles * changesInCycle)
  );
}

export const row: Row = async () => {
  const plane: ControlPlane = await startControlPlane();
  const proxy: FaultProxy = await startProxy(plane);
  let controller: Server | undefined;
  try {
    await plane.createNamespaces(...Array.from({ length: namespaceCount }, (_, n) => `team-${n}`));
    await createMany(plane, services, small, auditedService);
    await createMany(plane, nodes, small, labelledNode);
    await configure(plane);
    controller = await startController(["--kubeconfig", proxy.kubeconfig]);
    const smallCost: number = await costOfChange(plane, controller);
    await controller.stop();

    await createMany(plane, services, 10_000 - small, (n) => auditedService(small + n));
    await createMany(plane, nodes, 5000 - small, (n) => labelledNode(small + n));
    await controller.start();
    await eventually(
      "the last Node",
      async () => (await plane.connection.get(nodes, { name: "worker-999" }))?.spec?.podCIDR,
    );
    await untilQuiet(proxy);
    const busyMemory: number = await metric(controller, "process_resident_memory_bytes");
    const before: number = writesOf(proxy);
    await sleep(idleSeconds * 1000);
    const idleWrites: number = writesOf(proxy) - before;
    const cost: number = await costOfChange(plane, controller);
    const memory: number = Math.max(busyMemory, await metric(controller, "process_resident_memory_bytes"));

    const work = "Controller at 10,000 Services and 5,000 Nodes";
    const peer = { name: `at ${small} of each`, value: smallCost };
    return [
      {
        work: `${work}: resident memory, just after serving them all`,
        unit: "MiB",
        berth: memory / 2 ** 20,
        target: { atMost: 150 },
      },
      {
        work: `${work}: writes in ${idleSeconds} idle seconds, beside its Lease`,
        unit: "writes",
        berth: idleWrites,
        target: { atMost: 0 },
      },
      {
        work: `${work}: processor time for one change`,
        unit: "ms",
        berth: cost,
        peer,
        target: { atMost: 1.5 },
      },
    ];
  } finally {
    await controller?.kill();
    await proxy.stop();
    await plane.stop();
  }
};
