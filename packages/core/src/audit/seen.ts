import { objectKey, type Place, type Use } from "../uses/index.ts";
import type { Value } from "../values/index.ts";

/** Where an object is written. */
export interface Origin {
  readonly file: string;
  lineOf(field: string): number;
}

/** An object that the audit has seen, in a cluster or in a file. */
export interface Seen<T = unknown> {
  readonly place: Place;
  readonly object: T;
  readonly origin?: Origin;
  /** Whether an API server has accepted it: it comes from a cluster, or from a dump of one. */
  readonly stored: boolean;
  /** Fields that a manifest leaves out, and that keep their values from the cluster. */
  readonly kept?: ReadonlySet<string>;
}

/** A use, with the object that it was seen on. */
export interface SeenUse<V extends Value = Value, T = unknown> extends Use<V> {
  readonly on: Seen<T>;
}

/** A field of an object, with its file and line. Finding a line costs a parse, so do this only for a report. */
export function placeIn({ place, origin, kept }: Seen, field?: string): Place {
  const written: boolean = origin !== undefined && !kept?.has(field ?? "");
  return {
    ...place,
    ...(field && { field }),
    ...(written && { file: origin!.file, line: origin!.lineOf(field ?? "") }),
  };
}

export function holderOf({ on, place }: SeenUse): Place {
  return placeIn(on, place.field);
}

/** The items that have the same key as another, in their groups. */
export function repeats<T>(items: Iterable<T>, keyOf: (item: T) => Value): T[][] {
  return [...groupBy(items, keyOf).values()].filter((group) => group.length > 1);
}

export function groupBy<K, T>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key: K = keyOf(item);
    const group: T[] | undefined = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Whether the uses are of more than one object. */
export function amongObjects(uses: readonly SeenUse[]): boolean {
  return uses.some(({ place }) => objectKey(place) !== objectKey(uses[0]!.place));
}

/** Whether a manifest asks for the value, as against a cluster having given it. */
export function isAskedFor({ on, place }: SeenUse): boolean {
  return on.origin !== undefined && !on.stored && !on.kept?.has(place.field ?? "");
}

/** Those that a manifest asks for come first, since they are the ones that would be refused. */
export function askersFirst<U extends SeenUse>(uses: readonly U[]): U[] {
  return uses.toSorted((a, b) => Number(isAskedFor(b)) - Number(isAskedFor(a)));
}
