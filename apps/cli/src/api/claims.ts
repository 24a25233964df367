import type { ClaimBody, ClaimRequest } from "@berth/client";
import { BerthError } from "@berth/core/errors";
import type { GlobalFlags } from "../flags.ts";
import { formatDuration, lines, printer, table } from "../output.ts";
import { connectApi } from "./connect.ts";
import { filterOf, type ListFlags } from "./list-flags.ts";

interface ClaimFlags
  extends GlobalFlags, Pick<ClaimRequest, "count" | "contiguous" | "family" | "prefixLength" | "for"> {
  readonly pool: string[];
  readonly value?: string[];
  readonly ttl?: number;
  readonly dryRun?: boolean;
}

/** Runs of ports are shown as first-last. */
function brief(values: readonly (number | string)[]): string {
  const runs: (number | string)[][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run && typeof value === "number" && run.at(-1) === value - 1) run.push(value);
    else runs.push([value]);
  }
  return runs.map((run) => (run.length > 3 ? `${run[0]}-${run.at(-1)}` : run.join(","))).join(",");
}

function claimTable(claims: readonly ClaimBody[]): string {
  const rows: string[][] = claims.flatMap(({ namespace, name, allocations, expiresAt }) => {
    const expires: string = expiresAt
      ? `in ${formatDuration((Date.parse(expiresAt) - Date.now()) / 1000)}`
      : "never";
    return allocations.map(({ pool, values }) => [namespace, name, pool, expires, brief(values)]);
  });
  return table([["NAMESPACE", "NAME", "POOL", "EXPIRES", "VALUES"], ...rows]);
}

function valueLines(claims: readonly ClaimBody[]): string {
  return lines(claims.flatMap(({ allocations }) => allocations.flatMap(({ values }) => values)));
}

export async function claim(flags: ClaimFlags, name: string): Promise<void> {
  const { pool: pools, value: values = [undefined], count, contiguous, prefixLength, ttl, dryRun } = flags;
  if (flags.value && pools.length > 1) throw new BerthError("invalid", "--value goes with one --pool only.");
  const print = printer<ClaimBody>(flags, {
    table: (granted) => claimTable([granted]),
    value: (granted) => valueLines([granted]),
  });
  const requests: ClaimRequest[] = pools.flatMap((pool) =>
    values.map((value) => ({
      pool,
      value,
      count,
      contiguous,
      family: flags.family,
      prefixLength,
      for: flags.for,
    })),
  );
  const { client, namespace } = await connectApi(flags);
  await print(await client.claims.put(namespace, name, { requests, ttlSeconds: ttl }, { dryRun }));
  if (dryRun) console.error("Dry run: nothing was claimed.");
}

export async function release(flags: GlobalFlags, names: string[]): Promise<void> {
  const { client, namespace } = await connectApi(flags);
  for (const name of names) {
    const existed: boolean = await client.claims.get(namespace, name).then(Boolean, () => true);
    await client.claims.delete(namespace, name);
    console.error(existed ? `Released ${namespace}/${name}.` : `There was no claim ${namespace}/${name}.`);
  }
}

export async function list(flags: ListFlags): Promise<void> {
  const print = printer<{ items: ClaimBody[] }>(flags, {
    table: ({ items }) => (items.length > 0 ? claimTable(items) : ""),
    value: ({ items }) => valueLines(items),
  });
  const { client } = await connectApi(flags);
  const items: ClaimBody[] = await client.claims.list(filterOf(flags));
  if (items.length === 0) console.error("No claims.");
  await print({ items });
}
