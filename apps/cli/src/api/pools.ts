import type { PoolBody } from "@berth/client";
import type { GlobalFlags } from "../flags.ts";
import { lines, printer, table, vast } from "../output.ts";
import { connectApi } from "./connect.ts";

function poolTable(pools: readonly PoolBody[]): string {
  return table([
    ["NAME", "TYPE", "SIZE", "USED", "RESERVED", "FREE", "RANGES"],
    ...pools.map(({ name, type, size, used, reserved, free, ranges = [], draining }) => [
      name,
      type,
      ...[size, used, reserved, free].map((count) => vast(count) ?? count),
      ranges.join(",") + (draining ? " (draining)" : ""),
    ]),
  ]);
}

export async function list(flags: GlobalFlags, name?: string): Promise<void> {
  const print = printer<{ items: PoolBody[] }>(flags, {
    table: ({ items }) => poolTable(items),
    value: ({ items }) => lines(items.map((pool) => pool.name)),
  });
  const { client } = await connectApi(flags);
  await print({ items: name === undefined ? await client.pools() : [await client.pool(name)] });
}
