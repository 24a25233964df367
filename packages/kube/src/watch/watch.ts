import { messageOf } from "@berth/core/errors";
import { type Connection, hasStatus, type Log, silentLog } from "../connection/index.ts";
import { keyOf, type Kind, type KubeObject, slimMetadata } from "../objects/index.ts";
import { Cache } from "./cache.ts";
import { OwnWrites } from "./own-writes.ts";
import { covers, type Scope, selectionOf } from "./scope.ts";
import { Waiters } from "./waiters.ts";
import { type Report, runWatcher, type WatchTiming, watchTiming } from "./watcher.ts";

export interface WatchOptions {
  readonly signal: AbortSignal;
  readonly log?: Log;
  readonly timing?: WatchTiming;
}

const versionOf = ({ metadata }: KubeObject): bigint => BigInt(metadata.resourceVersion ?? 0);

/**
 * A slimmed copy of a kind's objects that keeps itself current. What its connection writes shows here
 * as soon as the write returns, so a reconciler never acts on a view from before its own write.
 */
export class Watch<T extends KubeObject> extends Cache<T> {
  readonly kind: Kind<T>;
  readonly #scope: Scope;
  readonly #log: Log;
  readonly #slim: (object: T) => T;
  readonly #own: OwnWrites = new OwnWrites();
  readonly #waiters: Waiters;
  #listing: Map<string, T> = new Map();
  #version = 0n;
  #phase: "starting" | "listed" | "following" | "absent" | "interrupted" = "starting";
  #problem: unknown;

  constructor(connection: Connection, kind: Kind<T>, scope: Scope, options: WatchOptions) {
    const { signal, log = silentLog, timing = watchTiming } = options;
    super(log);
    this.kind = kind;
    this.#scope = scope;
    this.#waiters = new Waiters(signal);
    this.#log = log;
    this.#slim = kind.slim ?? ((object) => ({ ...object, metadata: slimMetadata(object.metadata) }));
    const stop = connection.onWrite(({ apiVersion, plural }, object, gone) => {
      if (plural === kind.plural && apiVersion === kind.apiVersion) this.#wrote(object as T, gone);
    });
    const selection = { ...selectionOf(scope), signal };
    void runWatcher(connection, kind, selection, timing, (report) => this.#take(report)).then(() => {
      stop();
      this.#waiters.wake();
    });
  }

  /** A whole list has been seen, or the kind is known not to be served. Stays true. */
  get synced(): boolean {
    return this.#phase !== "starting";
  }

  /** Changes are not arriving. Even when false, only a fresh read proves that an object is gone. */
  get stale(): boolean {
    return this.#phase === "starting" || this.#phase === "interrupted";
  }

  /** A watch request is open. Unlike `stale`, this tells of one that the API server has put off after the list. */
  get following(): boolean {
    return this.#phase === "following";
  }

  /** The cluster does not serve this kind. The watch is empty, and fills once the CRD is installed. */
  get absent(): boolean {
    return this.#phase === "absent";
  }

  /** Why it is stale, once an attempt has failed. */
  get problem(): unknown {
    return this.#problem;
  }

  /** Waits through any number of failures. */
  whenSynced(signal?: AbortSignal): Promise<void> {
    return this.#waiters.until(() => this.synced, signal);
  }

  /** Waits for the first list, and throws while the watch is stale: for want of RBAC rights, say. */
  async current(signal?: AbortSignal): Promise<void> {
    await this.#waiters.until(() => !this.stale || this.#problem !== undefined, signal);
    if (this.stale) throw this.#problem;
  }

  /** Waits until all that others wrote before our own writes so far has arrived too. */
  settled(signal?: AbortSignal): Promise<void> {
    const areBrought = this.#own.soFar();
    return this.#waiters.until(() => this.synced && areBrought(this.#version), signal);
  }

  /** Waits until the stream has passed a version of an object in its scope. */
  reached(resourceVersion: string, signal?: AbortSignal): Promise<void> {
    return this.#waiters.until(() => this.#version >= BigInt(resourceVersion), signal);
  }

  #take(report: Report<T>): void {
    switch (report.type) {
      case "listing":
        // The list that starts now has every write made so far.
        this.#own.clear();
        this.#listing = new Map();
        break;
      case "page":
        for (const item of report.items) {
          const key: string = keyOf(item.metadata);
          const known: T | undefined = this.get(key);
          const same: boolean = known?.metadata.resourceVersion === item.metadata.resourceVersion;
          this.#listing.set(key, known && same ? known : this.#slim(item));
        }
        break;
      case "listed":
        this.#replace(BigInt(report.resourceVersion));
        this.#enter("listed");
        break;
      case "following":
        this.#enter("following");
        break;
      case "absent":
        this.#replace(0n);
        this.#enter("absent");
        break;
      case "failed":
        this.#fail(report.error);
        break;
      default: {
        const { type, object } = report;
        const key: string = keyOf(object.metadata);
        this.#version = versionOf(object);
        if (type !== "BOOKMARK" && this.#caughtUp(key, type === "DELETED" ? undefined : object)) {
          this.put(key, type === "DELETED" ? undefined : this.#slim(object));
        }
      }
    }
    this.#waiters.wake();
  }

  /** Whether what the stream says of `key` is no older than our own last write to it. */
  #caughtUp(key: string, object: T | undefined): boolean {
    return this.#own.isReached(key, object?.metadata.uid, this.#version);
  }

  #replace(version: bigint): void {
    const listed: Map<string, T> = this.#listing;
    this.#listing = new Map();
    this.#version = version;
    for (const key of new Set([...this.keys(), ...this.#own.keys()])) {
      if (!listed.has(key) && this.#caughtUp(key, undefined)) this.put(key, undefined);
    }
    for (const [key, object] of listed) if (this.#caughtUp(key, object)) this.put(key, object);
  }

  #wrote(object: T, gone: boolean): void {
    const key: string = keyOf(object.metadata);
    const { uid } = object.metadata;
    const known: T | undefined = this.get(key);
    if (gone) {
      if (!uid || known?.metadata.uid !== uid) return;
      this.#own.deleted(key, uid);
      return this.put(key, undefined);
    }
    const version: bigint = versionOf(object);
    if (version <= this.#version || (known && version <= versionOf(known))) return;
    if (this.#own.hasDeleted(key, uid) || !covers(this.#scope, object.metadata)) return;
    this.#own.wrote(key, version);
    this.put(key, this.#slim(object));
  }

  #enter(phase: "listed" | "following" | "absent"): void {
    if (phase === "absent" && !this.absent) this.#log.info({ kind: this.kind.kind }, "kind is not installed");
    this.#phase = phase;
    this.#problem = undefined;
  }

  #fail(error: unknown): void {
    const routine: boolean = hasStatus(error, 410) || messageOf(error) === messageOf(this.#problem);
    this.#log[routine ? "debug" : "warn"](
      { kind: this.kind.kind, error: messageOf(error) },
      "watch interrupted",
    );
    if (this.synced) this.#phase = "interrupted";
    this.#problem = error;
  }
}
