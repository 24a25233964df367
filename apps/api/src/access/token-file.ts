// The --tokens file. No message here may quote it, since any part of a mistyped file may be a token.
import { BerthError, messageOf } from "@berth/core/errors";
import { dnsLabel, invalid, parse, type Problem } from "@berth/core/resources";
import { findSlip } from "@berth/manifests";
import { FAILSAFE_SCHEMA, loadAll, nullCoreTag, YAMLException } from "js-yaml";
import { type Static, Type } from "typebox";
import type { Caller } from "./caller.ts";
import { digestOf } from "./credentials.ts";

const entry = Type.Object({
  token: Type.String({ minLength: 1 }),
  namespaces: Type.Array(Type.String(), { minItems: 1 }),
  name: Type.Optional(Type.String({ minLength: 1, maxLength: 253 })),
});
const entries = Type.Array(entry);
const namespaceName = dnsLabel("A namespace.");
/** Digits stay text, with their leading zeros. A null, as a template leaves for a missing value, must not be a token. */
const schema = FAILSAFE_SCHEMA.withTags(nullCoreTag);

type Entry = Static<typeof entry>;

/** Callers by the digest of their token. */
export type TokenTable = ReadonlyMap<string, Caller>;

function* check(list: Entry[]): Iterable<Problem> {
  const seen = new Map<string, number>();
  for (const [index, item] of list.entries()) {
    if (Object.keys(item).some((key) => !Object.hasOwn(entry.properties, key))) {
      yield { field: `[${index}]`, cause: "may have only the fields token, namespaces and name" };
    }
    const token: string = item.token.trim();
    if (!/^[!-~]+$/.test(token)) {
      yield { field: `[${index}].token`, cause: "must be printable ASCII without spaces" };
    }
    if (seen.has(token)) yield { field: `[${index}].token`, cause: `repeats that of [${seen.get(token)}]` };
    seen.set(token, index);
  }
}

function callerOf({ name, namespaces }: Entry, index: number): Caller {
  const allowed = new Set(namespaces);
  const everywhere: boolean = allowed.delete("*");
  for (const namespace of allowed) parse(namespaceName, namespace, `[${index}].namespaces`);
  return {
    name: name ?? `token ${index + 1}`,
    namespace: [...allowed][0],
    may: (_verb, _resource, namespace) => everywhere || (namespace !== undefined && allowed.has(namespace)),
  };
}

function hintFor(text: string): string {
  const slip = findSlip(text);
  if (slip) return `; it ${slip.cause}`;
  if (/(?<!["'])\*/.test(text)) return "; a lone * needs quotes";
  return /^ *\t/m.test(text) ? "; indent with spaces, not tabs" : "";
}

function documentsOf(text: string): unknown[] {
  try {
    return loadAll(text, { schema }).filter(Boolean);
  } catch (error) {
    const line: number | undefined = error instanceof YAMLException ? error.mark?.line : undefined;
    const cause = `is not valid YAML or JSON${hintFor(text)}`;
    throw invalid([{ field: line === undefined ? "" : `line ${line + 1}`, cause }]);
  }
}

/** Reads a YAML or JSON list of `{token, namespaces, name?}`. The namespace `*` stands for all. */
export function parseTokens(path: string, text: string): TokenTable {
  try {
    const documents: unknown[] = documentsOf(text);
    // An empty file may be one that is being rewritten. An empty list revokes every token.
    if (documents.length === 0) throw invalid([{ field: "", cause: "is empty" }]);
    const list: Entry[] = parse(entries, documents.flat(), "", check);
    return new Map(list.map((item, index) => [digestOf(item.token.trim()), callerOf(item, index)]));
  } catch (error) {
    throw new BerthError(
      "invalid",
      `The token file ${path}: ${messageOf(error)} It must be a list of {token, namespaces}.`,
    );
  }
}
