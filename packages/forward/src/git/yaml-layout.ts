// Where each node of a YAML text is written. The parser's events give no ends, and no place for an empty value.
import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  getScalarValue,
  SCALAR_STYLE,
  type ScalarEvent,
} from "js-yaml";

/** It ends with its last value, before any comment. An empty value has no length, and follows its colon or dash. */
export interface Node {
  readonly from: number;
  readonly to: number;
  /** Only a map has them. */
  readonly items?: readonly Item[];
  readonly flow?: boolean;
}

export interface Item {
  /** The key as text, with a number in its usual spelling. */
  readonly name: string;
  readonly key: Node;
  readonly value: Node;
}

export type MapNode = Node & { readonly items: readonly Item[] };

export const isMap = (node: Node | undefined): node is MapNode => node?.items !== undefined;

const blank = /\s*(?:#.*\s*)*/y;

class Walk {
  readonly #text: string;
  readonly #events: readonly Event[];
  #next = 0;
  /** The end of all that has been read. */
  #at = 0;

  constructor(text: string, events: readonly Event[]) {
    this.#text = text;
    this.#events = events;
  }

  documents(): Node[] {
    const roots: Node[] = [];
    for (; this.#events[this.#next++]; this.#next++) roots.push(this.#node());
    return roots;
  }

  #node(): Node {
    const event = this.#events[this.#next++] as Extract<Event, { anchorStart: number }>;
    if (event.type === EVENT_ID.ALIAS) return this.#span(event.anchorStart - 1, event.anchorEnd);
    this.#at = Math.max(this.#at, event.anchorEnd, event.tagEnd);
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event);

    const flow: boolean = event.style === COLLECTION_STYLE.FLOW;
    const items: Item[] | undefined = event.type === EVENT_ID.MAPPING ? [] : undefined;
    this.#at = Math.max(this.#at, event.start);
    // A pair in a flow list is a map with no braces.
    const isBracketed: boolean = flow && this.#pass(items ? "{" : "[");
    while (this.#events[this.#next]!.type !== EVENT_ID.POP) {
      if (items) items.push(this.#item());
      else {
        if (!flow) this.#pass("-");
        this.#node();
      }
      if (isBracketed) this.#pass(",");
    }
    this.#next++;
    if (isBracketed) this.#pass(items ? "}" : "]");
    return { from: event.start, to: this.#at, items, flow };
  }

  #item(): Item {
    const event: Event = this.#events[this.#next]!;
    const key: Node = this.#node();
    const name: string = event.type === EVENT_ID.SCALAR ? getScalarValue(this.#text, event) : "";
    const isNumber: boolean =
      event.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN && /^\+?\d+$/.test(name);
    this.#pass(":");
    return { name: isNumber ? String(Number(name)) : name, key, value: this.#node() };
  }

  #scalar({ style, valueStart, valueEnd, chomping }: ScalarEvent): Node {
    if (valueStart < 0) return this.#span(this.#at, this.#at);
    if (style === SCALAR_STYLE.PLAIN) return this.#span(valueStart, valueEnd);
    if (style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED)
      return this.#span(valueStart - 1, valueEnd + 1);
    // A block begins at its header. The blank lines after it are a part of it only if it keeps them.
    const from: number = this.#significant();
    const written: string = this.#text.slice(from, valueEnd);
    return this.#span(
      from,
      from + (chomping === CHOMPING_MODE.KEEP ? written.replace(/\r?\n$/, "") : written.trimEnd()).length,
    );
  }

  #span(from: number, to: number): Node {
    this.#at = to;
    return { from, to };
  }

  /** Steps over `mark` if it comes next. */
  #pass(mark: string): boolean {
    const at: number = this.#significant();
    if (this.#text[at] === mark) this.#at = at + 1;
    return this.#text[at] === mark;
  }

  #significant(): number {
    blank.lastIndex = this.#at;
    blank.test(this.#text);
    return blank.lastIndex;
  }
}

/** The root of each document. */
export function layoutOf(text: string, events: readonly Event[]): Node[] {
  return new Walk(text, events).documents();
}
