import { type Command, Option } from "commander";

export interface Flags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace: string;
  readonly listen: string;
  readonly webhookListen?: string;
  readonly webhookUrl?: string;
  readonly dryRun: boolean;
  readonly logLevel: string;
}

export function addFlags(program: Command): void {
  program
    .option(
      "--kubeconfig <file>",
      "the cluster to use (default: KUBECONFIG, ~/.kube/config, the pod's account)",
    )
    .option("--context <name>", "the kubeconfig's context")
    .option("--namespace <name>", "Berth's own namespace in the cluster", "berth-system")
    .option("--listen <host:port>", "the address for /healthz, /readyz and /metrics", "127.0.0.1:7371")
    .option("--webhook-listen <host:port>", "serve the admission webhook on this address")
    .option("--webhook-url <url>", "where the API server reaches the webhook")
    .option("--dry-run", "log what would be written, and write nothing", false)
    .addOption(
      new Option("--log-level <level>", "the least to log")
        .choices(["debug", "info", "warn", "error"])
        .default("info"),
    );
}
