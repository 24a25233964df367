import { OrderedMap } from "@js-sdsl/ordered-map";

/** Strings in code-unit order. */
export class OrderedSet {
  readonly #tree = new OrderedMap<string, undefined>();

  add(item: string): void {
    this.#tree.setElement(item, undefined);
  }

  delete(item: string): void {
    this.#tree.eraseElementByKey(item);
  }

  /** The items greater than `item`. The set must not change while this is iterated. */
  *after(item: string): Iterable<string> {
    const end = this.#tree.end();
    for (const at = this.#tree.upperBound(item); !at.equals(end); at.next()) yield at.pointer[0];
  }
}
