import type { GlobalFlags } from "../flags.ts";

/** The flags of the commands that list claims and forwards. */
export interface ListFlags extends GlobalFlags {
  readonly pool?: string;
  readonly allNamespaces?: boolean;
}

export function filterOf({ namespace, allNamespaces, pool }: ListFlags): {
  namespace?: string;
  pool?: string;
} {
  return { namespace: allNamespaces ? undefined : namespace, pool };
}
