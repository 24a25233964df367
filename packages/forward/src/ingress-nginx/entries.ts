// What ingress-nginx's ConfigMaps and its chart's values have in common.
import {
  formatStreamTarget,
  parseStreamPort,
  parseStreamTarget,
  skippedPorts,
  type StreamTarget,
} from "@berth/core/forwards";
import type { Protocol } from "@berth/core/resources";
import type { Entry, Place } from "../publishing/back-end.ts";

/** An entry with the key that it is under, which need not be the port's usual spelling. */
export interface StreamEntry extends Entry {
  readonly key: string;
  readonly protocol: Protocol;
}

/** Where the chart has the controller serve its admission webhook. */
export const admissionPort = 8443;

/** The chart's name for the port, on the Service and on the controller's container. */
export const portName = ({ port, protocol }: Pick<Entry, "port" | "protocol">): string =>
  `${port}-${protocol?.toLowerCase()}`;

/** None if the key is not a port. A value that cannot be followed still occupies its key. */
export function streamEntry(key: string, value: unknown, protocol: Protocol, place: Place): StreamEntry[] {
  const port: number | undefined = parseStreamPort(key);
  if (port === undefined) return [];
  const to: StreamTarget | undefined =
    typeof value === "string" ? parseStreamTarget(value, protocol) : undefined;
  const serves: Entry["serves"] = (mapping) =>
    to !== undefined && formatStreamTarget(to, protocol) === formatStreamTarget(mapping, protocol);
  return [{ key, port, protocol, place, to, namespace: to?.namespace, serves }];
}

export function unservable(port: number, place: Place, protocol?: Protocol): Entry {
  return { port, protocol, place, serves: () => false };
}

export const skippedEntries: readonly Entry[] = [...skippedPorts].map(([port, purpose]) =>
  unservable(port, { kind: "ingress-nginx", name: "itself", field: `for ${purpose}` }),
);
