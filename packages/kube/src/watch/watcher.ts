import { type Connection, hasStatus, KubeError, type Selection } from "../connection/index.ts";
import type { Kind, KubeObject } from "../objects/index.ts";
import { type Backoff, delayAfter, pause } from "../queue/index.ts";

export interface WatchTiming {
  /** How long the API server is asked to keep one request open. */
  readonly requestSeconds: number;
  /** A request still open this long after it should have ended has gone silent. */
  readonly graceMs: number;
  readonly backoff: Backoff;
}

export const watchTiming: WatchTiming = {
  requestSeconds: 30,
  graceMs: 5000,
  backoff: { firstMs: 100, longestMs: 5000 },
};

/** What a watcher reports. A list counts only once it is whole. */
export type Report<T> =
  | { readonly type: "listing" }
  | { readonly type: "page"; readonly items: T[] }
  | { readonly type: "listed"; readonly resourceVersion: string }
  | { readonly type: "following" }
  | { readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK"; readonly object: T }
  | { readonly type: "absent" }
  | { readonly type: "failed"; readonly error: unknown };

type State = { readonly name: "list" } | { readonly name: "follow"; readonly resourceVersion: string };

/** The API server cannot go on from this version. */
function needsList(error: unknown): boolean {
  if (!(error instanceof KubeError)) return false;
  return (
    [400, 404, 410].includes(error.status) ||
    error.causes.some(({ reason }) => reason === "ResourceVersionTooLarge")
  );
}

/** Lists, then follows changes, until the selection's signal aborts. No failure ends it. */
export async function runWatcher<T extends KubeObject>(
  connection: Connection,
  kind: Kind<T>,
  selection: Selection & { readonly signal: AbortSignal },
  timing: WatchTiming,
  report: (report: Report<T>) => void,
): Promise<void> {
  let state = { name: "list" } as State;
  let failures = 0;

  async function list(): Promise<void> {
    let resourceVersion = "";
    report({ type: "listing" });
    for await (const page of connection.pages(kind, selection)) {
      report({ type: "page", items: page.items });
      resourceVersion = page.resourceVersion;
    }
    report({ type: "listed", resourceVersion });
    state = { name: "follow", resourceVersion };
  }

  /** After a restore of etcd, a watch from a version that is now in the future is accepted, and brings nothing. */
  async function checkNotAhead(resourceVersion: string): Promise<void> {
    const page = await connection.pages(kind, { ...selection, limit: 1, metadataOnly: true }).next();
    if (page.done || BigInt(page.value.resourceVersion) >= BigInt(resourceVersion)) return;
    throw new KubeError({
      code: 410,
      message: `The cluster has gone back before version ${resourceVersion}.`,
    });
  }

  async function follow(resourceVersion: string): Promise<void> {
    if (failures > 0) await checkNotAhead(resourceVersion);
    const { requestSeconds: timeoutSeconds, graceMs } = timing;
    const timeoutMs: number = timeoutSeconds * 1000 + graceMs;
    const start: number = performance.now();
    const events = await connection.changes(kind, {
      ...selection,
      resourceVersion,
      timeoutSeconds,
      timeoutMs,
    });
    report({ type: "following" });
    for await (const event of events) {
      if (event.type === "ERROR") throw new KubeError(event.object);
      failures = 0;
      report(event);
      state = { name: "follow", resourceVersion: event.object.metadata.resourceVersion! };
    }
    if (performance.now() - start < 500)
      throw new KubeError({ code: 0, message: "The watch ended at once." });
    failures = 0;
  }

  while (!selection.signal.aborted) {
    try {
      await (state.name === "list" ? list() : follow(state.resourceVersion));
    } catch (error) {
      if (selection.signal.aborted) return;
      report(state.name === "list" && hasStatus(error, 404) ? { type: "absent" } : { type: "failed", error });
      if (needsList(error)) state = { name: "list" };
      const askedMs: number = hasStatus(error, 429) ? (error.details.retryAfterSeconds ?? 0) * 1000 : 0;
      await pause(Math.max(askedMs, delayAfter(++failures, timing.backoff)), selection.signal);
    }
  }
}
