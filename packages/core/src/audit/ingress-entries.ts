import { type Finding, finding } from "../findings/index.ts";
import { parseStreamPort, parseStreamTarget, skippedPorts } from "../forwards/index.ts";
import { describeObject } from "../uses/index.ts";
import type { Audited } from "./audited.ts";
import type { Inventory } from "./inventory.ts";
import { holderOf, placeIn, repeats, type Seen, type SeenUse } from "./seen.ts";

/** The names that ingress-nginx's own documents give its two ConfigMaps. */
export const usualPortMaps: ReadonlyMap<string, string> = new Map([
  ["tcp-services", "TCP"],
  ["udp-services", "UDP"],
]);

/** One key of a TCP or UDP ConfigMap. */
export interface IngressEntry {
  readonly on: Seen;
  readonly key: string;
  readonly target: string;
  readonly protocol: string;
}

/** The protocol of each ConfigMap that a controller's flags or a Pool names, by `namespace/name`. */
export function namedPortMaps({ workloads, resources }: Inventory): Map<string, string> {
  const named = new Map<string, string>();
  for (const { object } of workloads)
    for (const { key, protocol } of object.portMaps) named.set(key, protocol);
  for (const { object } of resources.values()) {
    const { namespace, tcpConfigMap, udpConfigMap } =
      (object.kind === "Pool" && object.spec.forward?.ingressNginx) || {};
    if (tcpConfigMap) named.set(`${namespace}/${tcpConfigMap}`, "TCP");
    if (udpConfigMap) named.set(`${namespace}/${udpConfigMap}`, "UDP");
  }
  return named;
}

export function ingressEntries(inventory: Inventory): IngressEntry[] {
  const named: Map<string, string> = namedPortMaps(inventory);
  return [...inventory.configMaps.values()].flatMap((on) => {
    const { namespace, name } = on.place;
    const protocol: string | undefined =
      named.get(`${namespace}/${name}`) ??
      usualPortMaps.get(name) ??
      /ingress-nginx-(tcp|udp)$/.exec(name)?.[1]!.toUpperCase();
    if (!protocol) return [];
    return Object.entries(on.object.data ?? {}).map(([key, target]) => ({ on, key, target, protocol }));
  });
}

function fieldOf({ key }: IngressEntry): string {
  return `data["${key}"]`;
}

export interface IngressUse extends SeenUse<number> {
  readonly target: string;
}

export function ingressUses(entries: readonly IngressEntry[]): IngressUse[] {
  return entries.flatMap((entry) => {
    const { on, key, target, protocol } = entry;
    const value: number | undefined = parseStreamPort(key);
    const place = { ...on.place, field: fieldOf(entry) };
    return value === undefined ? [] : [{ role: "ingressPort" as const, value, protocol, place, on, target }];
  });
}

function whyIgnored({ key, target }: IngressEntry): [cause: string, wayOut: string] | undefined {
  const port: number | undefined = parseStreamPort(key);
  if (port === undefined) return ["its key is not a port", "Make the key the outside port, from 1 to 65535."];
  const own: string | undefined = skippedPorts.get(port);
  if (own) return [`it keeps that port for ${own}`, "Use another outside port."];
  if (parseStreamTarget(target)) return undefined;
  return ["its value names no Service port", "Write the value as namespace/service:port."];
}

export function* judgeIngressEntries({ ingressEntries: entries, ingressPorts }: Audited): Iterable<Finding> {
  for (const entry of entries) {
    const [cause, wayOut] = whyIgnored(entry) ?? [];
    if (!wayOut) continue;
    yield finding("ingress-entry-ignored", {
      message: `ingress-nginx skips the entry "${entry.key}" of ${describeObject(entry.on.place)}: ${cause}.`,
      value: parseStreamPort(entry.key),
      holders: [placeIn(entry.on, fieldOf(entry))],
      wayOut,
    });
  }
  for (const group of repeats(ingressPorts, ({ place, value }) => `${describeObject(place)} ${value}`)) {
    const { value, place } = group[0]!;
    yield finding("duplicate", {
      message: `${describeObject(place)} has ${group.length} keys that spell the port ${value}.`,
      value,
      holders: group.map(holderOf),
      wayOut: "Keep one of them.",
    });
  }
}
