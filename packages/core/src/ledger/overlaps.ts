import { type PoolSpec, poolValues } from "../resources/index.ts";
import type { RangeSet } from "../values/index.ts";
import { sameSpace } from "./holdings.ts";
import type { Named } from "./records.ts";

/** Two pools that share values. `pool` comes later in the list than `other`. */
export interface Overlap {
  readonly pool: string;
  readonly other: string;
  readonly message: string;
}

/** Every pair of pools that could give out the same value. */
export function findOverlaps(pools: readonly Named<PoolSpec>[]): Overlap[] {
  const extents = pools.map(({ name, spec }) => ({
    name,
    type: spec.type,
    backEnd: spec.forward,
    values: poolValues(spec),
  }));
  return extents.flatMap((pool, index) =>
    extents.slice(0, index).flatMap((other) => {
      if (!sameSpace(pool, other)) return [];
      const common: RangeSet = pool.values.intersect(other.values);
      if (common.isEmpty) return [];
      const message = `Pool ${pool.name} overlaps pool ${other.name} in ${common.toString()}. Change the ranges of one, or exclude these values from it.`;
      return [{ pool: pool.name, other: other.name, message }];
    }),
  );
}
