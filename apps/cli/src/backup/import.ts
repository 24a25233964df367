import { createReadStream } from "node:fs";
import { text as textOf } from "node:stream/consumers";
import { BerthError, messageOf } from "@berth/core/errors";
import { Ledger, MemoryStore, type RestoreReport } from "@berth/core/ledger";
import { counted, lines, printable, printer } from "../output.ts";
import { type Entry, parseBackup } from "./file.ts";
import { type BackupFlags, pathOf, siteOf } from "./flags.ts";
import type { Site } from "./site.ts";

interface ImportReport extends RestoreReport {
  /** What was wrong with the ledger that was there, if the backup takes its place. */
  readonly replaced?: string;
}

async function readBackup(path: string): Promise<Entry[]> {
  if (path === "-" && process.stdin.isTTY)
    throw new BerthError("invalid", "Name the backup file, or pipe it in.");
  const source: string = path === "-" ? "The input" : path;
  const text: string = await textOf(path === "-" ? process.stdin : createReadStream(path)).catch(
    (cause: unknown) => {
      throw new BerthError("invalid", `Cannot read ${path}: ${messageOf(cause)}.`, { cause });
    },
  );
  return parseBackup(source, text);
}

/** Adds the backup to a sound ledger, or puts it in place of a lost or damaged one. All or nothing. */
async function importLedger(site: Site, records: readonly Entry[], dryRun: boolean): Promise<ImportReport> {
  let ledger: Ledger;
  try {
    ledger = await site.open(dryRun ? "read" : "write");
  } catch (error) {
    const code: string | undefined = error instanceof BerthError ? error.code : undefined;
    if (!(code === "not-found" && dryRun) && !(code === "damaged" && site.replace)) throw error;
    const alone = new MemoryStore();
    const report: RestoreReport = await (await Ledger.open(alone)).restore(records);
    if (!dryRun) await site.replace!((await alone.read(0)).changes);
    return code === "damaged" ? { ...report, replaced: messageOf(error) } : report;
  }
  try {
    return await ledger.restore(records, { dryRun });
  } finally {
    await ledger.close();
  }
}

function summary({ clashes, restored, unchanged }: ImportReport, { name }: Site, dryRun: boolean): string {
  if (clashes.length > 0) return lines(clashes.map(printable));
  return `${dryRun ? "Would import" : "Imported"} ${counted(restored, "claim")} into ${name}; ${unchanged} already there.\n`;
}

export async function runImport(flags: BackupFlags, argument?: string): Promise<void> {
  const { dryRun = false } = flags;
  const print = printer<ImportReport>(flags, { text: (report) => summary(report, site, dryRun) });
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
