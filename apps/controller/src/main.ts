#!/usr/bin/env node
import { messageOf } from "@berth/core/errors";
import { Command } from "commander";
import packageJson from "../package.json" with { type: "json" };
import { runController } from "./controller.ts";
import { features } from "./features.ts";
import { addFlags, type Flags } from "./flags.ts";
import { keepHeapSmall } from "./heap.ts";

keepHeapSmall();

const program: Command = new Command("berth-controller")
  .description("Keeps a cluster true to its pools, reservations, pins and claims.")
  .version(packageJson.version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
addFlags(program);
for (const feature of features) feature.addFlags?.(program);

try {
  await runController(program.parse().opts<Flags>(), features);
} catch (error) {
  console.error(`berth-controller: ${messageOf(error)}`);
  process.exit(2);
}
