// Changes keys in a YAML text by splicing it, so that all else stays byte for byte.
import { isMap, type Item, type MapNode } from "./yaml-layout.ts";

/** A value to set. It is written as JSON, which YAML reads the same way. */
export interface Leaf {
  readonly value: string | number;
  /** Added to the line, where the line ends after the value. */
  readonly comment?: string;
}

/** By key: what to set, null to remove, or a patch of the map under it. */
export type Patch = Map<string, Patch | Leaf | null>;

type Splice = readonly [from: number, to: number, text: string];

/** These comments, on the key of a map, say what to put back when its last entry goes. */
const created = "# added by berth";
const displaced = "# berth replaced: ";

function additions(patch: Patch): [string, Patch | Leaf][] {
  return [...patch].filter(
    (entry): entry is [string, Patch | Leaf] =>
      entry[1] !== null && (!(entry[1] instanceof Map) || additions(entry[1]).length > 0),
  );
}

function flowItems(entries: [string, Patch | Leaf][]): string[] {
  return entries.map(
    ([key, change]) =>
      `${JSON.stringify(key)}: ${change instanceof Map ? `{${flowItems(additions(change)).join(", ")}}` : JSON.stringify(change.value)}`,
  );
}

class Editor {
  readonly #text: string;
  readonly #newline: string;
  /** One level of indentation, as the document has it. */
  #step = "  ";

  constructor(text: string) {
    this.#text = text;
    this.#newline = /\r?\n/.exec(text)?.[0] ?? "\n";
  }

  /** `emptied`: no item is left. */
  map(map: MapNode, patch: Patch): { splices: Splice[]; emptied: boolean } {
    const splices: Splice[] = [];
    const fresh: Patch = new Map(patch);
    const gone = new Set<Item>();
    for (const item of map.items) {
      const change: Patch | Leaf | null | undefined = patch.get(item.name);
      if (change === undefined) continue;
      fresh.delete(item.name);
      const inner: Splice[] | null = change && this.#value(item, change, map.flow === true);
      if (inner) splices.push(...inner);
      else gone.add(item);
    }
    const added: [string, Patch | Leaf][] = additions(fresh);
    const own: Splice[] = map.flow ? this.#flow(map, gone, added) : this.#block(map, gone, added);
    return { splices: [...splices, ...own], emptied: gone.size === map.items.length && added.length === 0 };
  }

  /** Null: the item is a map that Berth made and has now emptied. */
  #value(item: Item, change: Patch | Leaf, inFlow: boolean): Splice[] | null {
    const { key, value } = item;
    const { from, to } = value;
    const colon: number = this.#text.indexOf(":", key.to) + 1;
    if (!(change instanceof Map)) {
      const json: string = JSON.stringify(change.value);
      return [from === to ? [colon, colon, ` ${json}`] : [from, to, json]];
    }

    const added: [string, Patch | Leaf][] = additions(change);
    const isInline: boolean = !this.#text.slice(colon, to).includes("\n");
    if (isMap(value) && (value.items.length > 0 || inFlow || !isInline)) {
      if (!value.flow)
        this.#step = this.#indent(value.items[0]!).slice(this.#indent(item).length) || this.#step;
      const { splices, emptied } = this.map(value, change);
      if (!emptied || value.flow) return splices;
      const rest: string = this.#text.slice(colon, this.#lineEnd(colon));
      if (rest.trim() === created) return null;
      const at: number = rest.indexOf(displaced);
      return at < 0 ? splices : [...splices, [colon + at, colon + at + displaced.length, ""]];
    }

    if (added.length === 0) return [];
    if (inFlow) return [[from, to, `{${flowItems(added).join(", ")}}`]];
    // The value is `{}`, `null` or nothing. It is commented out, and a block follows.
    const end: number = this.#lineEnd(from < to ? to : colon);
    const block: Splice = [end, end, this.#lines(added, this.#indent(item) + this.#step)];
    return from < to ? [[from, from, displaced], block] : [block];
  }

  #block({ items }: MapNode, gone: ReadonlySet<Item>, added: [string, Patch | Leaf][]): Splice[] {
    const splices: Splice[] = [...gone].map((item) => {
      const start: number = this.#lineStart(item.key.from);
      return [start - (this.#text[start - 2] === "\r" ? 2 : 1), this.#itemEnd(item), ""];
    });
    const end: number = this.#itemEnd(items.at(-1)!);
    return [...splices, [end, end, this.#lines(added, this.#indent(items[0]!))]];
  }

  /** New items go first, so that no other line needs a comma. */
  #flow({ items, from, to }: MapNode, gone: ReadonlySet<Item>, added: [string, Patch | Leaf][]): Splice[] {
    const splices: Splice[] = [];
    const commaAfter = (item: Item): string | undefined =>
      /^\s*,\s*/.exec(this.#text.slice(item.value.to, to))?.[0];
    const kept: Item[] = items.filter((item) => !gone.has(item));
    const start: number = items[0]?.key.from ?? from + 1;
    const ownLine: boolean = this.#text.slice(this.#lineStart(start), start).trim() === "";
    const comma: string = ownLine
      ? `,${this.#newline}${this.#text.slice(this.#lineStart(start), start)}`
      : ", ";
    if (added.length > 0)
      splices.push([start, start, flowItems(added).join(comma) + (kept.length > 0 ? comma : "")]);

    for (const item of gone)
      splices.push([item.key.from, item.value.to + (commaAfter(item)?.length ?? 0), ""]);
    const last: Item | undefined = kept.at(-1);
    if (last && last !== items.at(-1) && !commaAfter(items.at(-1)!)) {
      splices.push([last.value.to, last.value.to + (commaAfter(last)?.length ?? 0), ""]);
    }
    return splices;
  }

  /** Each line begins with its line break, so a text that does not end in one still does not. */
  #lines(added: [string, Patch | Leaf][], indent: string): string {
    return added
      .map(([key, change]) => {
        const head = `${this.#newline}${indent}${/^[a-z]+$/i.test(key) ? key : JSON.stringify(key)}:`;
        if (change instanceof Map)
          return `${head} ${created}${this.#lines(additions(change), indent + this.#step)}`;
        return `${head} ${JSON.stringify(change.value)}${change.comment ? ` # ${change.comment}` : ""}`;
      })
      .join("");
  }

  #indent({ key }: Item): string {
    return /^ */.exec(this.#text.slice(this.#lineStart(key.from), key.from))![0];
  }

  #itemEnd(item: Item): number {
    return this.#lineEnd(item.value.to);
  }

  #lineStart(at: number): number {
    return this.#text.lastIndexOf("\n", at - 1) + 1;
  }

  #lineEnd(at: number): number {
    const end: number = this.#text.indexOf("\n", at);
    return end < 0 ? this.#text.length : end - (this.#text[end - 1] === "\r" ? 1 : 0);
  }
}

/** Patches `root`, a map parsed from `text`. Anchors and rare layouts can defeat it: check what it returns. */
export function editYaml(text: string, root: MapNode, patch: Patch): string {
  let edited = "";
  let at = 0;
  for (const [from, to, inserted] of new Editor(text)
    .map(root, patch)
    .splices.toSorted((a, b) => a[0] - b[0])) {
    edited += text.slice(at, Math.max(at, from)) + inserted;
    at = Math.max(at, to);
  }
  return edited + text.slice(at);
}
