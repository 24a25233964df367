import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "@berth/kube/connection";
import { pins, type Service, services } from "@berth/kube/objects";
import { Watch } from "@berth/kube/watch";
import { nodePortsOf, resource, service } from "@berth/testing/builders";
import { type Server, startController } from "@berth/testing/programs";
import { auditedService, namespaceCount } from "../audited-services.ts";
import { withReplicated } from "../replicated.ts";
import { elapsed, median, type Row } from "../row.ts";

const serviceCount = 10_000;
const warmUp = 10;
const samples = 30;

/** Resolves when the watch shows a Service on a port. */
function arrival(watch: Watch<Service>, name: string, port: number): Promise<void> {
  const stop = new AbortController();
  return new Promise<void>((resolve) => {
    watch.onChange(
      (_, now) => now?.metadata.name === name && nodePortsOf(now)[0] === port && resolve(),
      stop.signal,
    );
  }).finally(() => stop.abort());
}

/** How long a pin takes whose port a stranger has, and how long one patch takes that moves a Service. */
async function sample(
  connection: Connection,
  watch: Watch<Service>,
  n: number,
): Promise<[pinned: number, bare: number]> {
  const [stranger, owner] = [
    await connection.create(services, service(`bench/stranger-${n}`)),
    await connection.create(services, service(`bench/owner-${n}`)),
  ];
  const [port, vacated] = [nodePortsOf(stranger)[0]!, nodePortsOf(owner)[0]!];
  const pin = resource("Pin", `pin-${n}`, {
    service: { namespace: "bench", name: `owner-${n}` },
    nodePorts: { http: port },
  });
  const arrived: Promise<void> = arrival(watch, `owner-${n}`, port);
  const pinned: number = await elapsed(() => connection.create(pins, pin).then(() => arrived));
  // The controller's status and Events would slow the bare patch.
  await sleep(80);
  const patch = [{ op: "replace", path: "/spec/ports/0/nodePort", value: vacated }] as const;
  return [pinned, await elapsed(() => connection.jsonPatch(services, stranger.metadata, patch))];
}

export const row: Row = () =>
  withReplicated(async (cluster) => {
    const { connection, kubeconfig } = cluster.plane;
    await cluster.plane.createNamespaces(...Array.from({ length: namespaceCount }, (_, n) => `team-${n}`));
    let made = 0;
    await Promise.all(
      Array.from({ length: 16 }, async () => {
        while (made < serviceCount) {
          const object: Service = auditedService(made++);
          // Headless Services are much quicker to make, and the same to the controller.
          if (object.spec.type === "ClusterIP") object.spec.clusterIP = "None";
          await connection.create(services, object);
        }
      }),
    );
    const controller: Server = await startController(["--kubeconfig", kubeconfig]);
    const stop = new AbortController();
    try {
      const watch = new Watch(connection, services, { namespace: "bench" }, stop);
      const times: [number, number][] = [];
      for (let n = 0; n < warmUp + samples; n++) times.push(await sample(connection, watch, n));
      const [berth, value] = [0, 1].map((at) => median(times.slice(warmUp).map((pair) => pair[at]!))) as [
        number,
        number,
      ];
      const work = "Pin created until the Service has its port, one eviction, 10,000 Services";
      return [
        { work, unit: "ms", berth, peer: { name: "a bare Service patch", value }, target: { atMost: 10 } },
      ];
    } finally {
      stop.abort();
      await controller.kill();
    }
  });
