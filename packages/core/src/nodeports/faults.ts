// What is wrong with a pin or claim itself, whatever other Services do.
import { type Finding, finding } from "../findings/index.ts";
import { describeObject } from "../uses/index.ts";
import { fitOf, isMisfit, type Misfit } from "./fit.ts";
import { type ClaimKeeper, describeKeeping, type Keeper, keeperPlace, type PinKeeper } from "./keeper.ts";
import { fieldOf, placeOf, type ServicePorts } from "./service.ts";
import { keeperOf, type Wishes, wishesOf } from "./standing.ts";
import type { NodePortState } from "./state.ts";

export interface Fault {
  readonly reason: Misfit["reason"] | "OutOfRange" | "Conflict" | "Blocked";
  readonly finding: Finding;
}

function conflict(pin: PinKeeper, rival: Keeper, message: string, value?: number): Fault {
  const isClaim: boolean = rival.kind === "Claim";
  const wayOut = `${isClaim ? "Release" : "Change"} ${describeObject(rival)}, or change Pin ${pin.name}.`;
  const holders = [keeperPlace(pin), keeperPlace(rival)];
  return {
    reason: isClaim ? "Blocked" : "Conflict",
    finding: finding("pin-conflict", { message, value, holders, wayOut }),
  };
}

/** A pin or claim that does not fit its Service. */
export function misfitOf(state: NodePortState, keeper: PinKeeper | ClaimKeeper): Fault | undefined {
  const service: ServicePorts | undefined = state.service(keeper.service ?? "");
  const fit = service && fitOf(keeper, service);
  if (!fit || !isMisfit(fit)) return undefined;
  const details = {
    message: `${describeObject(keeper)} cannot apply: Service ${service.key} ${fit.cause}.`,
    holders: [keeperPlace(keeper), placeOf(service)],
    wayOut: `Change the ${keeper.kind} or the Service so that they agree.`,
  };
  return { reason: fit.reason, finding: finding("pin-unmet", details) };
}

export function* faultsOf(state: NodePortState, pin: PinKeeper): Iterable<Fault> {
  const misfit: Fault | undefined = misfitOf(state, pin);
  if (misfit) yield misfit;
  const service: ServicePorts | undefined = state.service(pin.service);
  const fit =
    service && !misfit
      ? [...(fitOf(pin, service) as ReadonlyMap<ServicePorts["slots"][number], number>)]
      : [];
  const wishes: Wishes | undefined = service && wishesOf(state, service);

  for (const value of pin.ports) {
    const rival: Keeper = keeperOf(state, value)!;
    const slots = fit.flatMap(([slot, port]) => (port === value ? slot : []));
    const overruled = slots.find((slot) => wishes?.ports.get(slot)?.port !== value);
    const agrees: boolean = rival.kind === "Pin" && rival.service === pin.service && !overruled;
    if (!state.isNodePort(value)) {
      const { first, last } = state.assumedRange;
      const message = `Pin ${pin.name} names ${value}, outside the cluster's node port range ${first}-${last}.`;
      const wayOut = "Pin a port within the range, or widen the API server's --service-node-port-range.";
      yield {
        reason: "OutOfRange",
        finding: finding("out-of-range", { message, value, holders: [keeperPlace(pin)], wayOut }),
      };
    } else if (rival !== pin && !agrees) {
      yield conflict(
        pin,
        rival,
        `Pin ${pin.name} names node port ${value}, which is ${describeKeeping(rival)}.`,
        value,
      );
    } else if (overruled) {
      const other: Keeper = wishes!.ports.get(overruled)?.keeper ?? wishes!.policy!.keeper;
      const message = `Pin ${pin.name} and ${describeObject(other)} disagree on ${fieldOf(overruled)} of Service ${pin.service}.`;
      yield conflict(pin, other, message, value);
    }
  }
  const { externalTrafficPolicy: policy } = pin.spec;
  if (policy && !misfit && wishes?.policy && wishes.policy.value !== policy) {
    const { keeper } = wishes.policy;
    yield conflict(
      pin,
      keeper,
      `Pins ${pin.name} and ${keeper.name} give Service ${pin.service} different traffic policies.`,
    );
  }
}
