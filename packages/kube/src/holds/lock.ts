// The API server allocates and frees a Service's node ports before it stores an update, and undoes neither when the
// update then loses its version check. The ports that the loser added would be nobody's for up to nine minutes.
// So a writer first wins the hold with a write that changes no port, and the others keep off until it is done.
import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "../connection/index.ts";
import { type Service, services } from "../objects/index.ts";

export const lockAnnotation = "berth.dev/hold-writer";

/** A lock that has not moved for this long belongs to a writer that is gone. No clocks are compared. */
const abandonedAfterMs = 5000;

export function lockHolder(hold: Service | undefined): string | undefined {
  return hold?.metadata.annotations?.[lockAnnotation];
}

/** Fails with 409 if the hold has changed. The next full write of the hold ends the lock. */
export function lock(connection: Connection, { metadata }: Service, writer: string): Promise<Service> {
  const patch = {
    metadata: { resourceVersion: metadata.resourceVersion, annotations: { [lockAnnotation]: writer } },
  };
  return connection.mergePatch(services, metadata, patch);
}

/** A hold is made locked and empty: a create that loses to another has its ports for a moment, in their owner's way. */
export function locked(hold: Service, writer: string): Service {
  const annotations = { ...hold.metadata.annotations, [lockAnnotation]: writer };
  return { ...hold, metadata: { ...hold.metadata, annotations } };
}

/** Returns the hold once it has changed, or `taken` itself if its lock is abandoned. */
export async function outwait(
  taken: Service,
  read: () => Promise<Service | undefined>,
): Promise<Service | undefined> {
  const start: number = performance.now();
  for (let waited = 0; waited < abandonedAfterMs; waited = performance.now() - start) {
    await sleep(2 + waited / 10);
    const current: Service | undefined = await read();
    if (current?.metadata.resourceVersion !== taken.metadata.resourceVersion) return current;
  }
  return taken;
}
