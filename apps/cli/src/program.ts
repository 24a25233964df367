import { Command } from "commander";
import packageJson from "../package.json" with { type: "json" };
import { commands } from "./commands/index.ts";

export function createProgram(): Command {
  const program: Command = new Command("berth")
    .description("Decides who holds which port, address and subnet in a Kubernetes cluster.")
    .version(packageJson.version)
    .option("-n, --namespace <name>", "the namespace")
    .option("-o, --output <format>", "json, yaml, or a format that the command names")
    .option("--server <url>", "Berth's API (default: BERTH_SERVER, or http://127.0.0.1:7370)")
    .option("--certificate-authority <file>", "the PEM certificate that signed the API's")
    .option("--kubeconfig <file>", "the cluster's kubeconfig")
    .option("--context <name>", "the kubeconfig's context")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      "after",
      "\nBERTH_TOKEN is sent to the API. Exit codes: 0 fine, 1 refused or errors found, 2 could not do the job.",
    )
    .exitOverride();
  for (const add of commands) add(program);
  return program;
}
