// Berth owns no field of another's Service. If it did, the next server-side apply of that field would conflict.
import { repairManager } from "@berth/core/nodeports";
import { type Connection, hasStatus, type PatchOperation } from "../connection/index.ts";
import { type Ref, type Service, services } from "../objects/index.ts";

const attempts = 5;

/**
 * Removes Berth's `managedFields` entry from a Service as the API server returned it. That takes a write of its
 * own, since the entry is added after a patch is applied. Returns the Service, unless it is gone.
 */
export async function disown(connection: Connection, written: Service): Promise<Service | undefined> {
  let service: Service | undefined = written;
  for (let attempt = 1; service; attempt++) {
    const index: number =
      service.metadata.managedFields?.findIndex(({ manager }) => manager === repairManager) ?? -1;
    if (index < 0) break;
    const path = `/metadata/managedFields/${index}`;
    const patch: PatchOperation[] = [
      { op: "test", path: `${path}/manager`, value: repairManager },
      { op: "remove", path },
    ];
    try {
      return await connection.jsonPatch(services, service.metadata, patch, { fieldManager: repairManager });
    } catch (error) {
      if (!hasStatus(error, 404, 422) || attempt === attempts) throw error;
      service = await connection.get(services, service.metadata);
    }
  }
  return service;
}

/** A merge patch that leaves Berth owning nothing. If Berth stops half way, the controller finishes. */
export async function patchUnowned(
  connection: Connection,
  ref: Ref,
  patch: object,
): Promise<Service | undefined> {
  return disown(
    connection,
    await connection.mergePatch(services, ref, patch, { fieldManager: repairManager }),
  );
}
