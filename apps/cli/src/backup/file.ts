// The backup file: JSON with a record on each line. This is a stored format.
import { hash } from "node:crypto";
import { BerthError } from "@berth/core/errors";
import type { LedgerRecord } from "@berth/core/ledger";

export type Entry = readonly [key: string, record: LedgerRecord];

const format = "berth-ledger";
const version = 1;

/** Over the compact JSON of the records, so line ends and indentation do not count. */
function checksumOf(json: string): string {
  return hash("sha256", json);
}

export function formatBackup(records: Iterable<Entry>, exportedAt: Date): string {
  const lines: string[] = Array.from(records, (entry) => JSON.stringify(entry));
  const head: string = JSON.stringify({
    format,
    version,
    exportedAt,
    sha256: checksumOf(`[${lines.join(",")}]`),
  });
  return `${head.slice(0, -1)},"records":[\n${lines.join(",\n")}\n]}\n`;
}

/** `source` names the text in messages. */
export function parseBackup(source: string, text: string): Entry[] {
  const refuse = (cause: string): BerthError =>
    new BerthError("invalid", `${source} ${cause} Nothing was imported.`);
  let backup: { format?: unknown; version?: unknown; sha256?: unknown; records?: unknown } | null;
  try {
    backup = JSON.parse(text) as typeof backup;
  } catch {
    throw refuse(text.trim() ? "is cut short, or is not JSON in UTF-8." : "is empty.");
  }
  if (backup?.format !== format) throw refuse('was not written by "berth export".');
  if (backup.version !== version) {
    throw refuse(
      `has format ${JSON.stringify(backup.version)}, and this Berth reads format ${version}. Use the release that wrote it.`,
    );
  }
  if (!Array.isArray(backup.records) || checksumOf(JSON.stringify(backup.records)) !== backup.sha256) {
    throw refuse(
      "does not match its checksum: it was damaged or edited, or its keys were reordered. Use another copy.",
    );
  }
  return backup.records as Entry[];
}

export function isBackupStart(text: string): boolean {
  return text.includes(`"${format}"`);
}
