// Turns ingress-nginx's entries into Forward resources on the same ports.
import { messageOf } from "@berth/core/errors";
import {
  formatStreamTarget,
  parseStreamPort,
  parseStreamTarget,
  skippedPorts,
  type StreamTarget,
} from "@berth/core/forwards";
import { apiVersion, type Forward, parseResource, type Protocol, protocols } from "@berth/core/resources";

/** A ConfigMap, a HelmRelease, or any other object, which is passed over. */
export interface Source {
  readonly object: {
    readonly kind?: string;
    readonly metadata?: { readonly name?: string; readonly namespace?: string };
  };
  /** Says where a field is, for messages. */
  where(field: string): string;
}

export interface ImportOptions {
  readonly pool: string;
  /** `name` or `namespace/name`. Without either, a ConfigMap counts if its name has the word tcp or udp. */
  readonly tcpConfigMap?: string | undefined;
  readonly udpConfigMap?: string | undefined;
}

export interface Imported {
  readonly forwards: Forward[];
  /** Why an entry has no Forward. */
  readonly problems: string[];
}

interface Found {
  readonly port: number;
  readonly protocol: Protocol;
  readonly to: StreamTarget;
  readonly where: string;
}

type Entries = Record<string, unknown> | null | undefined;

function protocolOf(
  { name = "", namespace }: NonNullable<Source["object"]["metadata"]>,
  options: ImportOptions,
): Protocol | undefined {
  const named = { TCP: options.tcpConfigMap, UDP: options.udpConfigMap };
  const isIt = (key = ""): boolean =>
    key.includes("/") && namespace ? key === `${namespace}/${name}` : key.split("/").at(-1) === name;
  const matches: Protocol[] = protocols.filter((protocol) =>
    named.TCP || named.UDP ? isIt(named[protocol]) : name.split(/[-.]/).includes(protocol.toLowerCase()),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

function* entriesOf(source: Source, options: ImportOptions, problems: string[]): Iterable<Found> {
  const {
    kind,
    metadata = {},
    data,
    spec,
  } = source.object as Source["object"] & { data?: Entries; spec?: { values?: Record<string, Entries> } };
  const maps: [Protocol, string, Entries][] = [];
  if (kind === "HelmRelease") {
    maps.push(["TCP", "spec.values.tcp", spec?.values?.tcp], ["UDP", "spec.values.udp", spec?.values?.udp]);
  } else if (kind === "ConfigMap") {
    const protocol: Protocol | undefined = protocolOf(metadata, options);
    const hasEntries: boolean = Object.entries(data ?? {}).some(
      ([key, value]) => parseStreamPort(key) && parseStreamTarget(String(value)),
    );
    if (protocol) maps.push([protocol, "data", data]);
    else if (hasEntries && !options.tcpConfigMap && !options.udpConfigMap) {
      problems.push(
        `${source.where("data")}: the name ${metadata.name} does not say TCP or UDP. Give --tcp-config-map or --udp-config-map.`,
      );
    }
  }

  for (const [protocol, field, entries] of maps) {
    // Other charts have values named tcp too, and other ConfigMaps have the word in their names.
    if (!Object.keys(entries ?? {}).some(parseStreamPort)) continue;
    for (const [key, value] of Object.entries(entries!)) {
      const where: string = source.where(`${field}["${key}"]`);
      const port: number | undefined = parseStreamPort(key);
      const to: StreamTarget | undefined =
        typeof value === "string" ? parseStreamTarget(value, protocol) : undefined;
      if (port === undefined) problems.push(`${where}: ${key} is not a port.`);
      else if (skippedPorts.has(port))
        problems.push(`${where}: ingress-nginx never served port ${port}, which it keeps for itself.`);
      else if (!to)
        problems.push(
          `${where}: the entry for ${port} is not namespace/service:port. Write out any template.`,
        );
      else yield { port, protocol, to, where };
    }
  }
}

function forwardOf(
  pool: string,
  { port, to: { namespace, ...route } }: Found,
  served: Protocol[],
  suffix: string,
): Forward {
  const metadata = { name: `${route.target.service}-${port}${suffix}`, namespace };
  return parseResource({
    apiVersion,
    kind: "Forward",
    metadata,
    spec: { pool, port, protocols: served, ...route },
  }) as Forward;
}

/** One Forward for each entry, or for a number's TCP and UDP entries if they lead to the same place. */
export function importForwards(sources: readonly Source[], options: ImportOptions): Imported {
  const problems: string[] = [];
  const byPort = new Map<number, Partial<Record<Protocol, Found>>>();
  for (const found of sources.flatMap((source) => [...entriesOf(source, options, problems)])) {
    const { port, protocol, to, where } = found;
    const pair = byPort.get(port) ?? {};
    const rival: Found | undefined = Object.values(pair).find((other) =>
      other.protocol === protocol
        ? formatStreamTarget(other.to) !== formatStreamTarget(to)
        : other.to.namespace !== to.namespace,
    );
    if (!rival) byPort.set(port, { ...pair, [protocol]: found });
    else if (rival.protocol === protocol)
      problems.push(
        `${where}: ${port}/${protocol} leads elsewhere in ${rival.where}. Import one ingress at a time.`,
      );
    else
      problems.push(
        `${where}: ${port}/${rival.protocol} leads to namespace ${rival.to.namespace}, and a number belongs to one namespace. Move one of them.`,
      );
  }

  const forwards: Forward[] = [];
  for (const [, { TCP, UDP }] of [...byPort].toSorted(([a], [b]) => a - b)) {
    const isOne: boolean =
      !TCP || !UDP || formatStreamTarget(TCP.to, "UDP") === formatStreamTarget(UDP.to, "UDP");
    for (const found of isOne ? [(TCP ?? UDP)!] : [TCP!, UDP!]) {
      const served: Protocol[] = isOne && TCP && UDP ? [...protocols] : [found.protocol];
      try {
        forwards.push(
          forwardOf(options.pool, found, served, isOne ? "" : `-${found.protocol.toLowerCase()}`),
        );
      } catch (error) {
        problems.push(`${found.where}: ${messageOf(error)}`);
      }
    }
  }
  return { forwards, problems };
}
