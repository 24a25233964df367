import { messageOf } from "@berth/core/errors";
import { YAMLException } from "js-yaml";
import { loadInBatches } from "./batches.ts";
import { Document } from "./document.ts";
import { manifestLimits } from "./limits.ts";
import { Manifest, type ManifestObject, type ManifestProblem, type Manifests } from "./manifest.ts";
import type { Path } from "./outline.ts";
import { findSlip } from "./slips.ts";
import { Source } from "./source.ts";

export interface Input {
  readonly file: string;
  readonly text: string;
  /** The file was found in a folder and not asked for by name, so it need not be a manifest. */
  readonly found: boolean;
}

interface File extends Input {
  readonly documents: readonly Document[];
}

/** A file that goes wrong this often is not worth reading on. */
const problemsPerFile = 20;

/** A template's action where YAML expects a key or a value. Within a string it is only text. */
const bareAction = /(?<=^|[:-] )[ \t]{0,80}\{\{/m;

/** The objects in YAML or JSON texts, with Lists opened. A problem among the inputs keeps its place in the order. */
export function parseInputs(inputs: readonly (Input | ManifestProblem)[]): Manifests {
  let room: number = manifestLimits.documents;
  const files = inputs.map((input): File | ManifestProblem => {
    if (!("text" in input)) return input;
    const { file, text } = input;
    if (text.includes("\0")) {
      return {
        file,
        message: "is not UTF-8 text; if it is UTF-16, as Windows PowerShell writes, save it as UTF-8",
      };
    }
    const source = new Source(file, text);
    const starts: number[] = source.documentStarts(room + 1);
    if (starts.length > room)
      return { file, message: `takes the input over ${manifestLimits.documents} documents` };
    room -= starts.length;
    return {
      ...input,
      documents: starts.map((start, index) => new Document(source, start, starts[index + 1])),
    };
  });
  const loaded: Map<Document, unknown> = loadInBatches(
    files.flatMap((file) => ("documents" in file ? file.documents : [])),
  );
  const all: Manifests = { manifests: [], problems: [] };
  for (const file of files) {
    const { manifests, problems } =
      "documents" in file ? parseFile(file, loaded) : { manifests: [], problems: [file] };
    for (const manifest of manifests) all.manifests.push(manifest);
    all.problems.push(...problems);
  }
  return all;
}

function parseFile(
  { file, text, found, documents }: File,
  loaded: ReadonlyMap<Document, unknown>,
): Manifests {
  const result: Manifests = { manifests: [], problems: [] };
  const { manifests, problems } = result;
  let stranger: Document | undefined;
  for (const document of documents) {
    if (problems.length >= problemsPerFile) break;
    try {
      const values: unknown[] = loaded.has(document) ? [loaded.get(document)] : document.values();
      for (const [position, value] of values.entries()) {
        collect(value, { document, position, result }, []);
        if (value !== null) stranger ??= document;
      }
    } catch (error) {
      if (!found || !isForeign(document)) problems.push(explain(document, error));
    }
  }
  if (!found && stranger && manifests.length + problems.length === 0 && !/List\b/.test(text)) {
    const message = "is not a Kubernetes manifest: nothing in it has an apiVersion and a kind";
    problems.push({ file, line: stranger.lineOf(0, []), message });
  }
  return result;
}

interface Origin {
  readonly document: Document;
  readonly position: number;
  readonly result: Manifests;
}

function collect(value: unknown, origin: Origin, path: Path, list?: ManifestObject): void {
  if (typeof value !== "object" || value === null) return;
  const { document, position, result } = origin;
  const refuse = (message: string): void => {
    if (result.problems.length >= problemsPerFile) return;
    result.problems.push({ file: document.source.file, line: document.lineOf(position, path), message });
  };
  if (path.length > manifestLimits.depth) return refuse(`lists are nested over ${manifestLimits.depth} deep`);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) collect(item, origin, [...path, String(index)], list);
    return;
  }
  // The API server leaves these two fields out of the items of a ServiceList and its like.
  const typed: boolean = list !== undefined && list.kind !== "List" && !("kind" in value);
  const object = (
    typed ? { apiVersion: list!.apiVersion, kind: list!.kind.slice(0, -"List".length), ...value } : value
  ) as ManifestObject;
  const missing: string[] = ["apiVersion", "kind"].filter((key) => typeof object[key] !== "string");
  if (missing.length > 0) {
    const keys: string[] = Object.keys(object).map((key) => key.toLowerCase());
    const signs: string[] = ["apiversion", "kind", "metadata", "spec"].filter((key) => keys.includes(key));
    // Other programs' files have one or two of these keys too.
    if (signs.length > 2 || (missing.length === 1 && "metadata" in object))
      refuse(`the object has no ${missing.join(" and no ")}`);
  } else if (object.kind.endsWith("List") && "items" in object) {
    collect(object.items, origin, [...path, "items"], object);
  } else {
    result.manifests.push(new Manifest(object, document, position, path));
  }
}

/** Whether text that could not be read is another program's: YAML with its own tags, or JSON with comments. */
function isForeign({ source, text, wellFormed }: Document): boolean {
  if (/\bapiVersion\b/.test(text) || bareAction.test(text)) return false;
  return wellFormed || /\.json$/i.test(source.file);
}

function explain(document: Document, error: unknown): ManifestProblem {
  const { source, text } = document;
  const { reason, mark } =
    error instanceof YAMLException ? error : { reason: messageOf(error), mark: undefined };
  const action: number = text.search(bareAction);
  if (mark && action >= 0 && (action <= mark.position || reason.includes("complex keys"))) {
    const message = `is an unrendered template; render it first, with helm template or the like`;
    return { file: source.file, line: document.lineAt(action), message };
  }
  const slip = mark && findSlip(text);
  if (slip)
    return { file: source.file, line: document.lineAt(slip.offset), message: `${slip.cause} (${reason})` };
  return { file: source.file, line: document.lineAt(mark?.position ?? 0), message: reason };
}
