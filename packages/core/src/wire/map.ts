import { type Static, type TOptional, type TString, Type } from "typebox";
import { oneOf, strict } from "../resources/index.ts";

const { Optional } = Type;

export const mapQuery = strict({
  family: Optional(oneOf(["IPv4", "IPv6"], "For addresses and subnets. Default: the pool's first.")),
  within: Optional(Type.String({ maxLength: 128, description: "Only this part: first-last, or a CIDR." })),
  fit: Optional(
    Type.Boolean({ description: "Leave out the free ends of a map that has many values to a cell." }),
  ),
  at: Optional(Type.String({ maxLength: 128, description: "A value to mark, and to fit the map around." })),
  columns: Optional(
    Type.Integer({ minimum: 16, maximum: 100, description: "The most cells in a row. Default 100." }),
  ),
  rows: Optional(Type.Integer({ minimum: 2, maximum: 64, description: "The most rows. Default 32." })),
});

const count = (description: string): TOptional<TString> => Optional(Type.String({ description }));

const counts = Type.Object({
  pinned: count("Kept for one Service, whoever has them now."),
  claimed: count("Held by a claim."),
  used: count("Seen on an object, with no claim."),
  cooling: count("Released, but not yet given to others."),
  reserved: count("Reserved, and with no holder."),
  excluded: count("In the ranges, but never given out."),
  free: count("The rest."),
});

const cell = Type.Object({
  column: Type.Integer({ description: "From 0. A column outside the pool's ranges has no cell." }),
  range: Type.String({ description: "A value, first-last, or a CIDR." }),
  marked: Optional(Type.Boolean({ description: "It has the value of `at`." })),
  ...counts.properties,
});

export const poolMap = Type.Object({
  families: Type.Array(Type.String(), { description: "The pool's address families." }),
  family: Optional(Type.String({ description: "The one shown." })),
  range: Type.String({ description: "The part shown." }),
  fitted: Type.Boolean({ description: "`fit` or `at` narrowed it." }),
  cellSize: Type.String({ description: "How many values a cell stands for, in decimal." }),
  columns: Type.Integer(),
  counts,
  rows: Type.Array(Type.Object({ start: Type.String(), cells: Type.Array(cell) })),
});

export type MapQuery = Static<typeof mapQuery>;
/** How many values are in each state, in decimal. A count of zero is left out. */
export type MapCounts = Static<typeof counts>;
export type MapCell = Static<typeof cell>;
/** A pool as a bounded grid of counts. It names no holder. */
export type PoolMap = Static<typeof poolMap>;
