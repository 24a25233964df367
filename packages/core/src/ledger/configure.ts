import { BerthError } from "../errors/index.ts";
import type { Draft } from "./draft.ts";
import { findOverlaps } from "./overlaps.ts";
import type { Configuration, LedgerRecord } from "./records.ts";

function recordsOf({ pools, reservations, pins }: Configuration): Map<string, LedgerRecord> {
  return new Map<string, LedgerRecord>([
    ...pools.map(({ name, spec }) => [`Pool/${name}`, spec] as const),
    ...reservations.map(({ name, spec }) => [`Reservation/${name}`, spec] as const),
    ...pins.map(({ name, spec }) => [`Pin/${name}`, spec] as const),
  ]);
}

/** Makes `configuration` the whole of the ledger's pools, reservations and pins. No claim is touched. */
export function configure(draft: Draft, configuration: Configuration): void {
  const overlaps = findOverlaps(configuration.pools);
  if (overlaps.length > 0) {
    const message: string = overlaps
      .slice(0, 10)
      .map((overlap) => overlap.message)
      .join(" ");
    throw new BerthError("overlap", message, { pool: overlaps[0]!.pool });
  }
  const wanted: Map<string, LedgerRecord> = recordsOf(configuration);
  for (const key of recordsOf(draft.state.configuration).keys()) {
    if (!wanted.has(key)) draft.put(key, undefined);
  }
  for (const [key, spec] of wanted) {
    if (JSON.stringify(spec) !== JSON.stringify(draft.state.get(key))) draft.put(key, spec);
  }
}
