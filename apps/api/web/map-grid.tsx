import type { MapCell, MapCounts, PoolMap } from "@berth/core/wire";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { amount } from "./wording.ts";

export const states: readonly (keyof MapCounts)[] = [
  "claimed",
  "used",
  "pinned",
  "reserved",
  "cooling",
  "excluded",
  "free",
];

interface Props {
  readonly map: PoolMap;
  readonly scale: string;
  readonly open: (cell: MapCell) => void;
  readonly back: () => void;
}

/** One holder among 2^56 addresses must still show. */
const leastShare = 0.3;

function describe(cell: MapCell, isSingle: boolean): string {
  const present = states.filter((state) => cell[state]);
  return `${cell.range}: ${present.map((state) => (isSingle ? state : `${amount(cell[state]!)} ${state}`)).join(", ")}`;
}

/** A cell of one state has its class. One of several is filled from the bottom, like a gauge. */
function paint(cell: MapCell): { class: string; style?: { background: string } } {
  const present = states.filter((state) => cell[state]);
  const marked: string = cell.marked ? " marked" : "";
  if (present.length === 1) return { class: `${present[0]}${marked}` };
  const total: number = present.reduce((sum, state) => sum + Number(cell[state]), 0);
  const shares: number[] = present.map((state) =>
    Math.max(state === "excluded" ? 0 : leastShare, Number(cell[state]) / total),
  );
  const whole: number = shares.reduce((sum, share) => sum + share);
  let edge = 0;
  const stops: string[] = present.map(
    (state, at) => `var(--${state}) 0 ${(edge += (100 * shares[at]!) / whole)}%`,
  );
  return { class: `mixed${marked}`, style: { background: `linear-gradient(to top, ${stops.join(", ")})` } };
}

/** Where a key leads from a cell, as a row and a column. */
const moves: Record<string, (row: number, column: number) => [number, number]> = {
  ArrowUp: (row, column) => [row - 1, column],
  ArrowDown: (row, column) => [row + 1, column],
  PageUp: (_, column) => [0, column],
  PageDown: (_, column) => [Infinity, column],
  Home: (row) => [row, 0],
  End: (row) => [row, Infinity],
};

export function MapGrid({ map, scale, open, back }: Props): JSX.Element {
  const [cursor, setCursor] = useState<string>();
  const [hovered, setHovered] = useState<string>();
  const [isFocused, setFocused] = useState(false);
  const isSingle: boolean = map.cellSize === "1";
  const cells: MapCell[] = useMemo(() => map.rows.flatMap((row) => row.cells), [map]);
  const find = (range?: string): MapCell | undefined => cells.find((cell) => cell.range === range);
  const current: MapCell =
    find(cursor) ?? cells.find((cell) => cell.marked) ?? cells.find((cell) => !cell.free) ?? cells[0]!;
  const told: MapCell | undefined = find(hovered) ?? (isFocused ? current : undefined);
  const row: number = map.rows.findIndex((each) => each.cells.includes(current));

  const reachedBy = (key: string): MapCell | undefined => {
    if (key === "ArrowLeft" || key === "ArrowRight")
      return cells[cells.indexOf(current) + (key === "ArrowLeft" ? -1 : 1)] ?? current;
    if (!Object.hasOwn(moves, key)) return undefined;
    const [toRow, toColumn] = moves[key]!(row, current.column);
    const { cells: there } = map.rows[Math.max(0, Math.min(map.rows.length - 1, toRow))]!;
    return there.find(({ column }) => column >= toColumn) ?? there.at(-1);
  };
  const press = (event: KeyboardEvent): void => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const reached: MapCell | undefined = reachedBy(event.key);
    if (reached) setCursor(reached.range);
    else if (event.key === "Enter" || event.key === " ") open(current);
    else if (event.key === "Escape" || event.key === "Backspace") back();
    else return;
    setHovered(undefined);
    event.preventDefault();
  };
  const under = ({ target }: Event): string | undefined => (target as HTMLElement).dataset.range;
  const click = (event: Event): void => {
    const cell: MapCell | undefined = find(under(event));
    if (!cell) return;
    setCursor(cell.range);
    open(cell);
  };

  // Thousands of cells are drawn again only when the map or the cursor changes, not as the pointer moves.
  const rows: JSX.Element[] = useMemo(
    () =>
      map.rows.map(({ start, cells: inRow }) => (
        <div role="row">
          <span role="rowheader">{start}</span>
          {inRow.map((cell) => {
            const { class: className, style } = paint(cell);
            return (
              <span
                role="gridcell"
                id={`cell-${cell.range}`}
                data-range={cell.range}
                aria-label={describe(cell, isSingle)}
                aria-selected={cell === current}
                class={className}
                style={{ ...style, gridColumn: String(cell.column + 2) }}
              />
            );
          })}
        </div>
      )),
    [map, current],
  );

  return (
    <>
      <div
        class={`map columns-${map.columns}`}
        style={{ "--columns": map.columns }}
        role="grid"
        aria-label={`Map of ${map.range}`}
        aria-activedescendant={`cell-${current.range}`}
        tabIndex={0}
        onKeyDown={press}
        onClick={click}
        onPointerOver={(event) => setHovered(under(event) ?? hovered)}
        onPointerLeave={() => setHovered(undefined)}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
      >
        {rows}
      </div>
      <p class="split readout">
        <span class="value">{told && describe(told, isSingle)}</span>
        <span class="muted">
          {scale} {isSingle ? "Choose one to see who holds it." : "Choose one to zoom in."}
        </span>
      </p>
    </>
  );
}
