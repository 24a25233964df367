import { objectKey } from "../uses/index.ts";
import { groupBy, type Seen, type SeenUse } from "./seen.ts";
import type { Workload } from "./workloads.ts";

export interface HostPortUse extends SeenUse<number, Workload> {
  readonly address: string | undefined;
  /** The same for a workload, its ReplicaSets and its Pods. */
  readonly family: string;
}

/** Every port opened on a node, by workloads and by their Pods alike. */
export function hostPortUses(workloads: readonly Seen<Workload>[]): HostPortUse[] {
  const byKey = new Map(workloads.map((seen) => [objectKey(seen.place), seen]));
  const familyOf = (seen: Seen<Workload>): string => {
    const line = new Set([objectKey(seen.place)]);
    for (let owner = seen.object.owner; owner;) {
      const key: string = objectKey({ ...owner, namespace: seen.place.namespace });
      owner = line.has(key) ? undefined : byKey.get(key)?.object.owner;
      line.add(key);
    }
    return [...line].at(-1)!;
  };
  return workloads.flatMap((on) =>
    on.object.hostPorts.map(({ role, port, protocol, address, field }) => ({
      role,
      value: port,
      protocol,
      place: { ...on.place, field },
      on,
      address,
      family: familyOf(on),
    })),
  );
}

/** One use for each workload and port. It is the workload's own, which is where a change must be made. */
export function withoutCopies(uses: readonly HostPortUse[]): HostPortUse[] {
  const groups = groupBy(
    uses,
    ({ family, value, protocol, address }) => `${family} ${value} ${protocol} ${address}`,
  );
  return Array.from(groups.values(), (group) => group.findLast(({ on }) => !on.object.owner) ?? group[0]!);
}
