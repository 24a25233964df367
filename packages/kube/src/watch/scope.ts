import type { Selection } from "../connection/index.ts";
import type { Metadata } from "../objects/index.ts";

/** Which objects of a kind to watch. Left empty: all. */
export interface Scope {
  readonly namespace?: string;
  readonly name?: string;
  readonly labels?: Readonly<Record<string, string>>;
}

export function selectionOf({ namespace, name, labels }: Scope): Selection {
  const terms: string[] = Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`);
  return {
    namespace,
    fieldSelector: name && `metadata.name=${name}`,
    labelSelector: labels && terms.join(","),
  };
}

export function covers(scope: Scope, metadata: Metadata): boolean {
  const { namespace = metadata.namespace, name = metadata.name, labels = {} } = scope;
  const labelled: boolean = Object.entries(labels).every(([key, value]) => metadata.labels?.[key] === value);
  return namespace === metadata.namespace && name === metadata.name && labelled;
}
