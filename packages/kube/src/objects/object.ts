/** Names one object of a known kind. An object's `metadata` is a Ref. */
export interface Ref {
  readonly name: string;
  readonly namespace?: string;
}

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ManagedFields {
  manager?: string;
  operation?: string;
  apiVersion?: string;
  subresource?: string;
  time?: string;
  fieldsType?: string;
  fieldsV1?: Record<string, unknown>;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFields[];
}

/** An object as JSON. Items of a list of a built-in kind come without `apiVersion` and `kind`. */
export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

/** Where the API server keeps objects of type `T`. */
export interface Kind<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** What a watch keeps of each object. Left out: all of it, with `slimMetadata`. */
  slim?(this: void, object: T): T;
}

/** `namespace/name`, or the name alone for a cluster-wide object. */
export function keyOf({ namespace, name }: Ref): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function refOf(key: string): Ref {
  const slash: number = key.indexOf("/");
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

/** Drops the last applied manifest, and keeps of `managedFields` only the time of the last edit. */
export function slimMetadata({ managedFields, annotations, ...rest }: Metadata): Metadata {
  const metadata: Metadata = rest;
  const { "kubectl.kubernetes.io/last-applied-configuration": _applied, ...kept } = annotations ?? {};
  const edits: string[] =
    managedFields?.flatMap(({ subresource, time }) => (!subresource && time) || []) ?? [];
  if (Object.keys(kept).length > 0) metadata.annotations = kept;
  if (edits.length > 0) metadata.managedFields = [{ time: edits.toSorted().at(-1) }];
  return metadata;
}
