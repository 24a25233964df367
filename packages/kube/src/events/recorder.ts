import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { messageOf } from "@berth/core/errors";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { type Connection, hasStatus, isInDoubt, type Log, silentLog } from "../connection/index.ts";
import { type Event, events, keyOf, type Kind, type Ref } from "../objects/index.ts";
import { delayAfter, pause } from "../queue/index.ts";

/** An object's `metadata`. `kubectl describe` finds Events by UID, so give it where it is known. */
export type Subject = Ref & { readonly uid?: string | undefined };

const backlogLimit = 10_000;
/** Some two minutes of tries, which outlast a restart of the API server. */
const retries = { most: 10, firstMs: 500, longestMs: 30_000 } as const;

/** The Event is there already, or its namespace is going or gone. */
function isNeedless(error: unknown): boolean {
  if (hasStatus(error, 403)) return error.causes.some(({ reason }) => reason === "NamespaceTerminating");
  return hasStatus(error, 404, 409);
}

/** Leaves Events on objects, in the background. Saying the same thing of the same object again writes nothing. */
export class EventRecorder {
  readonly #connection: Connection;
  readonly #component: string;
  readonly #log: Log;
  readonly #said: LRUCache<string, true> = new LRUCache({ max: backlogLimit, ttl: 3_600_000 });
  readonly #limit: LimitFunction = pLimit(4);
  readonly #pending: Set<Promise<void>> = new Set();
  readonly #hurry = new AbortController();

  constructor(connection: Connection, component: string, log: Log = silentLog) {
    this.#connection = connection;
    this.#component = component;
    this.#log = log;
    setMaxListeners(0, this.#hurry.signal);
  }

  normal(kind: Kind, subject: Subject, reason: string, message: string): void {
    this.#record(kind, subject, { type: "Normal", reason, message });
  }

  warning(kind: Kind, subject: Subject, reason: string, message: string): void {
    this.#record(kind, subject, { type: "Warning", reason, message });
  }

  /** Resolves when every Event so far has been written or has failed. From now on, none is tried again. */
  async flush(): Promise<void> {
    this.#hurry.abort();
    await Promise.all(this.#pending);
  }

  #record(
    { apiVersion, kind }: Kind,
    { namespace, name, uid }: Subject,
    what: Pick<Event, "type" | "reason" | "message">,
  ): void {
    const involvedObject = { apiVersion, kind, namespace, name, uid };
    // The name follows from the content, so that a restarted process does not say it again either.
    const digest: string = createHash("sha256")
      .update(JSON.stringify([involvedObject, what]))
      .digest("hex")
      .slice(0, 16);
    if (this.#said.has(digest)) return;
    this.#log.info({ kind, object: keyOf(involvedObject), reason: what.reason }, what.message);
    if (this.#pending.size >= backlogLimit) return;
    this.#said.set(digest, true);
    const now: string = new Date().toISOString();
    const event: Event = {
      metadata: {
        namespace: namespace ?? "default",
        name: `${name.slice(0, 200).replace(/[.-]+$/, "")}.${digest}`,
      },
      involvedObject,
      ...what,
      source: { component: this.#component },
      count: 1,
      firstTimestamp: now,
      lastTimestamp: now,
    };
    const write: Promise<void> = this.#write(event)
      .catch((error: unknown) => {
        if (isNeedless(error)) return;
        this.#said.delete(digest);
        this.#log.warn(
          { kind, object: keyOf(involvedObject), error: messageOf(error) },
          "cannot leave an Event",
        );
      })
      .finally(() => this.#pending.delete(write));
    this.#pending.add(write);
  }

  async #write(event: Event): Promise<void> {
    const { signal } = this.#hurry;
    for (let failures = 1; ; failures++) {
      try {
        await this.#limit(() => this.#connection.create(events, event));
        return;
      } catch (error) {
        if (!isInDoubt(error) || failures > retries.most || signal.aborted) throw error;
        await pause(delayAfter(failures, retries), signal);
      }
    }
  }
}
