// The text form of changes that stores keep: a line each, "key<tab>value", or the key alone for a removal.
import type { Change } from "./store.ts";

export function encodeChanges(changes: Iterable<Change>): string {
  let text = "";
  for (const [key, value] of changes) text += value === null ? `${key}\n` : `${key}\t${value}\n`;
  return text;
}

/** Texts may be joined before they are decoded. */
export function decodeChanges(text: string): Change[] {
  const lines: string[] = text.split("\n");
  lines.pop();
  return lines.map((line) => {
    const tab: number = line.indexOf("\t");
    return tab < 0 ? [line, null] : [line.slice(0, tab), line.slice(tab + 1)];
  });
}

/** What is left after `changes` are applied in order to `contents`, which is updated in place. */
export function foldChanges(
  changes: Iterable<Change>,
  contents = new Map<string, string>(),
): Map<string, string> {
  for (const [key, value] of changes) {
    if (value === null) contents.delete(key);
    else contents.set(key, value);
  }
  return contents;
}
