import { type Connection, unless } from "../connection/index.ts";
import type { Kind, KubeObject } from "../objects/index.ts";

/** Keeps a resource until its values are released. */
export const finalizer = "berth.dev/release";

/** Returns the object with or without the finalizer, or undefined if it has changed or gone since it was read. */
export async function setFinalizer<T extends KubeObject>(
  connection: Connection,
  kind: Kind<T>,
  object: T,
  wanted: boolean,
): Promise<T | undefined> {
  const { finalizers: before = [], resourceVersion } = object.metadata;
  if (before.includes(finalizer) === wanted) return object;
  const finalizers: string[] = wanted ? [...before, finalizer] : before.filter((name) => name !== finalizer);
  return unless(
    connection.mergePatch(kind, object.metadata, { metadata: { finalizers, resourceVersion } }),
    404,
    409,
  );
}
