import { type AddCommand, lazily } from "./command.ts";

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
    .action(lazily(async () => (await import("../backup/export.ts")).runExport));
  program
    .command("import")
    .description("add a backup to the ledger, or restore a lost or damaged ledger from it")
    .argument("[file]", "the backup (default: standard input)")
    .option("-f, --filename <file>", "the same as the argument")
    .option(...data)
    .option("--dry-run", "report the clashes, and write nothing")
    .action(lazily(async () => (await import("../backup/import.ts")).runImport));
};
