import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { type Connection, hasStatus, KubeError, type Log, unless } from "@berth/kube/connection";
import { keyOf, type Kind, type KubeObject, type Metadata, type Ref } from "@berth/kube/objects";
import { type Scope, Watch } from "@berth/kube/watch";
import { Declined, Outdated } from "../publishing/back-end.ts";
import { type Marks, marksAnnotation, marksOf, marksText } from "./marks.ts";

const fenceAnnotation = "berth.dev/fence";
const managedBy = "app.kubernetes.io/managed-by";

/** On the objects that Berth makes, and deletes when it is done with them. */
export const ownLabels: Readonly<Record<string, string>> = { [managedBy]: "berth" };

export const isOwn = ({ metadata }: KubeObject): boolean => metadata.labels?.[managedBy] === "berth";

/** Says of a failed write whether it is to be redone, given up, or may yet land. */
export async function written<T>(
  request: Promise<T>,
  { kind }: Kind,
  ref: Ref,
  outdatedBy: number[] = [404, 409],
): Promise<T> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    const message = `Cannot write ${kind} ${keyOf(ref)}: ${error.message}`;
    if (outdatedBy.includes(error.status)) throw new Outdated(message);
    // A full node port range is a 500, though nothing is stored.
    if (hasStatus(error, 400, 403, 404, 413, 422) || /range is full/.test(message))
      throw new Declined(message, error);
    throw error;
  }
}

/** A back end's objects in a cluster: fresh reads, which are then watched, and writes with a version check. */
export class ClusterObjects {
  readonly connection: Connection;
  readonly #log: Log;
  readonly #watched = new Set<string>();
  #watcher: { readonly onChange: () => void; readonly signal: AbortSignal } | undefined;

  constructor(connection: Connection, log: Log) {
    this.connection = connection;
    this.#log = log;
  }

  /** From now on, whatever is read here is watched. */
  watch(onChange: () => void, signal: AbortSignal): void {
    setMaxListeners(0, signal);
    this.#watcher = { onChange, signal };
  }

  get<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T | undefined> {
    this.#follow(kind, ref);
    return this.connection.get(kind, ref);
  }

  list<T extends KubeObject>(kind: Kind<T>, label?: readonly [string, string]): Promise<T[]> {
    this.#follow(kind, label ? { labels: { [label[0]]: label[1] } } : {});
    return this.connection.list(kind, { labelSelector: label?.join("=") });
  }

  async create<T extends KubeObject>(kind: Kind<T>, object: T, marks: Marks): Promise<true> {
    const { labels } = object.metadata;
    const metadata: Metadata = {
      ...object.metadata,
      labels: { ...labels, ...ownLabels },
      annotations: { [marksAnnotation]: marksText(marks)! },
    };
    await written(this.connection.create(kind, { ...object, metadata }), kind, metadata, [409]);
    return true;
  }

  /** Merges `changes`, if any, and `marks` into the object. Says whether it wrote. */
  async update(
    kind: Kind,
    object: KubeObject,
    changes: object | undefined,
    marks: Marks,
    fence: boolean,
  ): Promise<boolean> {
    const { metadata } = object;
    const text: string | undefined = marksText(marks);
    const isChanged: boolean = changes !== undefined || text !== marksText(marksOf(object));
    // The fence is an annotation that this pass adds and the next one takes away.
    const hasFence: boolean = metadata.annotations?.[fenceAnnotation] !== undefined;
    if (!isChanged && !hasFence && !fence) return false;
    const annotations = {
      [marksAnnotation]: text ?? null,
      [fenceAnnotation]: isChanged || hasFence ? null : randomUUID(),
    };
    const patch: object = {
      ...changes,
      metadata: { resourceVersion: metadata.resourceVersion, annotations },
    };
    const request: Promise<KubeObject> = this.connection.mergePatch(kind, metadata, patch);
    // Where no write is allowed, there is none to fence off.
    return (await written(isChanged ? request : unless(request, 400, 403), kind, metadata)) !== undefined;
  }

  async delete(kind: Kind, { metadata }: KubeObject): Promise<boolean> {
    if (metadata.deletionTimestamp) return false;
    await written(
      this.connection.delete(kind, metadata, { resourceVersion: metadata.resourceVersion }),
      kind,
      metadata,
    );
    return true;
  }

  #follow(kind: Kind, scope: Scope): void {
    const key: string = JSON.stringify([kind.apiVersion, kind.plural, scope]);
    if (!this.#watcher || this.#watched.has(key)) return;
    this.#watched.add(key);
    const { onChange, signal } = this.#watcher;
    // The watch only says when to read again, so it keeps next to nothing.
    const slim = ({ metadata: { namespace, name, uid, resourceVersion } }: KubeObject): KubeObject => ({
      metadata: { namespace, name, uid, resourceVersion },
    });
    const watch = new Watch(this.connection, { ...kind, slim }, scope, { signal, log: this.#log });
    watch.onChange(onChange, signal);
    // An object deleted between the read and the watch's first list is no change to the watch.
    watch.whenSynced(signal).then(onChange, () => {});
  }
}
