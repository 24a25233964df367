import { type Finding, findingCodes } from "@berth/core/findings";
import type { Configuration } from "@berth/core/ledger";
import type { Place } from "@berth/core/uses";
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

/** A finding that involves others too keeps its code and value, and loses all that could name them. */
export async function visibleFindings(
  caller: Caller,
  findings: readonly Finding[],
  { pins }: Configuration,
): Promise<readonly Finding[]> {
  if (await caller.may("list", "claims", undefined)) return findings;
  const pinned = new Map(pins.map(({ name, spec }) => [name, spec.service.namespace]));
  const namespaceOf = ({ kind, namespace, name }: Place): string | undefined =>
    kind === "Pin" ? pinned.get(name) : namespace;
  const visible: Set<string> = await visibleAmong(
    caller,
    findings.flatMap(({ holders }) => holders.map(namespaceOf)),
  );
  const isOwn = (place: Place): boolean => visible.has(namespaceOf(place) ?? "");
  const isPublic = ({ kind }: Place): boolean => kind === "Pool" || kind === "Reservation";

  return findings.flatMap((found) => {
    const holders: Place[] = found.holders.filter((place) => isOwn(place) || isPublic(place));
    if (holders.length === found.holders.length) return found;
    if (!holders.some(isOwn)) return [];
    const message = `${findingCodes[found.code].description} It involves an object that you may not see.`;
    return { ...found, message, holders, wayOut: "Use another value, or ask whoever runs the cluster." };
  });
}
