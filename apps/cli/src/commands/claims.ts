import type { ClaimBody, ClaimRequest } from "@berth/client";
import { type Command, InvalidArgumentError } from "commander";
import { connectApi } from "../api.ts";
import { formatDuration, parseDuration } from "../duration.ts";
import { type AddCommand, type GlobalFlags, repeatable } from "../flags.ts";
import { lines, printer, table } from "../output.ts";

interface ClaimFlags
  extends GlobalFlags, Pick<ClaimRequest, "count" | "contiguous" | "family" | "prefixLength" | "for"> {
  readonly pool: string[];
  readonly value?: string[];
  readonly ttl?: number;
  readonly dryRun?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

function family(text: string): string {
  const version: string | undefined = /^(?:ipv)?([46])$/i.exec(text.trim())?.[1];
  if (!version) throw new InvalidArgumentError("Give IPv4 or IPv6.");
  return `IPv${version}`;
}

function target(text: string): ClaimRequest["for"] {
  const [, service, port] = /^([^:]+)(?::([^:]+))?$/.exec(text.trim()) ?? [];
  if (!service) throw new InvalidArgumentError("Give SERVICE or SERVICE:PORT.");
  return { service, port: port && /^\d+$/.test(port) ? Number(port) : port };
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

async function claim(name: string, _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<ClaimFlags>();
  const { pool: pools, value: values = [undefined], count, contiguous, prefixLength, ttl, dryRun } = flags;
  if (flags.value && pools.length > 1) command.error("error: --value goes with one --pool only");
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

async function release(names: string[], _: unknown, command: Command): Promise<void> {
  const { client, namespace } = await connectApi(command.optsWithGlobals<GlobalFlags>());
  for (const name of names) {
    const existed: boolean = await client.claims.get(namespace, name).then(Boolean, () => true);
    await client.claims.delete(namespace, name);
    console.error(existed ? `Released ${namespace}/${name}.` : `There was no claim ${namespace}/${name}.`);
  }
}

async function list(_: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags & { pool?: string; allNamespaces?: boolean }>();
  const print = printer<{ items: ClaimBody[] }>(flags, {
    table: ({ items }) => (items.length > 0 ? claimTable(items) : ""),
    value: ({ items }) => valueLines(items),
  });
  const { client } = await connectApi(flags);
  const namespace: string | undefined = flags.allNamespaces ? undefined : flags.namespace;
  const items: ClaimBody[] = await client.claims.list({ namespace, pool: flags.pool });
  if (items.length === 0) console.error("No claims.");
  await print({ items });
}

export const claimCommands: AddCommand = (program) => {
  program
    .command("claim")
    .summary("hold values under a name")
    .description("Hold values under a name. A repeat prints the same values. -o value prints only them.")
    .argument("<name>", "the claim's name")
    .requiredOption(
      "--pool <name>",
      "the pool to draw from; repeat it to draw from several, all or nothing",
      repeatable,
    )
    .option("--count <n>", "how many values", wholeNumber)
    .option("--contiguous", "the values must follow one another")
    .option("--value <value>", "this exact value; repeatable", repeatable)
    .option("--family <family>", "IPv4 or IPv6", family)
    .option("--prefix-length <n>", "the subnet's size", wholeNumber)
    .option("--for <service[:port]>", "the Service that gets the node port", target)
    .option(
      "--ttl <time>",
      "release after this long, such as 10m, unless the claim is repeated",
      parseDuration,
    )
    .option("--dry-run", "show what would be granted, and store nothing")
    .action(claim);
  program
    .command("release")
    .description("give up claims' values")
    .argument("<name...>", "the claims")
    .action(release);
  program
    .command("claims")
    .summary("list claims")
    .description(
      "List claims, in every namespace you may see unless -n names one. -o value prints only the values.",
    )
    .option("--pool <name>", "only claims on this pool")
    .option("-A, --all-namespaces", "ignore -n")
    .action(list);
};
