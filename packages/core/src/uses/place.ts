/** An object, a field of it and, if it was read from a manifest, where that field is written. */
export interface Place {
  readonly kind: string;
  /** Absent for a cluster-wide object. */
  readonly namespace?: string;
  readonly name: string;
  /** A path such as `spec.ports[0].nodePort` or `metadata.annotations["metallb.io/loadBalancerIPs"]`. */
  readonly field?: string;
  readonly file?: string;
  /** From 1. */
  readonly line?: number;
}

/** Equal for two places in one object, wherever each was seen. */
export function objectKey({ kind, namespace = "", name }: Place): string {
  return `${kind}/${namespace}/${name}`;
}

/** An object as messages name it: "Service team-a/web", "Node worker-1". */
export function describeObject({ kind, namespace, name }: Place): string {
  return namespace ? `${kind} ${namespace}/${name}` : `${kind} ${name}`;
}
