import { randomUUID } from "node:crypto";
import { createReadStream, type Stats, statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { text as textOf } from "node:stream/consumers";
import { BerthError, messageOf } from "@berth/core/errors";
import { isClaimKind, kindOf, type Ledger } from "@berth/core/ledger";
import { counted } from "../output.ts";
import { type Entry, formatBackup, isBackupStart } from "./file.ts";
import { type BackupFlags, pathOf, siteOf } from "./flags.ts";
import type { Site } from "./site.ts";

/** So that a slip of the hand cannot put a backup over the data file itself, or over anything else. */
async function checkReplaceable(path: string): Promise<void> {
  const stats: Stats | undefined = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  // Reading a pipe or a terminal would wait for ever.
  if (!stats.isFile()) throw new Error("it is not a file; for standard output, name none");
  if (stats.size > 0 && !isBackupStart(await textOf(createReadStream(path, { end: 255 }))))
    throw new Error("it exists, and is not an earlier backup");
}

/** An earlier backup of that name stays whole until the new one is on disk. */
async function save(path: string, text: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await checkReplaceable(path);
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    throw new BerthError("invalid", `Cannot write ${path}: ${messageOf(cause)}. Give another path.`, {
      cause,
    });
  }
}

export async function runExport(flags: BackupFlags, argument?: string): Promise<void> {
  if (flags.output && flags.output.toLowerCase() !== "json") {
    throw new BerthError(
      "invalid",
      `A backup is always JSON. To write it to a file, run "berth export FILE".`,
    );
  }
  const path: string = pathOf(argument, flags);
  const site: Site = await siteOf(flags);
  const ledger: Ledger = await site.open("read").catch((cause: unknown) => {
    // Finding nothing to back up is a job not done, not a refusal.
    throw cause instanceof BerthError && cause.code === "not-found"
      ? new BerthError("invalid", cause.message)
      : cause;
  });
  await ledger.close();
  // A fence only concerns the replicas that run now.
  const records: Entry[] = [...ledger.view.records()].filter(([key]) => kindOf(key) !== "Fence");
  const text: string = formatBackup(records, new Date());
  if (path === "-") process.stdout.write(text);
  else await save(path, text);
  const claims: number = records.filter(([key]) => isClaimKind(kindOf(key))).length;
  console.error(`Exported ${counted(claims, "claim")} from ${site.name}.`);
}
