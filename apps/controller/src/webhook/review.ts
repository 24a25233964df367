// The AdmissionReview protocol, for Services.
import {
  type Application,
  type Approval,
  isHealthCheck,
  moveAnnotation,
  type ServicePorts,
  writeMoveRecord,
} from "@berth/core/nodeports";
import type { PatchOperation } from "@berth/kube/connection";
import type { Metadata, Service } from "@berth/kube/objects";

export interface UserInfo {
  readonly username?: string;
  readonly uid?: string;
  readonly groups?: readonly string[];
  readonly extra?: Record<string, string[]>;
}

export interface ReviewRequest {
  readonly uid: string;
  readonly namespace: string;
  readonly dryRun?: boolean;
  readonly userInfo: UserInfo;
  readonly object: Service & { metadata: Metadata & { generateName?: string } };
  readonly oldObject?: Service | null;
}

export type Answer =
  | {
      readonly allowed: true;
      readonly patch?: readonly PatchOperation[];
      readonly warnings?: readonly string[];
    }
  | { readonly allowed: false; readonly message: string };

export function reviewOf(uid: string, answer: Answer): object {
  const details = answer.allowed
    ? {
        warnings: answer.warnings,
        ...(answer.patch?.length && {
          patchType: "JSONPatch",
          patch: Buffer.from(JSON.stringify(answer.patch)).toString("base64"),
        }),
      }
    : { status: { code: 403, reason: "Forbidden", message: answer.message } };
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    response: { uid, allowed: answer.allowed, ...details },
  };
}

/** A dry run hands nothing over, so its kept ports are left out: the API server would refuse them as taken. */
export function patchFor(
  service: ServicePorts,
  { ports, policy, kept }: Approval,
  dryRun: boolean,
): PatchOperation[] {
  const patch: PatchOperation[] = policy
    ? [{ op: "add", path: "/spec/externalTrafficPolicy", value: policy }]
    : [];
  for (const slot of service.slots) {
    // The API server's verdict on a health check port under policy Cluster stands, unless the policy is Berth's doing.
    if (isHealthCheck(slot) && !ports.has(slot) && !policy) continue;
    const port: number | undefined = ports.get(slot);
    const value: number | undefined = dryRun && kept.includes(port!) ? undefined : port;
    if (value === slot.nodePort) continue;
    const path: string = isHealthCheck(slot)
      ? "/spec/healthCheckNodePort"
      : `/spec/ports/${slot.index}/nodePort`;
    patch.push(value === undefined ? { op: "remove", path } : { op: "add", path, value });
  }
  return patch;
}

/** Repair finishes a half-made move unreviewed, on the port that the note names. So no other write may start one. */
export function notePatchFor({ service: { moved }, previous }: Application): PatchOperation[] {
  const isUnderWay: boolean =
    previous?.type === "LoadBalancer" &&
    previous.policy === "Cluster" &&
    previous.moved?.resume === moved?.resume;
  if (moved?.resume === undefined || isUnderWay) return [];
  const path = `/metadata/annotations/${moveAnnotation.replace("/", "~1")}`;
  return [{ op: "replace", path, value: writeMoveRecord({ from: moved.from }) }];
}
