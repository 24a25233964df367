export { type Host, hostNamespace } from "./host.ts";
export { judgePodCidrs, type PodCidrObservation } from "./judge.ts";
export { hasPodCidrs, type Node, nodeAddresses, podCidrUses } from "./node.ts";
export { type NodePlan, observeNode, planNode, podCidrsToWrite, poolsOfNode } from "./plan.ts";
