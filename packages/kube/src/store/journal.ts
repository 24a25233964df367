// A journal is the text of consecutive commits: for each, a line with no key that gives its sequence, then its changes.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Change, decodeChanges, encodeChanges } from "@berth/core/ledger";

export function journalOf(sequence: number, changes: Iterable<Change>): string {
  return `\t${sequence}\n${encodeChanges(changes)}`;
}

/** The changes of the commits after `since`. */
export function changesAfter(journal: string, since: number): Change[] {
  for (const { index, 1: sequence } of journal.matchAll(/(?<![^\n])\t(\d+)\n/g)) {
    if (Number(sequence) > since) return decodeChanges(journal.slice(index)).filter(([key]) => key !== "");
  }
  return [];
}

const linesPerTurn = 2000;

/**
 * Joins journals, keeping only each key's last change, under the sequence that made it.
 * Removals made at or before `floor` are left out too.
 */
export async function compact(journals: readonly string[], floor: number): Promise<string> {
  const seen: Set<string> = new Set();
  const kept: string[] = [];
  let commit: string[] = [];
  let lines = 0;
  for (const journal of journals.toReversed()) {
    for (let end: number = journal.length, start: number; end > 0; end = start) {
      start = journal.lastIndexOf("\n", end - 2) + 1;
      const line: string = journal.slice(start, end);
      const tab: number = line.indexOf("\t");
      if (tab === 0) {
        const needed: string[] = Number(line) > floor ? commit : commit.filter((each) => each.includes("\t"));
        for (const each of needed) kept.push(each);
        if (needed.length > 0) kept.push(line);
        commit = [];
      } else {
        const key: string = line.slice(0, tab);
        if (!seen.has(key)) commit.push(line);
        seen.add(key);
      }
      // Claims are being served meanwhile.
      if (++lines % linesPerTurn === 0) await nextTurn();
    }
  }
  return kept.reverse().join("");
}
