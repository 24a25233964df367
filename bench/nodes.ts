import { type Kind, type KubeObject, type Node } from "@berth/kube/objects";
import { node } from "@berth/testing/builders";
import type { ControlPlane } from "@berth/testing/control-plane";

/** The nth of a cluster's Nodes, with the labels that a kubelet sets. */
export function labelledNode(n: number): Node {
  const name = `worker-${n}`;
  const labels: Record<string, string> = {
    "beta.kubernetes.io/arch": "amd64",
    "beta.kubernetes.io/os": "linux",
    "kubernetes.io/arch": "amd64",
    "kubernetes.io/hostname": name,
    "kubernetes.io/os": "linux",
    "topology.kubernetes.io/zone": `rack-${n % 40}`,
  };
  return node(name, { labels, internalIPs: [`172.16.${n >> 8}.${n & 255}`] });
}

/** Runs `work` for 0 to count - 1, 32 at a time. */
export async function times(count: number, work: (n: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: 32 }, worker));
}

export function createMany<T extends KubeObject>(
  plane: ControlPlane,
  kind: Kind<T>,
  count: number,
  nth: (n: number) => T,
): Promise<void> {
  return times(count, (n) => plane.connection.create(kind, nth(n), { metadataOnly: true }));
}
