// The headless Service of a component, and how one that is there departs from it.
import { apiVersion, type Component, type Discovery, type Metadata } from "../resources/index.ts";

export const internalNameLabel = "discovery.kops.k8s.io/internal-name";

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

/** New values by JSON pointer. */
export type Mending = Readonly<Record<string, unknown>>;

/** What brings a headless Service back in line. Its other labels and fields are not Berth's. */
export function mendingOf(actual: DiscoveryService, wanted: DiscoveryService): Mending {
  const ports = ({ spec }: DiscoveryService): string =>
    JSON.stringify(
      spec.ports?.map(({ name, protocol, port, targetPort }) => [name, protocol, port, targetPort]),
    );
  const selector = ({ spec }: DiscoveryService): string =>
    Object.entries(spec.selector ?? {})
      .map((term) => term.join("="))
      .toSorted()
      .join();
  const { labels, ownerReferences = [] } = actual.metadata;
  const [maker, heir] = [makerOf(actual), makerOf(wanted)!];
  const mending: Record<string, unknown> = {};
  if (ports(actual) !== ports(wanted)) mending["/spec/ports"] = wanted.spec.ports;
  if (selector(actual) !== selector(wanted)) mending["/spec/selector"] = wanted.spec.selector;
  if (labels?.[internalNameLabel] !== wanted.metadata.labels![internalNameLabel]) {
    mending["/metadata/labels"] = { ...labels, ...wanted.metadata.labels };
  }
  if (maker && maker.uid !== heir.uid) {
    mending["/metadata/ownerReferences"] = ownerReferences.map((owner) => (owner === maker ? heir : owner));
  }
  return mending;
}
