import type { Condition } from "@berth/kube/objects";
import type { Standing } from "../publishing/back-end.ts";
import type { Parent, ParentRef, Route } from "./api.ts";

const isCurrent =
  ({ metadata }: Parent | Route) =>
  ({ observedGeneration }: Condition): boolean =>
    (observedGeneration ?? metadata.generation) === metadata.generation;

/** What the Gateway's controller says of a route and of the listener that it names. */
export function readiness(route: Route, parent: Parent, ref: ParentRef): Standing {
  const ofListener: Condition[] =
    parent.status?.listeners?.find(({ name }) => name === ref.sectionName)?.conditions ?? [];
  const ofRoute: Condition[] = (route.status?.parents ?? [])
    .filter(({ parentRef }) => parentRef.name === ref.name && parentRef.sectionName === ref.sectionName)
    .flatMap(({ conditions = [] }) => conditions.filter(isCurrent(route)));

  for (const [subject, conditions] of [
    [`Listener ${ref.sectionName}`, ofListener],
    [`Route ${route.metadata.name}`, ofRoute],
  ] as const) {
    const fault: Condition | undefined = conditions.find(({ type, status }) =>
      type === "Conflicted"
        ? status === "True"
        : ["Accepted", "ResolvedRefs", "Programmed"].includes(type) && status === "False",
    );
    if (fault)
      return {
        ready: false,
        reason: fault.reason || "Refused",
        message: `${subject}: ${fault.message || fault.reason}`,
      };
  }
  return ofRoute.some(({ type, status }) => type === "Accepted" && status === "True")
    ? {
        ready: true,
        reason: "Accepted",
        message: `The Gateway's controller has accepted route ${route.metadata.name}.`,
      }
    : {
        ready: false,
        reason: "Pending",
        message: `The Gateway's controller has not yet accepted route ${route.metadata.name}.`,
      };
}
