// The controller in a large cluster: its memory, its writes when nothing happens, and what one change costs it
// beside the same change in a small cluster.
import { setTimeout as sleep } from "node:timers/promises";
import { discoveries, nodes, pins, pools, reservations, services } from "@berth/kube/objects";
import { resource } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { eventually } from "@berth/testing/eventually";
import { type Server, startController } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { auditedService, fillCluster } from "../audited-services.ts";
import { createMany, labelledNode } from "../nodes.ts";
import type { Row } from "../row.ts";

const small = 100;
const idleSeconds = 5;
const cycles = 40;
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
  const service = await connection.create(services, {
    metadata,
    spec: { ...spec, type: "LoadBalancer", clusterIP: `10.96.250.${n}` },
  });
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

interface Figures {
  readonly mebibytes: number;
  readonly idleWrites: number;
  readonly msPerChange: number;
}

async function measure(serviceCount: number, nodeCount: number, idleMs: number): Promise<Figures> {
  const plane: ControlPlane = await startControlPlane();
  const proxy: FaultProxy = await startProxy(plane);
  let controller: Server | undefined;
  try {
    await fillCluster(plane, serviceCount);
    await createMany(plane, nodes, nodeCount, labelledNode);
    await configure(plane);
    const running: Server = (controller = await startController(["--kubeconfig", proxy.kubeconfig]));
    await running.logged("gave pod CIDRs");
    await untilQuiet(proxy);
    const busyMemory: number = await metric(running, "process_resident_memory_bytes");
    const before: number = writesOf(proxy);
    await sleep(idleMs);
    const idleWrites: number = writesOf(proxy) - before;
    const msPerChange: number = await costOfChange(plane, running);
    const bytes: number = Math.max(busyMemory, await metric(running, "process_resident_memory_bytes"));
    return { mebibytes: bytes / 2 ** 20, idleWrites, msPerChange };
  } finally {
    await controller?.kill();
    await proxy.stop();
    await plane.stop();
  }
}

export const row: Row = async () => {
  const peer = { name: `at ${small} of each`, value: (await measure(small, small, 0)).msPerChange };
  const { mebibytes, idleWrites, msPerChange } = await measure(10_000, 5000, idleSeconds * 1000);
  const work = "Controller at 10,000 Services and 5,000 Nodes";
  return [
    {
      work: `${work}: resident memory, just after serving them all`,
      unit: "MiB",
      berth: mebibytes,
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
      berth: msPerChange,
      peer,
      target: { atMost: 1.5 },
    },
  ];
};
