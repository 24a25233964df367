/** `error`: something fails or will fail. `warning`: it may, or needs attention. */
export type Severity = "error" | "warning";

/** Every finding code. Codes are stable; messages are not. Each has a section in docs/findings.md. */
export const findingCodes = {
  duplicate: { severity: "error", description: "Two holders have or ask for one value." },
  "reserved-in-use": { severity: "error", description: "A reserved value is in use." },
  "pinned-in-use": { severity: "error", description: "A pinned value is in other hands." },
  "claimed-in-use": { severity: "error", description: "A claimed value is in other hands." },
  "pin-unmet": { severity: "error", description: "A Service lacks what its pin gives it." },
  "pin-conflict": { severity: "error", description: "A pin names a value that it cannot have." },
  "out-of-range": { severity: "error", description: "A value is outside the range it must come from." },
  "outside-pool": { severity: "warning", description: "A holder has a value outside its pool." },
  "exclusive-pool": {
    severity: "warning",
    description: "A Service is on the wrong side of an exclusive pool.",
  },
  "host-port-clash": { severity: "error", description: "A port on the nodes is also a node port." },
  "ephemeral-overlap": { severity: "warning", description: "Node ports overlap Linux's ephemeral ports." },
  "pod-cidr-overlap": { severity: "error", description: "Two Nodes' pod CIDRs overlap." },
  "pod-cidr-in-service-range": { severity: "error", description: "A pod CIDR overlaps a Service range." },
  "node-differs-from-host": { severity: "error", description: "A Node's pod CIDRs are not its kOps Host's." },
  "host-invalid": { severity: "error", description: "A kOps Host has pod CIDRs that no Node may have." },
  "host-port-in-range": {
    severity: "warning",
    description: "A port on the nodes could be given to a Service.",
  },
  "pool-overlap": { severity: "error", description: "Two pools have values in common." },
  "invalid-value": { severity: "error", description: "A field has something that cannot be used." },
  "ingress-entry-ignored": { severity: "warning", description: "ingress-nginx skips a TCP or UDP entry." },
  "leaked-claim": { severity: "warning", description: "A claim's owner is gone." },
  "unrecorded-use": { severity: "warning", description: "A pool's value is in use without a claim." },
  "pool-nearly-full": { severity: "warning", description: "A pool or range has few values left." },
} as const satisfies Record<string, { severity: Severity; description: string }>;

export type FindingCode = keyof typeof findingCodes;
