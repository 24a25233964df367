// Whether a pin's `loadBalancer` is met.
import { describeHolder, type Holder, type LedgerView } from "../ledger/index.ts";
import type { AddressPin, Obstacle } from "../owners/index.ts";
import { agreesWithPin, type Situation } from "./observe.ts";
import { isEligible } from "./service.ts";

/** Why the Service cannot follow the pin at all. Undefined for the pin that it follows. */
export function whyPinIsIdle(
  pin: AddressPin,
  { service, request, pin: followed }: Situation,
): Obstacle | undefined {
  if (pin === followed) return undefined;
  const title = `Service ${service.metadata.namespace}/${service.metadata.name}`;
  const { type = "ClusterIP", loadBalancerClass } = service.spec ?? {};
  if (type !== "LoadBalancer") {
    const message = `${title} is of type ${type}, which has no load-balancer addresses. Make it a LoadBalancer.`;
    return { reason: "NotLoadBalancer", message };
  }
  if (!isEligible(service)) {
    const message = `${title} is of class ${loadBalancerClass}, which Berth does not touch. Create it with Berth's class or none.`;
    return { reason: "OtherClass", message };
  }
  if (!agreesWithPin(request, pin)) {
    const message = `${title} asks for ${request.addresses.join(", ")} in ${request.fields[0]}, which the pin does not list. Change one of the two.`;
    return { reason: "Disagrees", message };
  }
  return {
    reason: "Conflict",
    message: `${title} follows Pin ${followed?.name}. Keep loadBalancer in one of the two.`,
  };
}

/** Why a Service that does not exist yet would not get its pin's addresses. Of two such pins the older stands. */
export function whyPinIsNotKept(
  pin: AddressPin,
  view: LedgerView,
  isOlder: (otherPin: string) => boolean,
): Obstacle | undefined {
  const { service } = pin.spec;
  const isRival = ({ by, kind, namespace, name }: Holder): boolean =>
    by === "pin"
      ? isOlder(name)
      : !(kind === "Service" && namespace === service.namespace && name === service.name);
  for (const address of pin.addresses) {
    const holder: Holder | undefined = view.holders("Address", address).find(isRival);
    if (!holder) continue;
    const message = `${describeHolder(address, holder).open} Free it, or pin another address.`;
    return { reason: holder.by === "pin" ? "Conflict" : "Blocked", message };
  }
  return undefined;
}
