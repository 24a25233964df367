import type { ClaimRequest } from "@berth/client";
import { InvalidArgumentError } from "commander";
import { parseDuration, repeatable, wholeNumber } from "../flags.ts";
import { type AddCommand, lazily } from "./command.ts";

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
    .action(lazily(async () => (await import("../api/claims.ts")).claim));
  program
    .command("release")
    .description("give up claims' values")
    .argument("<name...>", "the claims")
    .action(lazily(async () => (await import("../api/claims.ts")).release));
  program
    .command("claims")
    .summary("list claims")
    .description(
      "List claims, in every namespace you may see unless -n names one. -o value prints only the values.",
    )
    .option("--pool <name>", "only claims on this pool")
    .option("-A, --all-namespaces", "ignore -n")
    .action(lazily(async () => (await import("../api/claims.ts")).list));
};
