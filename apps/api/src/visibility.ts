import type { Caller } from "./access/index.ts";

/** Whether the caller may be told the names of a namespace's holders. */
export async function maySee(caller: Caller, namespace: string): Promise<boolean> {
  return (await caller.may("list", "claims", undefined)) || caller.may("get", "claims", namespace);
}

/** Those of `namespaces` that the caller may see. */
export async function visibleAmong(
  caller: Caller,
  namespaces: Iterable<string | undefined>,
): Promise<Set<string>> {
  const visible = new Set<string>();
  for (const namespace of new Set(namespaces)) {
    if (namespace !== undefined && (await maySee(caller, namespace))) visible.add(namespace);
  }
  return visible;
}
