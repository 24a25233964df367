import type { Condition } from "@berth/kube/objects";
import type { Standing } from "../publishing/back-end.ts";
import type { Parent, Route } from "./api.ts";
import type { Attachment } from "./listeners.ts";

/** With these the whole Gateway serves nothing. Its other faults may be those of another listener. */
const outages: readonly unknown[] = ["NoResources", "AddressNotAssigned", "AddressNotUsable"];

function faultIn(subject: string, conditions: readonly Condition[] = []): Standing | undefined {
  const fault: Condition | undefined = conditions.find(({ type, status }) =>
    type === "Conflicted"
      ? status === "True"
      : ["Accepted", "ResolvedRefs", "Programmed"].includes(type) && status === "False",
  );
  return (
    fault && {
      ready: false,
      reason: fault.reason || "Refused",
      message: `${subject}: ${fault.message || fault.reason}`,
    }
  );
}

/** What the Gateway's controller says of a route, of the listener that it names, and of what that is part of. */
export function readiness(route: Route, { parent, ref }: Attachment, gateway: Parent | undefined): Standing {
  const { name, generation } = route.metadata;
  const ofRoute: Condition[] = (route.status?.parents ?? [])
    .filter(({ parentRef }) => parentRef.name === ref.name && parentRef.sectionName === ref.sectionName)
    .flatMap(({ conditions = [] }) => conditions)
    .filter(({ observedGeneration = generation }) => observedGeneration === generation);
  const ofListener = parent.status?.listeners?.find(
    (listener) => listener.name === ref.sectionName,
  )?.conditions;
  const ofGateway: Condition[] = gateway?.status?.conditions ?? [];
  const title = `Gateway ${gateway?.metadata.name}`;

  const fault: Standing | undefined =
    faultIn(`Listener ${ref.sectionName}`, ofListener) ??
    faultIn(`Route ${name}`, ofRoute) ??
    faultIn(
      title,
      ofGateway.filter(({ reason }) => outages.includes(reason)),
    );
  if (fault) return fault;
  if (ofRoute.some(({ type, status }) => type === "Accepted" && status === "True"))
    return {
      ready: true,
      reason: "Accepted",
      message: `The Gateway's controller has accepted route ${name}.`,
    };
  // A controller says nothing of the routes of a parent that it has turned down.
  const whole = (conditions: readonly Condition[] = []): Condition[] =>
    conditions.filter(({ type, reason }) => type === "Accepted" && reason !== "ListenersNotValid");
  return (
    faultIn(title, whole(ofGateway)) ??
    faultIn(`${ref.kind} ${ref.name}`, whole(parent.status?.conditions)) ?? {
      ready: false,
      reason: "Pending",
      message: `The Gateway's controller has not yet accepted route ${name}.`,
    }
  );
}
