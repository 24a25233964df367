// The judge: what is wrong with one Service, and whether Berth may mend it.
import type { Evict } from "../resources/index.ts";
import { fitOf, isMisfit } from "./fit.ts";
import { type HandOver, isHandedTo } from "./hold.ts";
import type { Keeper, PinKeeper, PoolKeeper } from "./keeper.ts";
import { isHealthCheck, type Policy, policyId, type ServicePorts, type Slot } from "./service.ts";
import { claimAdmits, keeperOf, type Wish, type Wishes, wishesOf } from "./standing.ts";
import type { NodePortState } from "./state.ts";

/** Why Berth leaves something as it is. */
export type Obstacle = "requested" | "healthCheck" | "never" | "writtenBack";

interface About<Problem extends string, K extends Keeper> {
  readonly problem: Problem;
  readonly service: ServicePorts;
  readonly keeper: K;
  readonly obstacle: Obstacle | undefined;
}

export type Objection =
  /** The field has a port that is kept from it. */
  | (About<"trespass", Keeper> & { readonly slot: Slot })
  /** The field lacks the port that is meant for it. */
  | (About<"unmet", Wish["keeper"]> & { readonly slot: Slot; readonly wanted: number })
  /** The field's port is not from its namespace's exclusive pool. */
  | (About<"outside", PoolKeeper> & { readonly slot: Slot })
  | (About<"policy", PinKeeper> & { readonly wanted: Policy });

function obstacleTo(service: ServicePorts, slot: Slot, evict: Evict, isOwn = false): Obstacle | undefined {
  if (slot.nodePort === undefined) return undefined;
  if (slot.requested && service.moved?.from[slot.id] === slot.nodePort) return "writtenBack";
  if (evict === "Always") return undefined;
  if (isOwn) return slot.requested ? "requested" : undefined;
  if (evict === "Never") return "never";
  if (isHealthCheck(slot)) return "healthCheck";
  return slot.requested ? "requested" : undefined;
}

/** Whether a keeper lets a Service have its port. */
export function admits(state: NodePortState, keeper: Keeper, service: ServicePorts): boolean {
  if (keeper.kind === "Reservation") return false;
  if (keeper.kind === "Pin") return keeper.service === service.key;
  return keeper.kind === "Claim" ? claimAdmits(keeper, service.key) : state.serves(keeper, service.namespace);
}

/** Without its namespace's labels, a Service is given the benefit of the doubt. */
function canTellTeam(state: NodePortState, { spec }: PoolKeeper, { namespace }: ServicePorts): boolean {
  return !spec.namespaceSelector || state.namespace(namespace) !== undefined;
}

function evictFor(state: NodePortState, keeper: Keeper, service: ServicePorts): Evict {
  if (keeper.kind === "Pin") {
    const owner: ServicePorts | undefined = state.service(keeper.service);
    return owner && isMisfit(fitOf(keeper, owner)) ? "Never" : keeper.evict;
  }
  if (keeper.kind !== "Pool" || keeper.evict !== "Never") return keeper.evict;
  // `evict` is for Services that were there first. A later one slipped past the webhook.
  const labelledAt: number = keeper.spec.namespaceSelector
    ? (state.namespace(service.namespace)?.editedAt ?? Infinity)
    : 0;
  return service.createdAt > Math.max(keeper.editedAt, labelledAt) ? "AutoAssigned" : "Never";
}

function trespass(
  state: NodePortState,
  service: ServicePorts,
  slot: Slot,
  keeper: Keeper,
): Objection | undefined {
  if (keeper.kind === "Claim" && !keeper.live) return undefined;
  if (keeper.kind === "Pool" && !canTellTeam(state, keeper, service)) return undefined;
  const isAdmitted: boolean = admits(state, keeper, service);
  const record: HandOver | undefined = isAdmitted
    ? state.openHandOver(slot.nodePort!)
    : state.handOver(slot.nodePort!);
  const grabbed: boolean = record?.wasHeld === true && !isHandedTo(record, service.key);
  if (isAdmitted && !grabbed) return undefined;
  const evict: Evict = grabbed ? "Always" : evictFor(state, keeper, service);
  return { problem: "trespass", service, keeper, slot, obstacle: obstacleTo(service, slot, evict) };
}

function unmet(service: ServicePorts, { ports }: Wishes): Objection[] {
  const objections: Objection[] = [];
  for (const [slot, { port: wanted, keeper }] of ports) {
    // A manifest that names no number agrees with any pin.
    if (slot.nodePort === wanted || (slot.nodePort === undefined && !service.resourceVersion)) continue;
    const obstacle: Obstacle | undefined = obstacleTo(service, slot, keeper.evict, true);
    objections.push({ problem: "unmet", service, keeper, slot, wanted, obstacle });
    if (obstacle) continue;
    for (const sibling of service.slots) {
      if (sibling.nodePort !== wanted || ports.get(sibling)?.port === wanted) continue;
      const why: Obstacle | undefined = obstacleTo(service, sibling, keeper.evict, true);
      objections.push({ problem: "trespass", service, keeper, slot: sibling, obstacle: why });
    }
  }
  return objections;
}

/** All that the keepers have against a Service. */
export function objectionsTo(state: NodePortState, service: ServicePorts): Objection[] {
  if (service.slots.length === 0) return [];
  const wishes: Wishes = wishesOf(state, service);
  const objections: Objection[] = unmet(service, wishes);
  if (wishes.policy && service.policy && wishes.policy.value !== service.policy) {
    const obstacle = service.moved?.from[policyId] === service.policy ? "writtenBack" : undefined;
    objections.push({
      problem: "policy",
      service,
      keeper: wishes.policy.keeper,
      wanted: wishes.policy.value,
      obstacle,
    });
  }
  const [pool] = state.poolsOf(service.namespace);
  for (const slot of service.slots) {
    if (slot.nodePort === undefined) continue;
    const keeper: Keeper | undefined = keeperOf(state, slot.nodePort);
    if (keeper) {
      const objection: Objection | undefined = trespass(state, service, slot, keeper);
      if (objection) objections.push(objection);
    } else if (pool && canTellTeam(state, pool, service) && !wishes.ports.has(slot)) {
      const obstacle: Obstacle | undefined = obstacleTo(service, slot, evictFor(state, pool, service));
      objections.push({ problem: "outside", service, keeper: pool, slot, obstacle });
    }
  }
  return objections;
}

/** The objections to whoever is on a port. */
export function objectionsOn(state: NodePortState, port: number): Objection[] {
  return state
    .users(port)
    .flatMap((key) => objectionsTo(state, state.service(key)!))
    .filter((objection) => objection.problem === "trespass" && objection.slot.nodePort === port);
}
