import { isDeepStrictEqual } from "node:util";
import { BerthError } from "@berth/core/errors";
import { type Document, isMap, isScalar, parseAllDocuments, type YAMLMap } from "yaml";
import { editYaml, keyOf, type Patch } from "./yaml-edit.ts";

type Tree = Record<string, unknown>;

const isTree = (value: unknown): value is Tree =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function at(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isTree(value) ? value[key] : undefined), root);
}

/** `value` as `patch` leaves it. The maps on the patch's way count as absent when they are empty. */
function patched(value: unknown, patch: Patch, apply: boolean): unknown {
  const result: Tree = isTree(value) ? { ...value } : {};
  for (const [key, change] of patch) {
    if (change instanceof Map) result[key] = patched(result[key], change, apply);
    else if (apply) result[key] = change?.value;
    if (result[key] === undefined) delete result[key];
  }
  return Object.keys(result).length > 0 ? result : undefined;
}

/** A file that holds a Flux HelmRelease of ingress-nginx, perhaps among other documents. */
export class HelmRelease {
  readonly text: string;
  readonly #file: string;
  readonly #name: string | undefined;
  readonly #document: Document.Parsed;
  readonly #tree: unknown;

  /** `name` picks one of several releases. `file` is for messages. */
  constructor(text: string, file: string, name?: string) {
    this.text = text;
    this.#file = file;
    this.#name = name;
    // The library's own test for repeated keys takes quadratic time.
    const documents: Document.Parsed[] = parseAllDocuments(text, {
      merge: true,
      uniqueKeys: false,
      logLevel: "silent",
    });
    const [error] = documents.flatMap(({ errors }) => errors);
    // The error's own message quotes the file, which callers may have no right to read.
    if (error)
      throw this.#refusal(`is not valid YAML at line ${error.linePos?.[0].line} (${error.code}). Mend it`);
    this.#document = this.#choose(documents.filter((document) => document.get("kind") === "HelmRelease"));
    if (this.#document.has("sops")) {
      throw this.#refusal(
        "is encrypted with SOPS, and an edit would break its checksum. Keep the release in a plain file",
      );
    }
    try {
      this.#tree = this.#document.toJS();
    } catch {
      throw this.#refusal("has an alias that cannot be followed, or too many. Write the values out");
    }
  }

  /** What is at a path under `spec.values`. */
  value(...path: string[]): unknown {
    return at(this.#tree, ["spec", "values", ...path]);
  }

  /** The map at a path under `spec.values`, with the comment that ends each item's line. Absent counts as empty. */
  items(...path: string[]): { key: string; value: unknown; comment?: string }[] {
    const full: string[] = ["spec", "values", ...path];
    let comments = new Map<string, string | undefined>();
    for (let depth = 0; depth <= full.length; depth++) {
      const part: string[] = full.slice(0, depth);
      if (!isTree(at(this.#tree, part) ?? {}))
        throw this.#refusal(`has a ${part.join(".")} that is not a map. Make it one`);
      const node: unknown = this.#document.getIn(part, true);
      comments = new Map();
      for (const item of isMap(node) ? (node as YAMLMap.Parsed).items : []) {
        const key: string = keyOf(item);
        if (comments.has(key) && !key.includes("<<"))
          throw this.#refusal(`has ${[...part, key].join(".")} twice. Remove one`);
        comments.set(key, isScalar(item.value) ? item.value.comment?.split("\n")[0]!.trim() : undefined);
      }
    }
    return Object.entries((this.value(...path) ?? {}) as Tree).map(([key, value]) => ({
      key,
      value,
      comment: comments.get(key),
    }));
  }

  /** Patches `spec.values`, and proves by reading the result that nothing else came to mean something new. */
  edit(values: Patch): HelmRelease {
    const patch: Patch = new Map([["spec", new Map([["values", values]])]]);
    const text: string = editYaml(this.text, this.#document.contents as YAMLMap.Parsed, patch);
    let cause: unknown;
    try {
      const edited = new HelmRelease(text, this.#file, this.#name);
      if (isDeepStrictEqual(patched(edited.#tree, patch, false), patched(this.#tree, patch, true)))
        return edited;
    } catch (error) {
      cause = error;
    }
    throw this.#refusal(
      "cannot be edited without changing other values. Write spec.values.tcp and udp as plain maps, with no anchors or aliases",
      cause,
    );
  }

  #choose(releases: Document.Parsed[]): Document.Parsed {
    const isNginx = (release: Document.Parsed): boolean =>
      [
        ["spec", "chart", "spec", "chart"],
        ["spec", "chartRef", "name"],
      ].some((path) => String(release.getIn(path)).includes("ingress-nginx"));
    let chosen: Document.Parsed[] = releases;
    if (this.#name) chosen = releases.filter((release) => release.getIn(["metadata", "name"]) === this.#name);
    else if (releases.length > 1) chosen = releases.filter(isNginx);
    if (chosen.length === 1) return chosen[0]!;
    if (releases.length === 0)
      throw this.#refusal("holds no HelmRelease. Correct the pool's forward.git.path");
    if (this.#name)
      throw this.#refusal(
        `holds ${chosen.length} HelmReleases named ${this.#name}. Correct the pool's forward.git.release`,
      );
    throw this.#refusal("holds several HelmReleases. Name the one to edit in the pool's forward.git.release");
  }

  #refusal(what: string, cause?: unknown): BerthError {
    return new BerthError("back-end-refused", `${this.#file} ${what}.`, { cause });
  }
}
