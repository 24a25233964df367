import { isDeepStrictEqual } from "node:util";
import { BerthError } from "@berth/core/errors";
import { checkAliases } from "@berth/manifests";
import {
  binaryTag,
  constructFromEvents,
  CORE_SCHEMA,
  type Event,
  mergeTag,
  parseEvents,
  type Schema,
  YAMLException,
} from "js-yaml";
import { editYaml, type Patch } from "./yaml-edit.ts";
import { isMap, type Item, layoutOf, type MapNode, type Node } from "./yaml-layout.ts";

type Tree = Record<string, unknown>;

interface Document {
  readonly tree: unknown;
  readonly root: Node;
}

const schema: Schema = CORE_SCHEMA.withTags(mergeTag, binaryTag);

const comment = /[ \t]+#(.*)/y;

const isTree = (value: unknown): value is Tree =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function at(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isTree(value) ? value[key] : undefined), root);
}

/** Whether `after` is `before` with `patch` and no other change. An absent map on the patch's way counts as empty. */
function isPatched(after: unknown, before: unknown, patch: Patch): boolean {
  const [is, was] = [after, before].map((value) => (isTree(value) ? value : {})) as [Tree, Tree];
  const isKept = (key: string): boolean =>
    patch.has(key) || is[key] === was[key] || isDeepStrictEqual(is[key], was[key]);
  return (
    Object.keys(is).every(isKept) &&
    Object.keys(was).every(isKept) &&
    [...patch].every(([key, change]) =>
      change instanceof Map ? isPatched(is[key], was[key], change) : is[key] === change?.value,
    )
  );
}

/** A file that holds a Flux HelmRelease of ingress-nginx, perhaps among other documents. */
export class HelmRelease {
  readonly text: string;
  readonly #file: string;
  readonly #name: string | undefined;
  readonly #tree: unknown;
  readonly #root: Node;

  /** `name` picks one of several releases. `file` is for messages. */
  constructor(text: string, file: string, name?: string) {
    this.text = text;
    this.#file = file;
    this.#name = name;
    const { tree, root } = this.#choose(
      this.#documents().filter((each) => at(each.tree, ["kind"]) === "HelmRelease"),
    );
    this.#tree = tree;
    this.#root = root;
    if (this.field("sops") !== undefined) {
      throw this.#refusal(
        "is encrypted with SOPS, and an edit would break its checksum. Keep the release in a plain file",
      );
    }
  }

  field(...path: string[]): unknown {
    return at(this.#tree, path);
  }

  /** What is at a path under `spec.values`. */
  value(...path: string[]): unknown {
    return this.field("spec", "values", ...path);
  }

  /** The map at a path under `spec.values`, with the comment that ends each item's line. Absent counts as empty. */
  items(...path: string[]): { key: string; value: unknown; comment?: string }[] {
    const full: string[] = ["spec", "values", ...path];
    let node: Node | undefined = this.#root;
    let written = new Map<string, Item>();
    for (let depth = 0; depth <= full.length; depth++) {
      const part: string[] = full.slice(0, depth);
      if (!isTree(at(this.#tree, part) ?? {}))
        throw this.#refusal(`has a ${part.join(".")} that is not a map. Make it one`);
      written = new Map();
      for (const item of isMap(node) ? node.items : []) {
        if (written.has(item.name) && item.name !== "<<")
          throw this.#refusal(`has ${[...part, item.name].join(".")} twice. Remove one`);
        written.set(item.name, item);
      }
      node = written.get(full[depth]!)?.value;
    }
    return Object.entries((this.value(...path) ?? {}) as Tree).map(([key, value]) => ({
      key,
      value,
      comment: written.has(key) ? this.#commentAfter(written.get(key)!) : undefined,
    }));
  }

  /** Patches `spec.values`, and proves by reading the result that nothing else came to mean something new. */
  edit(values: Patch): HelmRelease {
    const patch: Patch = new Map([["spec", new Map([["values", values]])]]);
    const text: string = editYaml(this.text, this.#root as MapNode, patch);
    let cause: unknown;
    try {
      const edited = new HelmRelease(text, this.#file, this.#name);
      if (isPatched(edited.#tree, this.#tree, patch)) return edited;
    } catch (error) {
      cause = error;
    }
    throw this.#refusal(
      "cannot be edited without changing other values. Write spec.values.tcp and udp as plain maps, with no anchors or aliases",
      cause,
    );
  }

  #documents(): Document[] {
    const { text } = this;
    try {
      const events: Event[] = parseEvents(text, {});
      checkAliases(text, events);
      const roots: Node[] = layoutOf(text, events);
      // `json` lets a key stand twice, which matters only in the maps that `items` is asked for.
      return constructFromEvents(events, { source: text, schema, json: true }).map((tree, index) => ({
        tree,
        root: roots[index]!,
      }));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      // Its message quotes the file, which callers may have no right to read, and its reason may name a value.
      const cause: string = error.reason.replace(/[!":].*/s, "").trim();
      throw this.#refusal(`is not valid YAML at line ${(error.mark?.line ?? 0) + 1} (${cause}). Mend it`);
    }
  }

  #commentAfter({ value }: Item): string | undefined {
    comment.lastIndex = value.to;
    return comment.exec(this.text)?.[1]!.trim();
  }

  #choose(releases: Document[]): Document {
    const isNginx = ({ tree }: Document): boolean =>
      [
        ["spec", "chart", "spec", "chart"],
        ["spec", "chartRef", "name"],
      ].some((path) => String(at(tree, path)).includes("ingress-nginx"));
    let chosen: Document[] = releases;
    if (this.#name) chosen = releases.filter(({ tree }) => at(tree, ["metadata", "name"]) === this.#name);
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
