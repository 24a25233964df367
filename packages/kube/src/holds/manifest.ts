import { type Hold, holdAnnotation, holdLabel, writeHoldAnnotation } from "@berth/core/nodeports";
import type { Ref, Service, ServiceSpec } from "../objects/index.ts";
import { lockAnnotation } from "./lock.ts";

/** Finds every hold. */
export const holdSelector = `${holdLabel}=true`;

const labels: Readonly<Record<string, string>> = {
  [holdLabel]: "true",
  "app.kubernetes.io/managed-by": "berth",
  // Without it, kube-proxy rejects the traffic of a host daemon on a held port.
  "service.kubernetes.io/service-proxy-name": "berth-hold",
  // A restored hold would take ports from their restored owners.
  "velero.io/exclude-from-backup": "true",
};

function specFor(ports: ReadonlySet<number>): ServiceSpec {
  // A NodePort Service needs a port, so one that only records hand-overs is a ClusterIP.
  if (ports.size === 0) return { type: "ClusterIP", ports: [{ name: "none", port: 9 }] };
  const sorted: number[] = [...ports].sort((a, b) => a - b);
  return { type: "NodePort", ports: sorted.map((port) => ({ name: `p${port}`, port, nodePort: port })) };
}

/** The Service that replaces `current`. Labels and annotations that others added stay. */
export function holdManifest(ref: Ref, hold: Omit<Hold, "version">, current: Service | undefined): Service {
  const { resourceVersion, uid, annotations, finalizers, deletionTimestamp } = current?.metadata ?? {};
  const { [lockAnnotation]: _, ...unlocked } = annotations ?? {};
  return {
    metadata: {
      ...ref,
      uid,
      resourceVersion,
      labels: { ...current?.metadata.labels, ...labels },
      annotations: { ...unlocked, [holdAnnotation]: writeHoldAnnotation(hold) },
      finalizers: deletionTimestamp ? undefined : finalizers,
      // Turns off field tracking, which would double the size of a hold.
      managedFields: [{}],
    },
    spec: specFor(hold.ports),
  };
}

function essence({ metadata, spec }: Service): string {
  return JSON.stringify([
    Object.keys(labels).map((name) => metadata.labels?.[name]),
    metadata.annotations?.[holdAnnotation],
    spec.type,
    spec.selector,
    spec.ports?.map(({ port, nodePort, protocol = "TCP" }) => [port, nodePort, protocol]),
  ]);
}

export function isUpToDate(current: Service, wanted: Service): boolean {
  return essence(current) === essence(wanted);
}
