import { messageOf } from "@berth/core/errors";
import type { Log } from "../connection/index.ts";
import { keyOf, type KubeObject, type Ref } from "../objects/index.ts";

/** `now` is undefined for a deletion and `before` for an addition. A recreated object is one and then the other. */
export type ChangeListener<T> = (key: string, now: T | undefined, before: T | undefined) => void;

/** Finds objects by something other than their name. */
export type Index<T> = (value: string) => T[];

/** Objects by key. They are shared by all readers: never change one. */
export class Cache<T extends KubeObject> {
  readonly #objects: Map<string, T> = new Map();
  readonly #listeners: Set<ChangeListener<T>> = new Set();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  get size(): number {
    return this.#objects.size;
  }

  get(ref: Ref | string): T | undefined {
    return this.#objects.get(typeof ref === "string" ? ref : keyOf(ref));
  }

  keys(): MapIterator<string> {
    return this.#objects.keys();
  }

  values(): MapIterator<T> {
    return this.#objects.values();
  }

  /** Calls `listener` now for each object already here, then after each change until `signal` aborts. */
  onChange(listener: ChangeListener<T>, signal?: AbortSignal): void {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
    for (const [key, object] of this.#objects) this.#call(listener, key, object, undefined);
  }

  /** Make it before the listeners that use it, since listeners run in order. */
  index(valuesOf: (object: T) => Iterable<string>, signal?: AbortSignal): Index<T> {
    const keys: Map<string, Set<string>> = new Map();
    this.onChange((key, now, before) => {
      for (const value of before ? valuesOf(before) : []) {
        keys.get(value)?.delete(key);
        if (keys.get(value)?.size === 0) keys.delete(value);
      }
      for (const value of now ? valuesOf(now) : [])
        keys.set(value, (keys.get(value) ?? new Set<string>()).add(key));
    }, signal);
    return (value) => [...(keys.get(value) ?? [])].flatMap((key) => this.#objects.get(key) ?? []);
  }

  protected put(key: string, now: T | undefined): void {
    const before: T | undefined = this.#objects.get(key);
    if (before && now && before.metadata.uid !== now.metadata.uid) {
      this.put(key, undefined);
      return this.put(key, now);
    }
    if (before?.metadata.resourceVersion === now?.metadata.resourceVersion) return;
    if (now) this.#objects.set(key, now);
    else this.#objects.delete(key);
    for (const listener of this.#listeners) this.#call(listener, key, now, before);
  }

  #call(listener: ChangeListener<T>, key: string, now: T | undefined, before: T | undefined): void {
    try {
      listener(key, now, before);
    } catch (error) {
      this.#log.error({ key, error: messageOf(error) }, "a change listener failed");
    }
  }
}
