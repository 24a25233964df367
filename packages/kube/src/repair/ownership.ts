// Berth owns no field of another's object. If it did, the next server-side apply of that field would conflict.
import { repairManager } from "@berth/core/nodeports";
import { type Connection, hasStatus, type PatchOperation } from "../connection/index.ts";
import { type Kind, type KubeObject, type Ref, type Service, services } from "../objects/index.ts";

const attempts = 5;

/**
 * Removes Berth's `managedFields` entry from an object as the API server returned it. That takes a write of its
 * own, since the entry is added after a patch is applied. Returns the object, unless it is gone.
 */
export async function disown<T extends KubeObject = Service>(
  connection: Connection,
  written: T,
  kind = services as Kind as Kind<T>,
): Promise<T | undefined> {
  let object: T | undefined = written;
  for (let attempt = 1; object; attempt++) {
    const index: number =
      object.metadata.managedFields?.findIndex(({ manager }) => manager === repairManager) ?? -1;
    if (index < 0) break;
    const path = `/metadata/managedFields/${index}`;
    const patch: PatchOperation[] = [
      { op: "test", path: `${path}/manager`, value: repairManager },
      { op: "remove", path },
    ];
    try {
      return await connection.jsonPatch(kind, object.metadata, patch, { fieldManager: repairManager });
    } catch (error) {
      if (!hasStatus(error, 404, 422) || attempt === attempts) throw error;
      object = await connection.get(kind, object.metadata);
    }
  }
  return object;
}

/** A merge patch that leaves Berth owning nothing. If Berth stops half way through a Service, the controller finishes. */
export async function patchUnowned<T extends KubeObject = Service>(
  connection: Connection,
  ref: Ref,
  patch: object,
  kind = services as Kind as Kind<T>,
): Promise<T | undefined> {
  return disown(
    connection,
    await connection.mergePatch(kind, ref, patch, { fieldManager: repairManager }),
    kind,
  );
}
