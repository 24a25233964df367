import { Space } from "../allocator/index.ts";
import { backEndId, type BackEndSpec } from "../resources/index.ts";
import type { Value, ValueType } from "../values/index.ts";
import type { Allocation } from "./records.ts";
import type { OutsideUse } from "./view.ts";

/** Why a value is taken: a record under `key`, or an outside use. */
export type Holding =
  | { readonly by: "claim" | "cooling"; readonly key: string; readonly of: Allocation }
  | { readonly by: "use"; readonly key: string; readonly of: OutsideUse };

/** Where a value lives. Only Port values with different back ends are apart. */
export interface Scope {
  readonly type: ValueType;
  readonly backEnd?: BackEndSpec | undefined;
}

function idOf({ backEnd }: Scope): string {
  return backEnd ? backEndId(backEnd) : "";
}

/** A port with no back end meets those of every back end, so giving a pool one never frees its ports. */
function meet(a: string, b: string): boolean {
  return a === b || a === "" || b === "";
}

export function sameSpace(a: Scope, b: Scope): boolean {
  return a.type === b.type && meet(idOf(a), idOf(b));
}

/** Whether it takes its value from the space `id`. An entry found on a back end is that back end's business alone. */
function reaches(of: Holding["of"], id: string, own: string = idOf(of)): boolean {
  return "pool" in of ? meet(own, id) : own === id;
}

export function isTakenFrom(scope: Scope, of: Holding["of"]): boolean {
  return of.type === scope.type && reaches(of, idOf(scope));
}

interface Table {
  readonly byValue: Map<Value, Holding[]>;
  readonly spaces: Map<string, Space>;
}

const none: readonly Holding[] = [];

/** Who has each value, kept in step with the allocator's Spaces. */
export class Holdings {
  /** How many holdings the ledger records, which is all but the outside uses. */
  recorded = 0;
  readonly #tables = new Map<ValueType, Table>();

  space(scope: Scope): Space {
    const { byValue, spaces } = this.#table(scope.type);
    const id: string = idOf(scope);
    let space: Space | undefined = spaces.get(id);
    if (!space) {
      spaces.set(id, (space = new Space(scope.type)));
      for (const [value, holdings] of byValue) {
        for (const { of } of holdings) if (reaches(of, id)) space.mark(value);
      }
    }
    return space;
  }

  add(value: Value, holding: Holding): void {
    const { byValue, spaces } = this.#table(holding.of.type);
    const own: string = idOf(holding.of);
    for (const [id, space] of spaces) if (reaches(holding.of, id, own)) space.mark(value);
    if (holding.by !== "use") this.recorded++;
    const others: Holding[] | undefined = byValue.get(value);
    if (others) others.push(holding);
    else byValue.set(value, [holding]);
  }

  remove(value: Value, of: Holding["of"]): void {
    const { byValue, spaces } = this.#table(of.type);
    const own: string = idOf(of);
    for (const [id, space] of spaces) if (reaches(of, id, own)) space.unmark(value);
    const holdings: Holding[] = byValue.get(value)!;
    const index: number = holdings.findIndex((holding) => holding.of === of);
    if (holdings[index]!.by !== "use") this.recorded--;
    if (holdings.length === 1) byValue.delete(value);
    else holdings.splice(index, 1);
  }

  /** The holdings of exactly this value, in any back end. */
  at(type: ValueType, value: Value): readonly Holding[] {
    return this.#table(type).byValue.get(value) ?? none;
  }

  /** The holdings that stand in the way of `value`, each with the value that it has. */
  over(scope: Scope, value: Value, limit?: number): [Value, Holding][] {
    const values: Value[] = scope.type === "Subnet" ? this.space(scope).overlapping(value, limit) : [value];
    return [...new Set(values)].flatMap((held) =>
      this.at(scope.type, held)
        .filter(({ of }) => isTakenFrom(scope, of))
        .map((holding): [Value, Holding] => [held, holding]),
    );
  }

  #table(type: ValueType): Table {
    let table: Table | undefined = this.#tables.get(type);
    if (!table) this.#tables.set(type, (table = { byValue: new Map(), spaces: new Map() }));
    return table;
  }
}
