import type { Finding } from "../findings/index.ts";
import { judgeNodePorts } from "../nodeports/index.ts";
import { judgePodCidrs } from "../podcidrs/index.ts";
import {
  judgeClusterAddresses,
  judgeKeptAddresses,
  judgePinnedAddresses,
  judgeSharedAddresses,
} from "./addresses.ts";
import type { Audited } from "./audited.ts";
import { judgeLeaks, judgeNewClaims, judgeResources, judgeUnrecordedUses } from "./claims.ts";
import { judgeHostPorts, judgeHostPortsAgainstNodePorts } from "./host-ports.ts";
import { judgeIngressEntries } from "./ingress-entries.ts";
import { judgeLedger } from "./ledger-findings.ts";
import { judgeListeners } from "./listeners.ts";
import { judgeDuplicateNodePorts, judgeNodePortRange, judgeStrayNodePorts } from "./service-ports.ts";

/** The controller's judge. It is not asked whose team a namespace is in while that rests on labels not seen. */
function judgeKeptNodePorts(audited: Audited): Finding[] {
  const { view, inventory } = audited;
  const { pools, reservations, pins } = view.configuration;
  if (pools.length + reservations.length + pins.length === 0 && !audited.ledger) return [];
  const bySelector: boolean = pools.some(({ spec }) => spec.exclusive && spec.namespaceSelector);
  return judgeNodePorts(audited.nodePortState()).filter(
    ({ code, holders }) =>
      code !== "exclusive-pool" || !bySelector || inventory.namespaces.has(holders[0]!.namespace!),
  );
}

function judgeNodes({ inventory: { nodes, hosts }, addresses }: Audited): Finding[] {
  return judgePodCidrs({
    nodes: Array.from(nodes.values(), ({ object }) => object),
    hosts: Array.from(hosts.values(), ({ object }) => object),
    serviceRanges: addresses.serviceRanges,
  });
}

/** Every rule of the audit. A new one is added here. Of two findings about the same thing, the earlier is kept. */
export const rules: readonly ((audited: Audited) => Iterable<Finding>)[] = [
  judgeDuplicateNodePorts,
  judgeNodePortRange,
  judgeStrayNodePorts,
  judgeKeptNodePorts,
  judgeHostPorts,
  judgeHostPortsAgainstNodePorts,
  judgeSharedAddresses,
  judgeClusterAddresses,
  judgeKeptAddresses,
  judgePinnedAddresses,
  judgeNodes,
  judgeIngressEntries,
  judgeListeners,
  judgeResources,
  judgeNewClaims,
  judgeLeaks,
  judgeUnrecordedUses,
  ({ addresses }) => addresses.malformed,
  ({ view }) => judgeLedger(view),
];
