// The API server goes through a Service's ports in order. A port that has been handed over is free meanwhile, so it
// could go to an earlier entry that names none, and the write would fail. So Berth picks for those entries.
import {
  type Approval,
  freeCommonPort,
  isHealthCheck,
  type NodePortState,
  type ServicePorts,
} from "@berth/core/nodeports";

type Slot = ServicePorts["slots"][number];

/** The entries that the API server would draw a number for before it has seen all that was handed over. */
export function earlierEntries({ slots, allocates }: ServicePorts, { ports, kept }: Approval): Slot[] {
  const last: number = slots.findLastIndex((slot) => kept.includes(ports.get(slot)!));
  return slots.filter((slot, at) => allocates && at < last && !isHealthCheck(slot) && !ports.has(slot));
}

/** Adds a free port for each of `entries`. Another `seed` gives other ports, so a retry does not meet the same one. */
export function withPortsFor(
  state: NodePortState,
  approval: Approval,
  entries: readonly Slot[],
  seed: { readonly key: string; readonly namespace: string },
): Approval {
  const ports = new Map(approval.ports);
  for (const slot of entries) {
    const twin: number | undefined = [...ports].find(([other]) => other.port === slot.port)?.[1];
    const port: number | undefined =
      twin ?? freeCommonPort(state, { ...seed, picked: new Set(ports.values()), own: [] });
    if (port !== undefined) ports.set(slot, port);
  }
  return { ...approval, ports };
}
