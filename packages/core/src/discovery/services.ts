// The headless Service of a component, and how one that is there departs from it.
import { apiVersion, type Component, type Discovery, type Metadata } from "../resources/index.ts";

const internalNameLabel = "discovery.kops.k8s.io/internal-name";

interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
}

export interface DiscoveryService {
  metadata: Metadata & { ownerReferences?: OwnerReference[] };
  spec: {
    type?: string;
    clusterIP?: string;
    ports?: { name?: string; protocol?: string; port: number; targetPort?: number | string }[];
    selector?: Record<string, string>;
  };
}

export function namespaceOf({ spec }: Discovery): string {
  return spec.namespace ?? "kube-system";
}

export function serviceFor(discovery: Discovery, component: Component): DiscoveryService {
  const { name, service, port, portName, selector } = component;
  return {
    metadata: {
      namespace: namespaceOf(discovery),
      name: service,
      labels: { [internalNameLabel]: name },
      ownerReferences: [
        { apiVersion, kind: "Discovery", name: discovery.metadata.name, uid: discovery.metadata.uid! },
      ],
    },
    spec: {
      type: "ClusterIP",
      clusterIP: "None",
      ports: [{ name: portName, protocol: "TCP", port, targetPort: port }],
      selector: { ...selector },
    },
  };
}

/** The Discovery that made a Service. One that was there before has none, and is never removed. */
export function makerOf({ metadata }: DiscoveryService): OwnerReference | undefined {
  return metadata.ownerReferences?.find(
    (owner) => owner.kind === "Discovery" && owner.apiVersion === apiVersion,
  );
}

/** A merge patch. */
export interface Mending {
  readonly metadata: Record<string, unknown>;
  readonly spec: Record<string, unknown>;
}

function portsOf({ spec }: DiscoveryService): string {
  return JSON.stringify(
    spec.ports?.map(({ name, protocol, port, targetPort }) => [name, protocol, port, targetPort]),
  );
}

/** What brings a headless Service back in line, if anything. Its other labels and fields are not Berth's. */
export function mendingOf(actual: DiscoveryService, wanted: DiscoveryService): Mending | undefined {
  const { labels, ownerReferences = [] } = actual.metadata;
  const [maker, heir] = [makerOf(actual), makerOf(wanted)!];
  const [has, wants] = [actual.spec.selector ?? {}, wanted.spec.selector!];
  const strayTerms: string[] = Object.keys({ ...has, ...wants }).filter((key) => has[key] !== wants[key]);
  const { metadata, spec }: Mending = { metadata: {}, spec: {} };
  if (portsOf(actual) !== portsOf(wanted)) spec.ports = wanted.spec.ports;
  if (strayTerms.length > 0)
    spec.selector = Object.fromEntries(strayTerms.map((key) => [key, wants[key] ?? null]));
  if (labels?.[internalNameLabel] !== wanted.metadata.labels![internalNameLabel])
    metadata.labels = wanted.metadata.labels;
  if (maker && maker.uid !== heir.uid)
    metadata.ownerReferences = ownerReferences.map((owner) => (owner === maker ? heir : owner));
  return Object.keys({ ...metadata, ...spec }).length > 0 ? { metadata, spec } : undefined;
}
