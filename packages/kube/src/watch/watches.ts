import { setMaxListeners } from "node:events";
import type { Connection } from "../connection/index.ts";
import type { Kind, KubeObject } from "../objects/index.ts";
import type { Scope } from "./scope.ts";
import { Watch, type WatchOptions } from "./watch.ts";

/** A process's watches. Each starts when first asked for, so a kind nobody asks for needs no rights. */
export class Watches {
  readonly #connection: Connection;
  readonly #options: WatchOptions;
  readonly #started: Map<string, Watch<KubeObject>> = new Map();

  constructor(connection: Connection, options: WatchOptions) {
    this.#connection = connection;
    this.#options = options;
    setMaxListeners(0, options.signal);
  }

  /** The same watch for the same kind and scope. */
  of<T extends KubeObject>(kind: Kind<T>, scope: Scope = {}): Watch<T> {
    const key: string = JSON.stringify([
      kind.apiVersion,
      kind.plural,
      scope.namespace,
      scope.name,
      scope.labels,
    ]);
    if (!this.#started.has(key))
      this.#started.set(key, new Watch<KubeObject>(this.#connection, kind, scope, this.#options));
    return this.#started.get(key) as unknown as Watch<T>;
  }

  all(): Watch<KubeObject>[] {
    return [...this.#started.values()];
  }
}
