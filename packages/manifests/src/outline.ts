import { type Event, EVENT_ID, getScalarValue } from "js-yaml";

/** Keys and list positions, from a document down to one value. */
export type Path = readonly string[];

/** The path of a field written like `spec.ports[0].nodePort` or `metadata.annotations["a.b/c"]`. */
export function pathOf(field: string): Path {
  return Array.from(field.matchAll(/\["([^"]*)"\]|[^.[\]]+/g), ([plain, quoted]) => quoted ?? plain);
}

interface Child {
  readonly key: string;
  /** The event that starts its entry: the key, in a mapping. */
  readonly entry: number;
  readonly node: number;
}

/** Finds where things are written, from a parser's events. It looks only into the nodes that it is asked about. */
export class Outline {
  readonly #text: string;
  readonly #events: readonly Event[];
  readonly #children = new Map<number, Map<string, Child>>();

  constructor(text: string, events: readonly Event[]) {
    this.#text = text;
    this.#events = events;
  }

  /** The offset of `path`, or of as much of it as is written in place and not through an alias. */
  offsetOf(document: number, path: Path): number {
    let [node, offset] = [-1, 0];
    for (const key of [String(document), "0", ...path]) {
      let children: Map<string, Child> | undefined = this.#children.get(node);
      if (!children) {
        children = new Map(Array.from(this.#within(node), (child) => [child.key, child]));
        this.#children.set(node, children);
      }
      const child: Child | undefined = children.get(key) ?? children.get("<<");
      if (!child) break;
      node = child.node;
      offset = Math.max(offset, this.#offset(child.entry));
    }
    return offset;
  }

  /** Each key that a mapping has more than once. `top`: the mapping is a whole document. */
  *repeatedKeys(): Iterable<{ key: string; offset: number; top: boolean }> {
    for (const [node, { type }] of this.#events.entries()) {
      if (type !== EVENT_ID.MAPPING) continue;
      const top: boolean = this.#events[node - 1]!.type === EVENT_ID.DOCUMENT;
      const seen = new Set<string>();
      for (const { key, entry } of this.#within(node)) {
        if (seen.has(key)) yield { key, offset: this.#offset(entry), top };
        seen.add(key);
      }
    }
  }

  /** The children of the node that starts at an event; -1 stands for the stream of documents. */
  *#within(parent: number): Iterable<Child> {
    const events: readonly Event[] = this.#events;
    const type: Event["type"] | undefined = events[parent]?.type;
    if (type === EVENT_ID.SCALAR || type === EVENT_ID.ALIAS) return;
    for (let entry = parent + 1, position = 0; events[entry] && events[entry]!.type !== EVENT_ID.POP;) {
      const first: Event = events[entry]!;
      const node: number = type === EVENT_ID.MAPPING ? this.#after(entry) : entry;
      const named: boolean = type === EVENT_ID.MAPPING && first.type === EVENT_ID.SCALAR;
      yield { key: named ? getScalarValue(this.#text, first as never) : String(position++), entry, node };
      entry = this.#after(node);
    }
  }

  #after(node: number): number {
    let depth = 0;
    do {
      const { type } = this.#events[node++]!;
      if (type === EVENT_ID.POP) depth--;
      else if (type !== EVENT_ID.SCALAR && type !== EVENT_ID.ALIAS) depth++;
    } while (depth > 0);
    return node;
  }

  #offset(index: number): number {
    const event: Event = this.#events[index]!;
    if (event.type === EVENT_ID.SCALAR) return event.valueStart;
    if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
    return "start" in event ? event.start : 0;
  }
}
