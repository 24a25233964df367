import type { ClaimRecord } from "@berth/core/ledger";
import type { ForwardReport } from "@berth/core/resources";
import type { Standing } from "./publishing/back-end.ts";
import { portOf } from "./publishing/plan.ts";

/** A forward as its users see it. `address` is the pool's, which outranks those that the back end reports. */
export function reportOf(claim: ClaimRecord, standing: Standing, address: string | undefined): ForwardReport {
  const { namespace, name, route, allocations } = claim;
  const [port, pool] = [portOf(claim), allocations[0]!.pool];
  const addresses: string[] = address ? [address] : [...(standing.addresses ?? [])];
  const [host] = addresses;
  // A NodePort Service has no address of its own, so the pool's is a node's.
  const reachedAt: number = (address && standing.nodePort) || port;
  const endpoint: string | undefined = host && `${host.includes(":") ? `[${host}]` : host}:${reachedAt}`;
  return {
    namespace,
    name,
    pool,
    port,
    ...route!,
    protocols: route!.protocols ?? ["TCP"],
    allocations: [{ pool, values: [port] }],
    ...standing,
    addresses,
    endpoint,
  };
}
