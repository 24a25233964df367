import { keyOf, type Kind, type KubeObject, pools } from "@berth/kube/objects";
import type { Context } from "../feature.ts";

/** Says, in the log and in Events on the object and its pool, that another program assigns in Berth's place. */
export function reportOtherAllocator(
  { events, log, watches }: Context,
  kind: Kind,
  object: KubeObject,
  { pool, cause, wayOut }: { pool: string | undefined; cause: string; wayOut: string },
): void {
  log.warn(
    { kind: kind.kind, object: keyOf(object.metadata), pool },
    `another allocator is at work: ${cause}`,
  );
  events.warning(kind, object.metadata, "OtherAllocator", `${cause} ${wayOut}`);
  const resource = pool === undefined ? undefined : watches.of(pools).get(pool);
  if (!resource) return;
  const message = `Another allocator assigns to ${kind.kind}s that this pool serves; their Events say what. ${wayOut}`;
  events.warning(pools, resource.metadata, "OtherAllocator", message);
}
