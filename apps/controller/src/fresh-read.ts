import type { Connection } from "@berth/kube/connection";
import type { Kind, KubeObject } from "@berth/kube/objects";

/** Whether a fresh read shows this version of the object. */
export async function isCurrent<T extends KubeObject>(
  connection: Connection,
  kind: Kind<T>,
  { metadata }: T,
): Promise<boolean> {
  return (await connection.get(kind, metadata))?.metadata.resourceVersion === metadata.resourceVersion;
}
