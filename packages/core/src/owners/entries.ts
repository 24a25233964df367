// The claim of a Service or a Node, read as a list of single values.
import type { ClaimRecord, Request } from "../ledger/index.ts";
import { type Catalog, familyOfText, type OwnedType } from "./catalog.ts";

export interface InUse {
  readonly type: OwnedType;
  readonly value: string;
}

export interface Entry extends InUse {
  /** Empty for a value in no pool. */
  readonly pool: string;
  /**
   * True: the owner is meant to have it, and Berth puts it there. False: it was only seen on the owner, and is
   * claimed for as long as it is. In the ledger, the request for a given value has a `family`.
   */
  readonly given: boolean;
}

export function entriesOf(claim: ClaimRecord | undefined): Entry[] {
  return (claim?.allocations ?? []).flatMap(({ pool, type, values }, index) => {
    const given: boolean = claim!.requests[index]!.family !== undefined;
    return values.map((value) => ({ pool, type: type as OwnedType, value: String(value), given }));
  });
}

export function givenValues(claim: ClaimRecord | undefined): string[] {
  return entriesOf(claim).flatMap(({ value, given }) => (given ? [value] : []));
}

export function requestFor({ pool, type, value, given }: Entry): Request {
  return { pool, type, value, ...(given && { family: familyOfText(value) }) };
}

/** The pool to count a value under: the one that has it now, or else the one that gave it. */
export function poolNameOf({ type, value }: InUse, catalog: Catalog, before: readonly Entry[]): string {
  return catalog.poolOf(type, value)?.name ?? before.find((entry) => entry.value === value)?.pool ?? "";
}

/** `kept`, and an entry for each other value in use that concerns Berth or was claimed `before`. */
export function withSeen(
  kept: readonly Entry[],
  inUse: readonly InUse[],
  catalog: Catalog,
  before: readonly Entry[],
): Entry[] {
  const entries = new Map<string, Entry>(kept.map((entry) => [entry.value, entry]));
  for (const { type, value } of inUse) {
    if (entries.has(value)) continue;
    if (!before.some((entry) => entry.value === value) && !catalog.concerns(type, value)) continue;
    entries.set(value, { pool: poolNameOf({ type, value }, catalog, before), type, value, given: false });
  }
  return [...entries.values()];
}

export function sameEntries(a: readonly Entry[], b: readonly Entry[]): boolean {
  const text = ({ pool, value, given }: Entry): string => `${pool} ${value} ${given}`;
  const known = new Set<string>(a.map(text));
  return a.length === b.length && b.every((entry) => known.has(text(entry)));
}
