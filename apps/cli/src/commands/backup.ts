import { BerthError, messageOf } from "@berth/core/errors";
import type { Command } from "commander";
import type { ImportReport } from "../backup/import.ts";
import type { BackupFlags, Site } from "../backup/site.ts";
import type { AddCommand } from "../flags.ts";
import { lines, printable, printer } from "../output.ts";

function pathOf(argument: string | undefined, { filename }: BackupFlags): string {
  if (argument !== undefined && filename !== undefined)
    throw new BerthError("invalid", "Name one backup file, not two.");
  return argument ?? filename ?? "-";
}

async function siteOf(flags: BackupFlags): Promise<Site> {
  if (flags.data !== undefined) {
    if (flags.kubeconfig || flags.context || flags.namespace) {
      throw new BerthError(
        "invalid",
        "--data names a whole ledger in a file. Leave out --kubeconfig, --context and -n.",
      );
    }
    return (await import("../backup/file-site.ts")).fileSite(flags.data);
  }
  return (await import("../backup/cluster-site.ts")).clusterSite(flags).catch((cause: unknown) => {
    const message = `${messageOf(cause).replace(/\.?$/, ".")} For the embedded server's ledger, give --data.`;
    throw new BerthError("unavailable", message, { cause });
  });
}

async function runExport(argument: string | undefined, _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<BackupFlags>();
  if (flags.output && flags.output.toLowerCase() !== "json") {
    throw new BerthError(
      "invalid",
      `A backup is always JSON. To write it to a file, run "berth export FILE".`,
    );
  }
  const { exportLedger } = await import("../backup/export.ts");
  await exportLedger(await siteOf(flags), pathOf(argument, flags)).catch((cause: unknown) => {
    // Finding nothing to back up is a job not done, not a refusal.
    throw cause instanceof BerthError && cause.code === "not-found"
      ? new BerthError("invalid", cause.message)
      : cause;
  });
}

function summary({ clashes, restored, unchanged }: ImportReport, { name }: Site, dryRun: boolean): string {
  if (clashes.length > 0) return lines(clashes.map(printable));
  const claims = `${restored} ${restored === 1 ? "claim" : "claims"}`;
  return `${dryRun ? "Would import" : "Imported"} ${claims} into ${name}; ${unchanged} already there.\n`;
}

async function runImport(argument: string | undefined, _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<BackupFlags>();
  const { dryRun = false } = flags;
  const print = printer<ImportReport>(flags, { text: (report) => summary(report, site, dryRun) });
  const { importLedger, readBackup } = await import("../backup/import.ts");
  const records = await readBackup(pathOf(argument, flags));
  const site: Site = await siteOf(flags);
  const report: ImportReport = await importLedger(site, records, dryRun);
  if (report.replaced)
    console.error(`The backup ${dryRun ? "would take" : "took"} the place of a lost or damaged ledger.`);
  await print(report);
  if (report.clashes.length > 0) {
    throw new BerthError(
      "taken",
      "Nothing was imported, because of these clashes. Release the claims in the way, and import again.",
    );
  }
}

export const backupCommands: AddCommand = (program) => {
  const data = [
    "--data <file>",
    "the embedded server's SQLite file (default: the cluster's ledger)",
  ] as const;
  program
    .command("export")
    .description("write a backup of the ledger, read from its store")
    .argument("[file]", "where to write it (default: standard output)")
    .option("-f, --filename <file>", "the same as the argument")
    .option(...data)
    .action(runExport);
  program
    .command("import")
    .description("add a backup to the ledger, or restore a lost or damaged ledger from it")
    .argument("[file]", "the backup (default: standard input)")
    .option("-f, --filename <file>", "the same as the argument")
    .option(...data)
    .option("--dry-run", "report the clashes, and write nothing")
    .action(runImport);
};
