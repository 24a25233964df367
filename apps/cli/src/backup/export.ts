import { randomUUID } from "node:crypto";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { BerthError, messageOf } from "@berth/core/errors";
import { isClaimKind, kindOf, type Ledger } from "@berth/core/ledger";
import { type Entry, formatBackup, isBackupStart } from "./file.ts";
import type { Site } from "./site.ts";

/** So that a slip of the hand cannot put a backup over the data file itself, or over anything else. */
async function checkReplaceable(path: string): Promise<void> {
  const file = await open(path).catch(() => undefined);
  if (!file) return;
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(256));
    if (!(await file.stat()).isFile() || (bytesRead > 0 && !isBackupStart(buffer.toString()))) {
      throw new Error("it exists, and is not an earlier backup");
    }
  } finally {
    await file.close();
  }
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

export async function exportLedger(site: Site, path: string): Promise<void> {
  const ledger: Ledger = await site.open("read");
  await ledger.close();
  // A fence only concerns the replicas that run now.
  const records: Entry[] = [...ledger.view.records()].filter(([key]) => kindOf(key) !== "Fence");
  const text: string = formatBackup(records, new Date());
  if (path === "-") process.stdout.write(text);
  else await save(path, text);
  const claims: number = records.filter(([key]) => isClaimKind(kindOf(key))).length;
  console.error(`Exported ${claims} ${claims === 1 ? "claim" : "claims"} from ${site.name}.`);
}
