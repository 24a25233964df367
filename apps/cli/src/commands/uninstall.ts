import { type AddCommand, lazily } from "./command.ts";

export const uninstallCommand: AddCommand = (program) => {
  program
    .command("uninstall")
    .summary("remove holds, finalizers and the webhook configuration")
    .description(
      "Remove what Berth's programs leave in a cluster once they are stopped: holds, finalizers, the webhook " +
        "configuration, their keys and their Lease. The ledger, the resources and every Service's values stay.",
    )
    .option("--apply", "remove them; without it, only list them")
    .action(lazily(async () => (await import("../uninstall/uninstall.ts")).uninstall));
};
