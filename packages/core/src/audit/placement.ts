import type { Seen } from "./seen.ts";
import type { Workload } from "./workloads.ts";

/** Every node that these Pods can run on has this label, so asking for it narrows nothing. */
const anyNode = "kubernetes.io/os=linux";

function selectorOf({ nodeSelector }: Workload): string[] {
  return Object.entries(nodeSelector)
    .map((label) => label.join("="))
    .filter((label) => label !== anyNode);
}

/** Whether a DaemonSet has a Pod on each node that `other` may run on. */
function covers(
  { place, object: daemon }: Seen<Workload>,
  { place: otherPlace, object: other }: Seen<Workload>,
): boolean {
  if (place.kind !== "DaemonSet" || daemon.nodeName) return false;
  if (daemon.nodeAffinity !== undefined && daemon.nodeAffinity !== other.nodeAffinity) return false;
  const [own, others] = [selectorOf(daemon), selectorOf(other)];
  if (!own.every((label) => others.includes(label))) return false;
  const sameNodes: boolean = own.length === others.length && daemon.nodeAffinity === other.nodeAffinity;
  // Two DaemonSets that select the same nodes meet on every one without a taint.
  if (sameNodes && otherPlace.kind === "DaemonSet") return true;
  const tolerated = new Set(daemon.tolerations.map((toleration) => JSON.stringify(toleration)));
  return (
    daemon.tolerations.some(({ key, operator, effect }) => !key && !effect && operator === "Exists") ||
    other.tolerations.every((toleration) => tolerated.has(JSON.stringify(toleration)))
  );
}

/** Whether a DaemonSet leaves the other workload no node to itself. A Pod that has its node is not in question. */
export function crowdsOut(daemon: Seen<Workload>, other: Seen<Workload>): boolean {
  return other.object.nodeName === undefined && covers(daemon, other);
}
