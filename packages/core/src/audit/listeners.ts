import { type Finding, finding } from "../findings/index.ts";
import { describeObject, objectKey, type Place } from "../uses/index.ts";
import type { Audited } from "./audited.ts";
import { holderOf, repeats, type Seen, type SeenUse } from "./seen.ts";
import { fields, integer, listOf, text, word } from "./shape.ts";

/** What the audit keeps of a Gateway or a ListenerSet. */
export const readGateway = fields({
  spec: fields({
    parentRef: fields({ name: text, namespace: text }),
    listeners: listOf(
      fields({
        name: text,
        port: integer,
        hostname: text,
        protocol: word("HTTP", "HTTPS", "TLS", "TCP", "UDP"),
      }),
    ),
  }),
});

export type Gateway = ReturnType<typeof readGateway>;

export interface ListenerUse extends SeenUse<number> {
  /** The Gateway that opens the port: the object itself, or a ListenerSet's parent. */
  readonly gateway: Place;
  readonly name: string;
  /** HTTP, HTTPS, TLS, TCP, UDP, or an implementation's own. */
  readonly speaks: string;
  readonly hostname: string;
}

export function listenerUses(on: Seen<Gateway>): ListenerUse[] {
  const { parentRef, listeners = [] } = on.object.spec ?? {};
  const gateway: Place = parentRef
    ? { kind: "Gateway", namespace: parentRef.namespace ?? on.place.namespace, name: parentRef.name ?? "" }
    : on.place;
  return listeners.flatMap(({ name = "", port, protocol = "", hostname = "" }, index) => {
    if (!port) return [];
    const place: Place = { ...on.place, field: `spec.listeners[${index}].port` };
    const transport: string = protocol === "UDP" ? "UDP" : "TCP";
    return [
      {
        role: "listener",
        value: port,
        protocol: transport,
        place,
        on,
        gateway,
        name,
        speaks: protocol,
        hostname,
      },
    ];
  });
}

/** Listeners may share a port where a host name tells their traffic apart, which it cannot for TCP or UDP. */
export function* judgeListeners({ listeners }: Audited): Iterable<Finding> {
  for (const group of repeats(listeners, (use) => `${objectKey(use.gateway)} ${use.value}/${use.protocol}`)) {
    const clashing: ListenerUse[] = group.some(({ speaks }) => speaks === "TCP" || speaks === "UDP")
      ? group
      : repeats(group, ({ speaks, hostname }) => `${speaks} ${hostname.toLowerCase()}`).flat();
    if (clashing.length === 0) continue;
    const { value, protocol, gateway } = group[0]!;
    const names: string = clashing
      .slice(0, 5)
      .map(({ name }) => `"${name}"`)
      .join(", ");
    yield finding("duplicate", {
      message: `Port ${value}/${protocol} of ${describeObject(gateway)} has ${clashing.length} listeners that cannot be told apart: ${names}.`,
      value,
      holders: clashing.map(holderOf),
      wayOut: "Give each its own port or, for HTTP, HTTPS and TLS, its own hostname.",
    });
  }
}
