// Whatever keeps a node port from the API server's lottery: a reservation, a pin, a claim or an exclusive pool.
import type { ClaimRecord, Named } from "../ledger/index.ts";
import {
  type Evict,
  pinnedNodePorts,
  type PinSpec,
  type PoolSpec,
  poolValues,
  type ReservationSpec,
  reservedValues,
} from "../resources/index.ts";
import type { Place } from "../uses/index.ts";
import { RangeSet } from "../values/index.ts";
import { portsOf } from "./range.ts";

interface Keeping<Kind extends string> extends Place {
  readonly kind: Kind;
  readonly evict: Evict;
  readonly ports: readonly number[];
}

export interface ReservationKeeper extends Keeping<"Reservation"> {
  readonly spec: ReservationSpec;
}

export interface PinKeeper extends Keeping<"Pin"> {
  readonly spec: PinSpec;
  /** The key of its Service. */
  readonly service: string;
  readonly createdAt: number;
}

/** One request of a claim. */
export interface ClaimKeeper extends Keeping<"Claim"> {
  readonly namespace: string;
  /** False while the claim is pending: it can still lose its ports to a Service. */
  readonly live: boolean;
  /** The key of the Service that it is for, and that Service's port. */
  readonly service: string | undefined;
  readonly servicePort: number | string | undefined;
}

export interface PoolKeeper extends Keeping<"Pool"> {
  readonly spec: PoolSpec;
  /** Where automatic picks come from. */
  readonly autoPorts: readonly number[];
  /** Services made after this time were not there first. */
  readonly editedAt: number;
}

export type Keeper = ReservationKeeper | PinKeeper | ClaimKeeper | PoolKeeper;

export function reservationKeeper({ name, spec }: Named<ReservationSpec>): ReservationKeeper | undefined {
  if (spec.type !== "NodePort") return undefined;
  return {
    kind: "Reservation",
    name,
    spec,
    evict: spec.evict ?? "Never",
    ports: portsOf(reservedValues(spec)),
  };
}

export function pinKeeper({ name, spec }: Named<PinSpec>, createdAt = Infinity): PinKeeper {
  const service = `${spec.service.namespace}/${spec.service.name}`;
  const evict: Evict = spec.evict ?? "AutoAssigned";
  return { kind: "Pin", name, spec, evict, ports: pinnedNodePorts(spec), service, createdAt };
}

export function poolKeeper({ name, spec }: Named<PoolSpec>, editedAt = Infinity): PoolKeeper | undefined {
  if (spec.type !== "NodePort" || !spec.exclusive) return undefined;
  const values: RangeSet = poolValues(spec);
  const ports: number[] = portsOf(values);
  const autoPorts: number[] = spec.autoRanges?.length
    ? portsOf(values.intersect(RangeSet.parse("NodePort", spec.autoRanges)))
    : ports;
  return { kind: "Pool", name, spec, evict: spec.evict ?? "Never", ports, autoPorts, editedAt };
}

export function claimKeepers({ namespace, name, state, requests, allocations }: ClaimRecord): ClaimKeeper[] {
  if (state === "removing") return [];
  return allocations.flatMap(({ type, values }, index): ClaimKeeper | [] => {
    if (type !== "NodePort") return [];
    const target = requests[index]?.for;
    return {
      kind: "Claim",
      namespace,
      name,
      evict: "AutoAssigned",
      ports: values as readonly number[],
      live: state === "live",
      service: target && `${namespace}/${target.service}`,
      servicePort: target?.port,
    };
  });
}

export function keeperPlace({ kind, namespace, name }: Keeper): Place {
  return { kind, ...(namespace && { namespace }), name };
}

/** Completes "Node port 30443 is ...". */
export function describeKeeping(keeper: Keeper): string {
  switch (keeper.kind) {
    case "Reservation": {
      const { reason, preset } = keeper.spec;
      const why: string | undefined = reason ?? (preset && `well-known ${preset} ports`);
      return `reserved by Reservation ${keeper.name}${why ? ` (${why})` : ""}`;
    }
    case "Pin":
      return `pinned to Service ${keeper.service} by Pin ${keeper.name}`;
    case "Claim":
      return `claimed by Claim ${keeper.namespace}/${keeper.name}${keeper.service ? ` for Service ${keeper.service}` : ""}`;
    case "Pool":
      return `in the exclusive Pool ${keeper.name}`;
  }
}
