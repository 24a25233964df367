import { loadAll } from "js-yaml";
import { type Document, keepEventsFrom, yamlOptions } from "./document.ts";

/**
 * Characters parsed in one call. js-yaml's state gets a new hidden class with each call, so a call for each document
 * runs at half the speed of a few long ones. The bound is for memory.
 */
const batchLength: number = 8 * 2 ** 20;

/** Directives, JSON and aliases each need more than a plain load. */
function isPlain({ text }: Document): boolean {
  return (
    text.length <= keepEventsFrom && !/^\s*[%{[]/.test(text) && !(text.includes("&") && text.includes("*"))
  );
}

function loadTogether(batch: readonly Document[], values: Map<Document, unknown>): void {
  const texts: string[] = batch.map(
    ({ text }) => (/^---\s/.test(text) ? "" : "---\n") + text + (/[\r\n]/.test(text.slice(-1)) ? "" : "\n"),
  );
  try {
    const loaded: unknown[] = loadAll(texts.join(""), yamlOptions);
    // Each text gives at least one value, so with equal counts each gave exactly one.
    if (loaded.length === batch.length)
      batch.forEach((document, index) => values.set(document, loaded[index]));
  } catch {
    // Read alone, the document at fault will say what is wrong with it.
  }
}

/** The values of those documents that could be read many at a time. */
export function loadInBatches(documents: Iterable<Document>): Map<Document, unknown> {
  const values = new Map<Document, unknown>();
  let batch: Document[] = [];
  let length = 0;
  for (const document of documents) {
    if (!isPlain(document)) continue;
    batch.push(document);
    if ((length += document.text.length) < batchLength) continue;
    loadTogether(batch, values);
    [batch, length] = [[], 0];
  }
  loadTogether(batch, values);
  return values;
}
