// Where a map's cells fall. Ports go by tens and addresses by powers of two, so rows start at round values.
import type { Range, RangeSet } from "../values/index.ts";

export interface Grid {
  readonly columns: number;
  readonly cellSize: bigint;
  /** The first unit of each row. Rows that the pool has nothing in are left out. */
  readonly starts: readonly bigint[];
}

/** Up to this many rows, fewer and larger cells to a row read better. */
const fewRows = 8;
const portSizes: readonly bigint[] = [1n, 2n, 5n, 10n, 20n, 50n, 100n, 200n, 500n, 1000n, 2000n, 5000n];
const addressSizes: readonly bigint[] = Array.from({ length: 129 }, (_, bits) => 1n << BigInt(bits));

function rowStarts({ ranges }: RangeSet, rowSize: bigint, most: number): bigint[] | undefined {
  const starts: bigint[] = [];
  for (const { first, last } of ranges) {
    for (let start = first - (first % rowSize); start <= last; start += rowSize) {
      if (starts.at(-1) !== start && starts.push(start) > most) return undefined;
    }
  }
  return starts;
}

/** The finest grid over `units` that keeps within the bounds. */
export function gridOf(units: RangeSet, most: { columns: number; rows: number }): Grid {
  const isPorts: boolean = units.ranges[0]?.family === "Port";
  const widths: number[] = (isPorts ? [10, 20, 50, 100] : [16, 32, 64]).filter(
    (width) => width <= most.columns,
  );
  const candidates = [
    ...widths.map((columns) => ({ columns, cellSize: 1n, rows: Math.min(fewRows, most.rows) })),
    ...(isPorts ? portSizes : addressSizes).map((cellSize) => ({
      columns: widths.at(-1)!,
      cellSize,
      rows: most.rows,
    })),
  ];
  for (const { columns, cellSize, rows } of candidates) {
    const starts: bigint[] | undefined = rowStarts(units, cellSize * BigInt(columns), rows);
    if (starts) return { columns, cellSize, starts };
  }
  throw new RangeError("The largest cells cover a whole family in two rows.");
}

/** A part widened to round ends: hundreds of ports, or one CIDR. It is given about `room` units if it has fewer. */
export function roundOut({ family, first, last }: Range, room: number): Range {
  const size: bigint =
    family === "Port"
      ? portSizes.findLast((each) => each <= room)!
      : addressSizes.find((each) => each * 2n > room && first / each === last / each)!;
  return { family, first: first - (first % size), last: last - (last % size) + size - 1n };
}
