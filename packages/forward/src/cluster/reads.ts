import { setMaxListeners } from "node:events";
import type { Connection, Log } from "@berth/kube/connection";
import { keyOf, type Kind, type KubeObject, type Ref } from "@berth/kube/objects";
import { covers, type Scope, Watch } from "@berth/kube/watch";

/** One object, or a list. */
interface View {
  readonly kind: Kind;
  readonly scope: Scope;
  /** As last read or written, by key. */
  objects: Map<string, KubeObject>;
  isWatched: boolean;
}

/** The watch only says when to read again, so it keeps next to nothing. */
const slim = ({ metadata: { namespace, name, uid, resourceVersion } }: KubeObject): KubeObject => ({
  metadata: { namespace, name, uid, resourceVersion },
});

/** What a back end knows of a cluster: each thing is read once, and then follows the back end's own writes. */
export class ClusterReads {
  readonly connection: Connection;
  readonly #log: Log;
  readonly #answers = new Map<string, Promise<unknown>>();
  readonly #views = new Map<string, View>();
  readonly #writes = new Set<Promise<unknown>>();
  #watcher: { readonly onChange: () => void; readonly signal: AbortSignal } | undefined;

  constructor(connection: Connection, log: Log) {
    this.connection = connection;
    this.#log = log;
  }

  /** From now on, what `get` and `list` read is watched for the changes of others. */
  watch(onChange: () => void, signal: AbortSignal): void {
    setMaxListeners(0, signal);
    this.#watcher = { onChange, signal };
  }

  /** Has everything read afresh. */
  expire(): void {
    this.#answers.clear();
  }

  /** For what is neither watched nor written. */
  once<T>(key: string, read: (connection: Connection) => Promise<T>): Promise<T> {
    if (!this.#answers.has(key)) this.#answers.set(key, read(this.connection));
    return this.#answers.get(key) as Promise<T>;
  }

  async get<T extends KubeObject>(kind: Kind<T>, { namespace, name }: Ref): Promise<T | undefined> {
    const read = async (): Promise<T[]> =>
      [(await this.connection.get(kind, { namespace, name })) ?? []].flat() as T[];
    return (await this.#view(kind, { namespace, name }, read))[0];
  }

  /** In the order of their keys, so that every process sees the same one first. */
  list<T extends KubeObject>(kind: Kind<T>, label?: readonly [string, string]): Promise<T[]> {
    const scope: Scope = label ? { labels: { [label[0]]: label[1] } } : {};
    return this.#view(kind, scope, () => this.connection.list(kind, { labelSelector: label?.join("=") }));
  }

  /** Takes in a write of `object`. `request` gives what is then stored, or nothing for a deletion. */
  note(kind: Kind, object: KubeObject, request: Promise<KubeObject | undefined>): Promise<void> {
    const noted: Promise<void> = request
      .then((stored) => {
        for (const view of this.#views.values()) {
          if (view.kind.plural !== kind.plural || !covers(view.scope, (stored ?? object).metadata)) continue;
          if (stored) view.objects.set(keyOf(object.metadata), stored);
          else view.objects.delete(keyOf(object.metadata));
        }
      })
      .finally(() => this.#writes.delete(noted));
    this.#writes.add(noted);
    return noted;
  }

  async #view<T extends KubeObject>(kind: Kind<T>, scope: Scope, read: () => Promise<T[]>): Promise<T[]> {
    const key: string = JSON.stringify([kind.apiVersion, kind.plural, scope]);
    const view: View = this.#views.get(key) ?? { kind, scope, objects: new Map(), isWatched: false };
    this.#views.set(key, view);
    this.#follow(view);
    const answer: Promise<Map<string, T>> = this.once(
      key,
      async () => new Map((await read()).map((object) => [keyOf(object.metadata), object])),
    );
    const objects: Map<string, T> = await answer;
    // The read of a turn that failed may end after that of the next.
    if (this.#answers.get(key) === answer) view.objects = objects;
    return [...objects.keys()].toSorted().map((name) => objects.get(name)!);
  }

  #follow(view: View): void {
    if (!this.#watcher || view.isWatched) return;
    view.isWatched = true;
    const { onChange, signal } = this.#watcher;
    const watch = new Watch(this.connection, { ...view.kind, slim }, view.scope, { signal, log: this.#log });
    const compare = async (key: string): Promise<void> => {
      // A watch can bring a write before its answer does.
      await Promise.allSettled(this.#writes);
      if (watch.get(key)?.metadata.resourceVersion !== view.objects.get(key)?.metadata.resourceVersion)
        onChange();
    };
    watch.onChange((key) => void compare(key), signal);
    // An object deleted between the read and the watch's first list is no change to the watch.
    watch.whenSynced(signal).then(onChange, () => {});
  }
}
