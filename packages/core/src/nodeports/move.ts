// Works out one write to one Service, from ports that are free at that point of the plan.
import { freeCommonPort, freeTeamPort, type Seeker } from "./free.ts";
import { isHandedTo } from "./hold.ts";
import { type Needs, needsOf } from "./needs.ts";
import { areTwins, isHealthCheck, policyId, type ServicePorts, type Slot } from "./service.ts";
import type { NodePortState } from "./state.ts";
import { type MoveStep, type PortChange, targetOf } from "./steps.ts";

type Destinations = Map<Slot, { readonly port: number; readonly reason: string }>;

export interface Attempt {
  readonly step: MoveStep | undefined;
  /** A field had to leave its port and found no free one. */
  readonly starved: boolean;
}

/**
 * The API server frees a Service's old ports only after the write, so within one write an entry can take
 * another entry's port but not the health check port.
 */
function isOpen(
  state: NodePortState,
  service: ServicePorts,
  slot: Slot,
  port: number,
  going: Destinations,
): boolean {
  const record = state.openHandOver(port);
  if (record && !isHandedTo(record, service.key)) return false;
  if (state.users(port).some((key) => key !== service.key)) return false;
  return service.slots.every((other) => {
    if (other.nodePort !== port) return true;
    return !isHealthCheck(other) && (going.has(other) || other.port === slot.port);
  });
}

/** Sends each of `leavers` that has nowhere to go yet to a free port. Says whether all found one. */
function place(
  state: NodePortState,
  service: ServicePorts,
  leavers: Needs["departures"],
  going: Destinations,
  own: number[],
): boolean {
  const picked = new Set([...going.values()].map(({ port }) => port));
  const seeker: Seeker = { key: service.key, namespace: service.namespace, picked, own };
  const placed: Slot[] = [];
  let complete = true;
  for (const [slot, { toPool, reason }] of leavers) {
    if (going.has(slot)) continue;
    const twin: Slot | undefined = placed.find((other) => areTwins(slot, other));
    const port: number | undefined =
      (twin && going.get(twin)!.port) ??
      freeTeamPort(state, seeker) ??
      (toPool ? undefined : freeCommonPort(state, seeker));
    if (port === undefined) complete = false;
    else {
      going.set(slot, { port, reason });
      picked.add(port);
      placed.push(slot);
    }
  }
  return complete;
}

/**
 * All that a Service can do now in one write. With `clear`, the fields on that port leave it even if their own
 * destination is still taken, which is how a cycle is broken.
 */
export function nextMove(state: NodePortState, service: ServicePorts, clear?: number): Attempt {
  const { arrivals, departures, policy } = needsOf(state, service);
  const leavers = new Map(departures);
  for (const slot of arrivals.keys()) {
    if (clear !== undefined && slot.nodePort === clear && !leavers.has(slot)) {
      leavers.set(slot, { toPool: false, reason: "a spare port, while ports change hands" });
    }
  }
  // Starts from every arrival, and drops those whose port stays taken until the rest agree.
  const hopeful: Destinations = new Map(arrivals);
  for (;;) {
    const going: Destinations = new Map(hopeful);
    const vacated: number[] = [...hopeful.keys()].flatMap(({ nodePort, index }) =>
      nodePort &&
      index !== undefined &&
      service.slots.every((other) => other.nodePort !== nodePort || hopeful.has(other))
        ? nodePort
        : [],
    );
    const starved = !place(state, service, leavers, going, vacated);
    const stuck: Slot[] = [...hopeful].flatMap(([slot, { port }]) =>
      isOpen(state, service, slot, port, going) ? [] : slot,
    );
    for (const slot of stuck) hopeful.delete(slot);
    if (stuck.length > 0) continue;

    const lacksHealthCheck: boolean =
      policy?.to === "Local" && service.slots.some((slot) => isHealthCheck(slot) && !going.has(slot));
    const changes: PortChange[] = service.slots.flatMap((slot) => {
      const destination = going.get(slot);
      if (!destination) return [];
      const { port: to, reason } = destination;
      return {
        id: slot.id,
        index: slot.index,
        from: slot.nodePort,
        to,
        kept: state.keepersOn(to).length > 0,
        reason,
      };
    });
    const step: MoveStep = {
      kind: "move",
      service: targetOf(service),
      changes,
      ...(policy && !lacksHealthCheck && { policy }),
    };
    return { step: changes.length > 0 || step.policy ? step : undefined, starved };
  }
}

/** What a move leaves in the Service's record of earlier values. */
export function movedFrom({ changes, policy }: MoveStep): Record<string, number | string> {
  const from: Record<string, number | string> = policy ? { [policyId]: policy.from } : {};
  for (const change of changes) if (change.from !== undefined) from[change.id] = change.from;
  return from;
}

/** The Service as it will be after a move. */
export function afterMove(service: ServicePorts, step: MoveStep): ServicePorts {
  const slots: Slot[] = service.slots.map((slot) => {
    if (isHealthCheck(slot) && step.policy?.to === "Cluster")
      return { ...slot, nodePort: undefined, requested: false };
    const change: PortChange | undefined = step.changes.find(({ index }) => index === slot.index);
    return change ? { ...slot, nodePort: change.to, requested: false } : slot;
  });
  const moved = { from: { ...service.moved?.from, ...movedFrom(step) } };
  return { ...service, slots, policy: step.policy?.to ?? service.policy, moved, untidy: false };
}
