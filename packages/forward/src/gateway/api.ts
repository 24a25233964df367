// The parts of the Gateway API that forwards use.
import type { LabelSelector, Protocol } from "@berth/core/resources";
import { type Connection, unless } from "@berth/kube/connection";
import { type Condition, type Kind, type KubeObject, namespacedKind } from "@berth/kube/objects";

export const group = "gateway.networking.k8s.io";

interface Namespaces {
  from?: string;
  selector?: LabelSelector;
}

export interface Listener {
  name: string;
  port: number;
  protocol: string;
  allowedRoutes?: { namespaces?: Namespaces; kinds?: { group: string; kind: string }[] };
}

export interface ParentRef {
  group?: string;
  kind?: string;
  namespace?: string;
  name: string;
  sectionName?: string;
}

/** A Gateway or a ListenerSet. */
export interface Parent extends KubeObject {
  spec: { listeners: Listener[]; parentRef?: ParentRef; allowedListeners?: { namespaces?: Namespaces } };
  status?: {
    conditions?: Condition[];
    addresses?: { value: string }[];
    listeners?: { name: string; conditions?: Condition[] }[];
  };
}

export interface Route extends KubeObject {
  spec: { parentRefs?: ParentRef[]; rules?: { backendRefs?: object[] }[] };
  status?: { parents?: { parentRef: ParentRef; conditions?: Condition[] }[] };
}

/** The kinds that a cluster serves, each at its newest version. */
export interface Served extends Record<Protocol, Kind<Route> | undefined> {
  readonly listenerSets: Kind<Parent> | undefined;
}

export const gateways: Kind<Parent> = namespacedKind(`${group}/v1`, "Gateway", "gateways");

export async function discover(connection: Connection): Promise<Served> {
  const kindsAt = async (version: string): Promise<Kind<never>[]> => {
    const found = await unless(
      connection.read<{ resources: { kind: string; name: string }[] }>(`/apis/${group}/${version}`),
      404,
    );
    return (found?.resources ?? []).flatMap(({ kind, name }) =>
      name.includes("/") ? [] : namespacedKind<never>(`${group}/${version}`, kind, name),
    );
  };
  const kinds = (await Promise.all([kindsAt("v1"), kindsAt("v1alpha2")])).flat() as unknown as Kind[];
  const find = <T extends KubeObject>(name: string): Kind<T> | undefined =>
    kinds.find(({ kind }) => kind === name) as Kind<T> | undefined;
  return { listenerSets: find("ListenerSet"), TCP: find("TCPRoute"), UDP: find("UDPRoute") };
}

/** Whether `actual` has all that `wanted` says. Servers add defaults, which are no difference. */
export function covers(actual: unknown, wanted: unknown): boolean {
  if (typeof wanted !== "object" || wanted === null || typeof actual !== "object" || actual === null)
    return actual === wanted;
  if (Array.isArray(wanted) && wanted.length !== (actual as unknown[]).length) return false;
  return Object.entries(wanted).every(([key, value]) =>
    covers((actual as Record<string, unknown>)[key], value),
  );
}
