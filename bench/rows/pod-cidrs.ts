// Pod CIDRs for Nodes that are all waiting, beside kube-controller-manager. Each allocator has a fresh control plane,
// and is timed by a watch from the first Node that it serves to the last.
import { nodes, pools } from "@berth/kube/objects";
import { resource } from "@berth/testing/builders";
import { Child } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { startController } from "@berth/testing/programs";
import { toolPath } from "@berth/testing/tools";
import { createMany, labelledNode } from "../nodes.ts";
import type { Row } from "../row.ts";

const count = 5000;
/** At its default rate the controller manager would take four minutes over them all. */
const throttledCount = 130;
/** Its client lets this many through before the rate limit applies. */
const throttledBurst = 30;
const range = "10.128.0.0/9";

type Allocator = (plane: ControlPlane) => Promise<Child>;

const berth: Allocator = async (plane) => {
  const { child } = await startController(["--kubeconfig", plane.kubeconfig]);
  await plane.connection.create(
    pools,
    resource("Pool", "pods", { type: "Subnet" as const, ranges: [range], nodes: {} }) as never,
  );
  return child;
};

function controllerManager(...flags: string[]): Allocator {
  return async (plane) =>
    new Child(await toolPath("kube-controller-manager"), [
      `--kubeconfig=${plane.kubeconfig}`,
      "--controllers=node-ipam-controller",
      "--allocate-node-cidrs",
      `--cluster-cidr=${range}`,
      "--leader-elect=false",
      "--secure-port=0",
      ...flags,
    ]);
}

/** Nodes a second, leaving out the first `skipped`. */
async function rateOf(allocator: Allocator, total: number, skipped = 1): Promise<number> {
  const plane: ControlPlane = await startControlPlane();
  let started: Promise<Child> | undefined;
  try {
    await createMany(plane, nodes, total, labelledNode);
    const list = await plane.connection.read<{ metadata: { resourceVersion: string } }>(
      "/api/v1/nodes?limit=1",
    );
    const { resourceVersion } = list.metadata;
    const changes = await plane.connection.changes(nodes, {
      resourceVersion,
      timeoutSeconds: 60,
      timeoutMs: 60_000,
    });
    started = allocator(plane);
    const given = new Set<string>();
    let start = 0;
    for await (const { type, object } of changes) {
      if (type !== "MODIFIED" || !object.spec?.podCIDR) continue;
      given.add(object.spec.podCIDR);
      if (given.size === skipped) start = performance.now();
      if (given.size === total) return ((total - skipped) * 1000) / (performance.now() - start);
    }
    throw new Error(`Only ${given.size} of ${total} Nodes got a pod CIDR of their own.`);
  } finally {
    await (await started)?.kill();
    await plane.stop();
  }
}

export const row: Row = async () => {
  const own: number = await rateOf(berth, count);
  const unthrottled: number = await rateOf(
    controllerManager("--kube-api-qps=100000", "--kube-api-burst=100000"),
    count,
  );
  const throttled: number = await rateOf(controllerManager(), throttledCount, throttledBurst);
  const measured = { work: "Pod CIDRs for 5,000 Nodes", unit: "/s", berth: own };
  return [
    {
      ...measured,
      peer: { name: "kube-controller-manager, unthrottled", value: unthrottled },
      target: { atLeast: 1 },
    },
    { ...measured, peer: { name: "kube-controller-manager by default, over 100 Nodes", value: throttled } },
  ];
};
