// The Ready condition of a pin, a reservation or an exclusive pool.
import type { Finding } from "../findings/index.ts";
import { RangeSet } from "../values/index.ts";
import { faultsOf } from "./faults.ts";
import { belongsInHold } from "./holding.ts";
import { findingsOf } from "./judge.ts";
import { describeKeeping, type PinKeeper, type PoolKeeper, type ReservationKeeper } from "./keeper.ts";
import { nextMove } from "./move.ts";
import { isInterrupted } from "./needs.ts";
import { type Objection, objectionsOn, objectionsTo } from "./objections.ts";
import type { ServicePorts } from "./service.ts";
import { keeperOf } from "./standing.ts";
import type { NodePortState } from "./state.ts";

export interface Verdict {
  readonly ready: boolean;
  /** `Pending` passes by itself. */
  readonly reason: string;
  readonly message: string;
}

type Judged = PinKeeper | ReservationKeeper | PoolKeeper;

const findingsShown = 3;

function notReady(reason: string, findings: readonly Finding[]): Verdict {
  const shown: string[] = findings.slice(0, findingsShown).map(({ message }) => message);
  if (findings.length > findingsShown) shown.push(`There are ${findings.length - findingsShown} more.`);
  return { ready: false, reason, message: [...shown, findings[0]!.wayOut].join(" ") };
}

const list = (ports: readonly number[]): string => RangeSet.parse("NodePort", ports).toString();

function objectionsOf(state: NodePortState, keeper: Judged): Objection[] {
  // Under a reservation or pin, whoever is on a port is in the way, whichever keeper stands there.
  const onPorts: Objection[] = keeper.ports
    .flatMap((port) => objectionsOn(state, port))
    .filter((objection) => keeper.kind !== "Pool" || objection.keeper === keeper);
  if (keeper.kind === "Reservation") return onPorts;
  const keys: string[] = keeper.kind === "Pin" ? [keeper.service] : state.team(keeper);
  const own: Objection[] = keys
    .flatMap((key) => state.service(key) ?? [])
    .flatMap((service) => objectionsTo(state, service));
  return [
    ...onPorts,
    ...own.filter((objection) => objection.keeper === keeper && objection.problem !== "trespass"),
  ];
}

/** A reserved port that a claim, or a pin's Service, had first. */
function outranked(state: NodePortState, reservation: ReservationKeeper): Verdict | undefined {
  for (const port of reservation.ports) {
    const standing = keeperOf(state, port)!;
    if (standing.kind === "Reservation") continue;
    const message = `Node port ${port} is ${describeKeeping(standing)}, and stays so until that ends.`;
    return { ready: false, reason: "Blocked", message };
  }
  return undefined;
}

function success(state: NodePortState, keeper: Judged): Verdict {
  if (keeper.kind === "Pin" && state.service(keeper.service)) {
    return { ready: true, reason: "Pinned", message: `Service ${keeper.service} has what is pinned to it.` };
  }
  const inside: number[] = keeper.ports.filter((port) => state.isNodePort(port));
  if (keeper.kind === "Pin") {
    const held: string = inside.length > 0 ? `; ${list(inside)} held for it` : "";
    return { ready: true, reason: "Held", message: `Service ${keeper.service} does not exist yet${held}.` };
  }
  const outside: number = keeper.ports.length - inside.length;
  const rest: string = outside > 0 ? ` Ports outside the node port range need no hold: ${outside}.` : "";
  return { ready: true, reason: "Held", message: `Node ports kept: ${inside.length}.${rest}` };
}

export function verdictOn(state: NodePortState, keeper: Judged): Verdict {
  if (keeper.kind === "Pin") {
    const faults = [...faultsOf(state, keeper)];
    if (faults[0])
      return notReady(
        faults[0].reason,
        faults.map(({ finding }) => finding),
      );
  }
  const objections: Objection[] = objectionsOf(state, keeper);
  const blocked: Objection[] = objections.filter(({ obstacle }) => obstacle);
  if (blocked.length > 0) return notReady("Blocked", findingsOf(blocked));
  const claimed: Verdict | undefined = keeper.kind === "Reservation" ? outranked(state, keeper) : undefined;
  if (claimed) return claimed;
  if (objections.length > 0) {
    const starved: boolean = objections.some(({ service }) => nextMove(state, service).starved);
    const findings: Finding[] = findingsOf(objections);
    if (!starved) return notReady("Pending", findings);
    const wayOut = "No port is free to move it to: delete a Service, or widen the range or the pool.";
    return notReady(
      "Exhausted",
      findings.map((found) => ({ ...found, wayOut })),
    );
  }
  const owner: ServicePorts | undefined = keeper.kind === "Pin" ? state.service(keeper.service) : undefined;
  if (owner && (owner.untidy || isInterrupted(owner))) {
    return { ready: false, reason: "Pending", message: `Service ${owner.key} is being changed.` };
  }
  const unheld: number[] = keeper.ports.filter((port) => belongsInHold(state, port) && !state.isHeld(port));
  if (unheld.length === 0) return success(state, keeper);
  return {
    ready: false,
    reason: "Pending",
    message: `Node ports not held yet: ${unheld.length}, such as ${unheld[0]}.`,
  };
}
