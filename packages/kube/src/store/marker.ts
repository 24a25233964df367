import { BerthError } from "@berth/core/errors";
import { type Connection, hasStatus } from "../connection/index.ts";
import { clusterKind, type Kind, type KubeObject } from "../objects/index.ts";

/** Cluster-wide, so it outlives the namespace. It is made after the first head, and before the first commit. */
export interface Marker extends KubeObject {
  spec: { namespace: string; id: string };
}

export const markers: Kind<Marker> = clusterKind("berth.dev/v1alpha1", "Ledger", "ledgers");
export const markerName = "berth";

/** Throws if it names another namespace: a second ledger would give out the same values again. */
export async function readMarker(connection: Connection, namespace: string): Promise<Marker | undefined> {
  const marker: Marker | undefined = await connection.get(markers, { name: markerName }, { timeoutMs: 3000 });
  if (!marker || marker.spec.namespace === namespace) return marker;
  throw new BerthError(
    "invalid",
    `This cluster's ledger is in the namespace ${marker.spec.namespace}, not ${namespace}. Give --namespace ${marker.spec.namespace}, ` +
      `or, to give that ledger up, run "kubectl delete ledgers.berth.dev ${markerName}".`,
  );
}

/** Replaces `before`, or creates the marker. False if someone else wrote it first. */
export async function writeMarker(
  connection: Connection,
  spec: Marker["spec"],
  before?: Marker,
): Promise<boolean> {
  try {
    await (before
      ? connection.replace(markers, { ...before, spec })
      : connection.create(markers, { metadata: { name: markerName }, spec }));
    return true;
  } catch (cause) {
    if (hasStatus(cause, 409)) return false;
    if (!hasStatus(cause, 404)) throw cause;
    const message = `The cluster lacks Berth's CRDs. Install them with "berth crds | kubectl apply --server-side -f -".`;
    throw new BerthError("unavailable", message, { cause });
  }
}
