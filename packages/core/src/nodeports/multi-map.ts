const none: readonly never[] = [];

/** A few values under each key. A list that `get` returned never changes afterwards. */
export class MultiMap<Key, Value> {
  readonly #lists = new Map<Key, readonly Value[]>();

  get(key: Key): readonly Value[] {
    return this.#lists.get(key) ?? none;
  }

  keys(): Iterable<Key> {
    return this.#lists.keys();
  }

  add(key: Key, value: Value): void {
    this.#lists.set(key, this.get(key).concat([value]));
  }

  delete(key: Key, value: Value): void {
    const rest: Value[] = this.get(key).filter((each) => each !== value);
    if (rest.length > 0) this.#lists.set(key, rest);
    else this.#lists.delete(key);
  }
}
