// The objections that Berth may act on, as what each field of a Service needs.
import { describeKeeping } from "./keeper.ts";
import { type Objection, objectionsTo } from "./objections.ts";
import { isHealthCheck, type ServicePorts, type Slot } from "./service.ts";
import type { NodePortState } from "./state.ts";
import type { MoveStep } from "./steps.ts";

export interface Needs {
  /** Fields that go to one given port. */
  readonly arrivals: ReadonlyMap<Slot, { readonly port: number; readonly reason: string }>;
  /** Fields that must leave their port, for any free one or, if `toPool`, only for one of their pool's. */
  readonly departures: ReadonlyMap<Slot, { readonly toPool: boolean; readonly reason: string }>;
  readonly policy: MoveStep["policy"];
}

/** Manifests, and Services in the middle of a move, need nothing. */
export function needsOf(state: NodePortState, service: ServicePorts): Needs {
  const arrivals = new Map<Slot, { port: number; reason: string }>();
  const departures = new Map<Slot, { toPool: boolean; reason: string }>();
  let policy: MoveStep["policy"];
  const objections: Objection[] =
    service.resourceVersion && !isInterrupted(service) ? objectionsTo(state, service) : [];
  for (const objection of objections) {
    if (objection.obstacle) continue;
    const { problem, keeper } = objection;
    if (problem === "policy") {
      policy = { from: service.policy!, to: objection.wanted, reason: `Pin ${keeper.name} says so` };
    } else if (problem === "trespass") {
      departures.set(objection.slot, {
        toPool: false,
        reason: `${objection.slot.nodePort} is ${describeKeeping(keeper)}`,
      });
    } else if (problem === "outside") {
      departures.set(objection.slot, {
        toPool: true,
        reason: `its namespace draws from Pool ${keeper.name}`,
      });
    }
  }
  const hasHealthCheck: boolean = (policy?.to ?? service.policy) === "Local";
  for (const objection of objections) {
    if (objection.problem !== "unmet" || (objection.obstacle && !departures.has(objection.slot))) continue;
    const { slot, wanted: port, keeper } = objection;
    if (hasHealthCheck || !isHealthCheck(slot))
      arrivals.set(slot, { port, reason: `${port} is ${describeKeeping(keeper)}` });
  }
  const healthCheck: Slot | undefined = service.slots.find(isHealthCheck);
  if (healthCheck && !hasHealthCheck) departures.delete(healthCheck);
  // Left to the API server, a new health check port could take the port of a later step, or fall outside a pool.
  if (healthCheck && policy?.to === "Local")
    departures.set(healthCheck, { toPool: false, reason: "policy Local needs one" });
  return { arrivals, departures, policy };
}

/** Whether a health check port's move stopped with the Service on policy Cluster. */
export function isInterrupted({ moved, policy, type }: ServicePorts): boolean {
  return moved?.resume !== undefined && policy === "Cluster" && type === "LoadBalancer";
}

/** Whether everything on `port` can be got out of the way of `slot`. Fields that wait on each other can. */
export function canVacate(
  state: NodePortState,
  port: number,
  slot: Slot,
  waiting = new Set<Slot>(),
): boolean {
  if (waiting.has(slot)) return true;
  waiting.add(slot);
  return state.users(port).every((key) => {
    const service: ServicePorts = state.service(key)!;
    const { arrivals, departures, policy } = needsOf(state, service);
    return service.slots.every((other) => {
      if (
        other.nodePort !== port ||
        (other.port === slot.port && service.slots.includes(slot) && !departures.has(other))
      )
        return true;
      if (departures.has(other) || (isHealthCheck(other) && policy?.to === "Cluster")) return true;
      const next: number | undefined = arrivals.get(other)?.port;
      return next !== undefined && canVacate(state, next, other, waiting);
    });
  });
}
