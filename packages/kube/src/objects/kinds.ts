import type { Kind, KubeObject } from "./object.ts";

export function namespacedKind<T extends KubeObject>(
  apiVersion: string,
  kind: string,
  plural: string,
): Kind<T> {
  return { apiVersion, kind, plural, namespaced: true };
}

export function clusterKind<T extends KubeObject>(apiVersion: string, kind: string, plural: string): Kind<T> {
  return { apiVersion, kind, plural, namespaced: false };
}

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
  binaryData?: Record<string, string>;
  immutable?: boolean;
}

export interface Secret extends KubeObject {
  type?: string;
  /** Values are in base64. */
  data?: Record<string, string>;
}

export interface Lease extends KubeObject {
  spec: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

export interface Event extends KubeObject {
  involvedObject: { apiVersion: string; kind: string; name: string; namespace?: string; uid?: string };
  type: "Normal" | "Warning";
  reason: string;
  message: string;
  source?: { component: string };
  count?: number;
  firstTimestamp?: string;
  lastTimestamp?: string;
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
  lastTransitionTime?: string;
}

export interface CustomResourceDefinition extends KubeObject {
  spec?: unknown;
  status?: { conditions?: Condition[] | null };
}

export const namespaces: Kind = clusterKind("v1", "Namespace", "namespaces");
export const configMaps: Kind<ConfigMap> = namespacedKind("v1", "ConfigMap", "configmaps");
export const secrets: Kind<Secret> = namespacedKind("v1", "Secret", "secrets");
export const events: Kind<Event> = namespacedKind("v1", "Event", "events");
export const leases: Kind<Lease> = namespacedKind("coordination.k8s.io/v1", "Lease", "leases");
export const crds: Kind<CustomResourceDefinition> = clusterKind(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "customresourcedefinitions",
);
