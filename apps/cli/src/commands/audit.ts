import type { Command } from "commander";
import { repeatable } from "../flags.ts";
import { type AddCommand, lazily } from "./command.ts";

function withInputs(command: Command, files: string): Command {
  return command
    .option(
      "-f, --filename <path>",
      `${files}: a file, a folder, or - for standard input (repeatable)`,
      repeatable,
    )
    .option("--node-port-range <first-last>", "the API server's --service-node-port-range");
}

export const auditCommands: AddCommand = (program) => {
  const cluster = "with -f: read the cluster too, as it would be once the files are applied";
  withInputs(program.command("audit"), "read these instead of the cluster")
    .description("find clashes in a cluster or in manifests; it only reads (-o text, json, yaml or sarif)")
    .option("--cluster", cluster)
    .option("--strict", "exit with 1 for warnings too")
    .option("--ignore <code>", "leave out the findings with this code (repeatable)", repeatable)
    .addHelpText(
      "after",
      "\nExamples:\n  berth audit\n  berth audit -f deploy/\n  helm template web ./chart | berth audit -f - -n team-a --cluster",
    )
    .action(lazily(async () => (await import("../audit/audit.ts")).runAudit));

  withInputs(program.command("who"), "read these instead of the cluster")
    .description("say who has a port, an address or a subnet")
    .argument("<value>", "such as 30443, 192.0.2.10 or 10.128.4.0/24")
    .option("--cluster", cluster)
    .action(lazily(async () => (await import("../audit/who.ts")).runWho));

  withInputs(program.command("repair"), "more Pins, Reservations and Pools to enforce")
    .description("plan the fewest node port moves that meet pins and reservations")
    .option("--apply", "carry the plan out; without it nothing is written")
    .option("--hold-namespace <name>", "where holds go if Berth is not installed (default: berth-system)")
    .action(lazily(async () => (await import("../audit/repair.ts")).runRepair));
};
