import type { PoolBody } from "@berth/client";
import type { Command } from "commander";
import { connectApi } from "../api.ts";
import type { AddCommand, GlobalFlags } from "../flags.ts";
import { lines, printer, table } from "../output.ts";

/** IPv6 counts are too long to read in full. */
function count(decimal: string): string {
  return decimal.length > 12 ? Number(decimal).toExponential(1).replace("+", "") : decimal;
}

function poolTable(pools: readonly PoolBody[]): string {
  return table([
    ["NAME", "TYPE", "SIZE", "USED", "RESERVED", "FREE", "RANGES"],
    ...pools.map(({ name, type, size, used, reserved, free, ranges = [], draining }) => [
      name,
      type,
      ...[size, used, reserved, free].map(count),
      ranges.join(",") + (draining ? " (draining)" : ""),
    ]),
  ]);
}

async function list(name: string | undefined, _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags>();
  const print = printer<{ items: PoolBody[] }>(flags, {
    table: ({ items }) => poolTable(items),
    value: ({ items }) => lines(items.map((pool) => pool.name)),
  });
  const { client } = await connectApi(flags);
  await print({ items: name === undefined ? await client.pools() : [await client.pool(name)] });
}

export const poolsCommand: AddCommand = (program) => {
  program
    .command("pools")
    .description("list pools and their usage")
    .argument("[name]", "only this pool")
    .action(list);
};
