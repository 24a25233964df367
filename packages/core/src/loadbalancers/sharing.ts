// When two Services may have one address.
import type { Share } from "../ledger/index.ts";
import { annotationsFor, dialects } from "./announcers.ts";
import type { Service } from "./service.ts";

const keyAnnotations: readonly string[] = annotationsFor("sharingKey");
const crossNamespaceAnnotations = [
  "lbipam.cilium.io/sharing-cross-namespace",
  "io.cilium/lb-ipam-sharing-cross-namespace",
] as const;

/** The annotations that give the Service a sharing key. The first one counts. */
export function sharingAnnotations({ metadata: { annotations } }: Service): string[] {
  return annotations ? keyAnnotations.filter((key) => annotations[key]) : [];
}

export function sharingKey(service: Service): string | undefined {
  const [annotation] = sharingAnnotations(service);
  return annotation && service.metadata.annotations![annotation];
}

function portsOf({ spec }: Service): string[] {
  return (spec?.ports ?? []).map(({ port, protocol = "TCP" }) => `${port}/${protocol}`).toSorted();
}

/** A port and protocol that both have, such as 53/UDP. */
export function commonPort(a: Service, b: Service): string | undefined {
  const theirs = new Set<string>(portsOf(b));
  return portsOf(a).find((port) => theirs.has(port));
}

/** Traffic for a Local Service goes only to Nodes with its Pods, so all sharers must then have the same Pods. */
function backEndsOf({ spec }: Service): string {
  if (spec?.externalTrafficPolicy !== "Local") return "";
  const selector: string[] = Object.entries(spec.selector ?? {}).map(([key, value]) => `${key}=${value}`);
  return ` (Local: ${selector.toSorted().join(",")})`;
}

/** Cilium's keys stay within a namespace, unless the Service lists others. */
function admits(service: Service, { metadata: { namespace } }: Service): boolean {
  const { metadata } = service;
  if (metadata.namespace === namespace) return true;
  if (!dialects.Cilium.sharingKey.includes(sharingAnnotations(service)[0]!)) return true;
  return crossNamespaceAnnotations
    .flatMap((key) => metadata.annotations?.[key]?.split(",") ?? [])
    .some((entry) => entry.trim() === "*" || entry.trim() === namespace);
}

/** The terms on which the ledger lets the Service hold an address together with others. */
export function shareOf(service: Service): Share | undefined {
  const key: string | undefined = sharingKey(service);
  return key === undefined ? undefined : { key: key + backEndsOf(service), slots: portsOf(service) };
}

/** Why two Services may not have one address, as a clause, or undefined if they may. */
export function whyNotShared(a: Service, b: Service): string | undefined {
  const key: string | undefined = sharingKey(a);
  if (key === undefined || key !== sharingKey(b)) return "they have no sharing key in common";
  const common: string | undefined = commonPort(a, b);
  if (common) return `both use port ${common}`;
  if (backEndsOf(a) !== backEndsOf(b)) {
    return "sharing needs externalTrafficPolicy Cluster on both, or Local with equal selectors";
  }
  if (admits(a, b) && admits(b, a)) return undefined;
  return `each must list the other's namespace in ${crossNamespaceAnnotations[0]}`;
}
