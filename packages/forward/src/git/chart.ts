// What Flux and the ingress-nginx chart make of a release, as far as it bears on forwards.
import { parseStreamPort } from "@berth/core/forwards";
import { inRange, parseNodePortRange, type PortRange } from "@berth/core/nodeports";
import type { Protocol } from "@berth/core/resources";
import { admissionPort, portName } from "../ingress-nginx/entries.ts";
import type { Mapping } from "../publishing/back-end.ts";
import type { HelmRelease } from "./helm-release.ts";

interface OwnPort {
  readonly port: number;
  readonly path: readonly string[];
  readonly protocol?: Protocol;
}

interface ValuesReference {
  readonly kind?: string;
  readonly name?: string;
  readonly targetPath?: string;
}

export const service = ["controller", "service"] as const;
const flags = ["controller", "extraArgs"] as const;
const longestPortName = 15;

/** With these a release says what cannot be seen from git. */
const rangeAnnotation = "berth.dev/node-port-range";
const valuesFromAnnotation = "berth.dev/values-from";

export const hasNodePorts = (release: HelmRelease): boolean =>
  release.value(...service, "type") === "NodePort";

/** The ports that the values give to the controller and its Service. */
export function* ownPorts(release: HelmRelease): Iterable<OwnPort> {
  const portAt = (path: readonly string[]): number | undefined =>
    parseStreamPort(String(release.value(...path)));
  const web = (...path: string[]): string[][] => ["http", "https"].map((name) => [...path, name]);
  const paths: string[][] = [
    ...web(...service, "ports"),
    ...web(...service, "targetPorts"),
    ...web("controller", "containerPort"),
    ...(hasNodePorts(release) ? web(...service, "nodePorts") : []),
    ["controller", "metrics", "port"],
    ...[
      "http",
      "https",
      "ssl-passthrough-proxy",
      "default-server",
      "healthz",
      "profiler",
      "status",
      "stream",
    ].map((name) => [...flags, `${name}-port`]),
  ];
  for (const path of paths) {
    const port: number | undefined = portAt(path);
    if (port) yield { port, path };
  }
  if (release.value("controller", "admissionWebhooks", "enabled") === false) return;
  const path: string[] = ["controller", "admissionWebhooks", "port"];
  yield { port: portAt(path) ?? admissionPort, path, protocol: "TCP" };
}

/** Flux lays `spec.values` over these, so a new line could take the port of an entry in one. */
function unseenValues(release: HelmRelease): ValuesReference | undefined {
  if (release.field("metadata", "annotations", valuesFromAnnotation) === "excluded") return undefined;
  return ([release.field("spec", "valuesFrom")].flat() as (ValuesReference | null | undefined)[]).find(
    (each): each is ValuesReference => Boolean(each) && /^(tcp|udp|$)/.test(each!.targetPath ?? ""),
  );
}

/** Why the mapping must not be added to `tcp` or `udp`, as the rest of a sentence about the file. */
export function streamObjection(release: HelmRelease, mapping: Mapping): string | undefined {
  const key: string = mapping.protocol.toLowerCase();
  const flag: string[] = [...flags, `${key}-services-configmap`];
  const named: unknown = release.value(...flag);
  // The chart's own ConfigMap is named for the release and the protocol.
  if (typeof named === "string" && !named.endsWith(`-${key}`))
    return `sets ${flag.join(".")}, so the controller would not read ${key}. Remove that flag, or use the ingressNginx back end`;

  const prefix: unknown = release.value("portNamePrefix");
  const name: string = typeof prefix === "string" ? `${prefix}-${portName(mapping)}` : "";
  if (name.length > longestPortName)
    return `would name a container port ${name}, and Kubernetes allows ${longestPortName} characters. Shorten its portNamePrefix`;

  const unseen: ValuesReference | undefined = mapping.established ? undefined : unseenValues(release);
  return (
    unseen &&
    `takes values from ${unseen.kind} ${unseen.name}, which may use port ${mapping.port}. Exclude any ports in it from the pool, then annotate the HelmRelease with ${valuesFromAnnotation}: excluded`
  );
}

/** Likewise for its node port. One that the cluster refuses would fail the whole release. */
export function nodePortObjection(
  release: HelmRelease,
  port: number,
  assumed: PortRange,
): string | undefined {
  const stated: unknown = release.field("metadata", "annotations", rangeAnnotation);
  let range: PortRange;
  try {
    range = stated === undefined ? assumed : parseNodePortRange(stated as string);
  } catch {
    return `has an annotation ${rangeAnnotation} that is not a range. Write one such as 30000-32767`;
  }
  const { first, last } = range;
  return inRange(range, port)
    ? undefined
    : `has a NodePort Service, and ${port} is outside the node port range ${first}-${last}. Ask for a port within it, or give the cluster's range in the HelmRelease's annotation ${rangeAnnotation}`;
}
