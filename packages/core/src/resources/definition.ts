import type { Static, TObject } from "typebox";
import type { Problem } from "./problems.ts";

export const group = "berth.dev";
export const version = "v1alpha1";
export const apiVersion = "berth.dev/v1alpha1";

/** A column of `kubectl get`. */
export interface Column {
  readonly name: string;
  readonly jsonPath: string;
  readonly type?: "string" | "integer";
}

/** All that makes a kind: its types, validation, CRD and reference page come from this. */
export interface Definition<Spec extends TObject = TObject, Status extends TObject = TObject> {
  readonly plural: string;
  readonly namespaced: boolean;
  readonly description: string;
  readonly spec: Spec;
  readonly status: Status;
  readonly columns: readonly Column[];
  /** CEL rules on the spec, for what only the API server can see: a change from one version to the next. */
  readonly rules?: readonly { readonly rule: string; readonly message: string }[];
  /** The rules that a schema cannot state. Fields are relative to the spec. */
  check(spec: Static<Spec>): Iterable<Problem>;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  generation?: number;
  resourceVersion?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
}

export interface ResourceOf<Kind extends string, Spec, Status> {
  apiVersion: typeof apiVersion;
  kind: Kind;
  metadata: Metadata;
  spec: Spec;
  status?: Status;
}
