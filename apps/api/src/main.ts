#!/usr/bin/env node
import { messageOf } from "@berth/core/errors";
import { addGitFlags } from "@berth/forward/flags";
import { Command, Option } from "commander";
import packageJson from "../package.json" with { type: "json" };
import { addAccessFlags } from "./access/flags.ts";
import type { Flags } from "./context.ts";
import { addPcloudFlags, expandPcloudFlags } from "./pcloud/flags.ts";

const program: Command = new Command("berth-api")
  .description("Serves Berth's HTTP API.")
  .version(packageJson.version)
  .addOption(
    new Option("--store <kind>", "where the ledger is kept")
      .choices(["sqlite", "kubernetes"])
      .default("sqlite"),
  )
  .option(
    "--config <path>",
    "a file or folder of Pools, Reservations and Pins; repeatable (default: those last used, or starter pools)",
    (path: string, earlier?: string[]) => [...(earlier ?? []), path],
  )
  .option("--data <file>", "the SQLite file (default: berth.db)")
  .option("--kubeconfig <file>", "the cluster to use")
  .option("--context <name>", "the kubeconfig's context")
  .option("--namespace <name>", "Berth's own namespace in the cluster", "berth-system")
  .option("--listen <host:port>", "the address to serve on", "127.0.0.1:7370")
  .option(
    "--relay-listen <host:port>",
    "where other replicas reach this one (default: any port on --listen's host)",
  )
  .addOption(
    new Option("--log-level <level>", "the least to log")
      .choices(["debug", "info", "warn", "error"])
      .default("info"),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
addAccessFlags(program);
addGitFlags(program);
addPcloudFlags(program);

try {
  const flags = expandPcloudFlags(program.parse().opts<Flags>());
  const { serve } = await import("./serve.ts");
  await serve(flags);
} catch (error) {
  console.error(`berth-api: ${messageOf(error)}`);
  process.exit(2);
}
