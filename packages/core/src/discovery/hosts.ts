import type { Metadata } from "../resources/index.ts";
import { canonicalAddresses } from "../owners/index.ts";

export interface EndpointSlice {
  metadata: Metadata;
  endpoints?: { addresses: string[]; conditions?: { ready?: boolean } }[] | null;
}

export const serviceNameLabel = "kubernetes.io/service-name";

/** An endpoint that does not say is ready. A slice of host names has no addresses. */
export function readyAddresses({ endpoints }: EndpointSlice): string[] {
  const ready = (endpoints ?? []).filter(({ conditions }) => conditions?.ready !== false);
  return canonicalAddresses(ready.flatMap(({ addresses }) => addresses));
}

/** A hosts file as kOps writes it: a line for each address, in text order, with no line end after the last. */
export function hostsText(records: Iterable<readonly [address: string, hostName: string]>): string {
  const names = new Map<string, Set<string>>();
  for (const [address, name] of records)
    names.set(address, (names.get(address) ?? new Set<string>()).add(name));
  return [...names]
    .map(([address, hostNames]) => `${address}\t${[...hostNames].toSorted().join(" ")}`)
    .toSorted()
    .join("\n");
}
