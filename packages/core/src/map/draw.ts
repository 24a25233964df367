import { BerthError } from "../errors/index.ts";
import type { Survey } from "../ledger/index.ts";
import { formatRange, parseRange, type Range, RangeSet } from "../values/index.ts";
import type { MapCell, MapQuery, PoolMap } from "../wire/index.ts";
import { Census } from "./census.ts";
import { gridOf, roundOut } from "./grid.ts";

function hullOf({ ranges }: RangeSet): Range | undefined {
  return ranges[0] && { ...ranges[0], last: ranges.at(-1)!.last };
}

/** A pool's map. Its size is bounded by the query, whatever the pool's size and however many holders it has. */
export function drawMap(survey: Survey, query: MapQuery): PoolMap {
  const { columns = 100, rows = 32 } = query;
  const { spec, families } = survey.picker;
  const [within, at] = [query.within, query.at].map((text) =>
    text ? parseRange(spec.type, text) : undefined,
  );
  const family: Range["family"] = (within ?? at)?.family ?? survey.picker.supply(query.family).family;
  if (at && at.family !== family) throw new BerthError("invalid", "at and within are of different families.");

  const census = new Census(survey, family);
  const clip = (units: RangeSet, to: Range | undefined): RangeSet =>
    to ? RangeSet.of([to]).intersect(units) : units;
  const format = (units: Range): string => formatRange(census.toValues(units));
  const mark: Range | undefined = at && census.toUnits(at);
  const asked: RangeSet = clip(census.units, within && census.toUnits(within));

  let shown: RangeSet = asked;
  if ((query.fit || mark) && gridOf(asked, { columns, rows }).cellSize > 1n) {
    const focus: Range | undefined = mark && asked.overlaps(mark) ? mark : census.busyPart(hullOf(asked)!);
    const fitted: RangeSet = clip(asked, focus && roundOut(focus, (columns * rows) / 2));
    if (!fitted.isEmpty) shown = fitted;
  }

  const grid = gridOf(shown, { columns, rows });
  const cellsFrom = (start: bigint): MapCell[] =>
    Array.from({ length: grid.columns }).flatMap((_, column) => {
      const first: bigint = start + BigInt(column) * grid.cellSize;
      const units: RangeSet = clip(shown, { family, first, last: first + grid.cellSize - 1n });
      if (units.isEmpty) return [];
      const marked: true | undefined = (mark && units.overlaps(mark)) || undefined;
      return { column, range: format(hullOf(units)!), marked, ...census.count(units) };
    });
  return {
    families: [...families],
    family: family === "Port" ? undefined : family,
    range: shown.isEmpty ? "" : format(hullOf(shown)!),
    fitted: shown.size < asked.size,
    cellSize: String(grid.cellSize),
    columns: grid.columns,
    counts: census.count(shown),
    rows: grid.starts.map((start) => {
      const { first } = census.toValues({ family, first: start, last: start });
      return { start: formatRange({ family, first, last: first }), cells: cellsFrom(start) };
    }),
  };
}
