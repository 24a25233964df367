import type { Connection } from "@berth/kube/connection";
import type { Kind, KubeObject } from "@berth/kube/objects";
import { readyCondition } from "@berth/kube/status";
import { eventually } from "@berth/testing/eventually";

/** Creates one of Berth's resources, and waits until it is Ready. */
export async function establish<T extends KubeObject>(
  connection: Connection,
  kind: Kind<T>,
  object: T,
): Promise<void> {
  const { metadata } = await connection.create(kind, object);
  await eventually(`${kind.kind} ${metadata.name} to be Ready`, async () => {
    return readyCondition((await connection.get(kind, metadata))!)?.status === "True";
  });
}
