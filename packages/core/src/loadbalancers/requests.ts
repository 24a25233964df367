// What a Service asks for, and which addresses it has.
import { messageOf } from "../errors/index.ts";
import { canonicalAddresses } from "../owners/index.ts";
import type { Use } from "../uses/index.ts";
import { canonical } from "../values/index.ts";
import { annotationsFor, assignedAnnotation, dialects } from "./announcers.ts";
import { placeOfService, type Service } from "./service.ts";

const addressAnnotations: readonly string[] = annotationsFor("addresses");
const poolAnnotations: readonly string[] = annotationsFor("pool");
const ciliumFields: readonly string[] = dialects.Cilium.addresses.map(annotationField);
const mostAddresses = 64;

export interface AddressRequest {
  /** Canonical, in the order given. Empty when the Service leaves the choice to its allocator. */
  readonly addresses: readonly string[];
  /** Each field that names them. */
  readonly fields: readonly string[];
  /** Set when a field cannot be read, or two disagree. */
  readonly problem?: { readonly field: string; readonly message: string };
}

export function annotationField(key: string): string {
  return `metadata.annotations["${key}"]`;
}

function parseList(text: string): string[] {
  const entries: string[] = text.split(/[\s,]+/).filter(Boolean);
  if (entries.length > mostAddresses) throw new RangeError(`It names more than ${mostAddresses} addresses.`);
  return [...new Set(entries.map((entry) => String(canonical("Address", entry))))];
}

/** The announcers' annotations that hold what Berth wrote there. */
export function annotationsByBerth({ metadata: { annotations = {} } }: Service): string[] {
  const assigned: string | undefined = annotations[assignedAnnotation];
  return assigned === undefined ? [] : addressAnnotations.filter((key) => annotations[key] === assigned);
}

/** The addresses that a LoadBalancer's manifest asks for, in any announcer's form or in `spec.loadBalancerIP`. */
export function requestedAddresses(service: Service): AddressRequest {
  const { metadata, spec } = service;
  if (spec?.type !== "LoadBalancer") return { addresses: [], fields: [] };
  const own: string[] = annotationsByBerth(service);
  const sources: [string, string | undefined][] = addressAnnotations
    .filter((key) => !own.includes(key))
    .map((key) => [annotationField(key), metadata.annotations?.[key]]);
  sources.push(["spec.loadBalancerIP", spec.loadBalancerIP]);

  let addresses: string[] = [];
  const fields: string[] = [];
  for (const [field, text] of sources) {
    if (!text) continue;
    let named: string[];
    try {
      named = parseList(text);
    } catch (error) {
      return { addresses, fields, problem: { field, message: `${field}: ${messageOf(error)}` } };
    }
    if (named.length === 0) continue;
    // spec.loadBalancerIP has room for one family only, so it may repeat a part of another field, or add to Cilium's.
    if (field === "spec.loadBalancerIP" && ciliumFields.includes(fields[0]!)) {
      addresses = [...new Set([...addresses, ...named])];
    } else if (fields.length > 0 && !named.every((address) => addresses.includes(address))) {
      const message = `${field} asks for ${named.join(", ")}, and ${fields[0]} for ${addresses.join(", ")}. Remove one.`;
      return { addresses, fields, problem: { field, message } };
    }
    if (fields.length === 0) addresses = named;
    fields.push(field);
  }
  return { addresses, fields };
}

export function requestedPool({ metadata: { annotations = {} } }: Service): string | undefined {
  return poolAnnotations.map((key) => annotations[key]?.trim()).find(Boolean);
}

/** What Berth last wrote for an announcer. A Service that is restored from a backup still has it. */
export function rememberedAddresses({ metadata: { annotations } }: Service): string[] {
  return canonicalAddresses(annotations?.[assignedAnnotation]?.split(",", mostAddresses) ?? []);
}

export function statusAddresses({ status }: Service): string[] {
  return [...new Set(status?.loadBalancer?.ingress?.flatMap(({ ip }) => canonicalAddresses([ip])))];
}

/** The load-balancer addresses and external IPs that a Service has or asks for, each once. */
export function addressUses(service: Service): Use<string>[] {
  const uses = new Map<string, Use<string>>();
  const add = (role: Use["role"], field: string, values: readonly string[]): void => {
    for (const value of values) {
      if (!uses.has(value)) uses.set(value, { role, value, place: placeOfService(service, field) });
    }
  };
  const { addresses, fields } = requestedAddresses(service);
  if (fields[0]) add("loadBalancerAddress", fields[0], addresses);
  service.status?.loadBalancer?.ingress?.forEach(({ ip }, index) => {
    add("loadBalancerAddress", `status.loadBalancer.ingress[${index}].ip`, canonicalAddresses([ip]));
  });
  service.spec?.externalIPs?.forEach((ip, index) => {
    add("externalAddress", `spec.externalIPs[${index}]`, canonicalAddresses([ip]));
  });
  return [...uses.values()];
}
