// Objections and faults as findings for people.
import { type Finding, finding, type FindingCode } from "../findings/index.ts";
import { describeObject } from "../uses/index.ts";
import { faultsOf, misfitOf } from "./faults.ts";
import { describeKeeping, type Keeper, keeperPlace } from "./keeper.ts";
import { moveAnnotation } from "./move-record.ts";
import { type Objection, objectionsTo } from "./objections.ts";
import { fieldOf, placeOf, policyId } from "./service.ts";
import type { NodePortState } from "./state.ts";

const trespassCodes: Record<Keeper["kind"], FindingCode> = {
  Reservation: "reserved-in-use",
  Pin: "pinned-in-use",
  Claim: "claimed-in-use",
  Pool: "exclusive-pool",
};

function wayOutOf({ obstacle, keeper, service }: Objection): string {
  if (!service.resourceVersion) return "Change or remove that field in the manifest.";
  const allow = (evict: string): string =>
    keeper.kind === "Claim" ? "release the Claim" : `set evict: ${evict} on ${describeObject(keeper)}`;
  switch (obstacle) {
    case undefined:
      return "The controller, or `berth repair --apply`, mends this as soon as a port is free for it.";
    case "never":
      return `Give the Service another port, or ${allow("AutoAssigned or Always")}.`;
    case "requested":
      return `Its manifest asks for that port: change the manifest, or ${allow("Always")}.`;
    case "healthCheck":
      return `Moving a health check port interrupts health checks: recreate the Service, or ${allow("Always")}.`;
    case "writtenBack":
      return `Berth changed this once and it was written back. Change whatever writes it; removing the Service's ${moveAnnotation} annotation lets Berth try again.`;
  }
}

function findingOf(objection: Objection): Finding {
  const { service, keeper } = objection;
  const field: string = objection.problem === "policy" ? `spec.${policyId}` : fieldOf(objection.slot);
  const common = { holders: [placeOf(service, field), keeperPlace(keeper)], wayOut: wayOutOf(objection) };
  const who = `Service ${service.key}`;
  if (objection.problem === "policy") {
    const message = `${who} has ${policyId} ${service.policy}, but Pin ${keeper.name} gives it ${objection.wanted}.`;
    return finding("pin-unmet", { ...common, message });
  }
  const value: number | undefined = objection.slot.nodePort;
  const has = `${who} has ${value === undefined ? "no node port" : `node port ${value}`} in ${field}`;
  if (objection.problem === "unmet") {
    const message = `${has}, but ${describeObject(keeper)} gives it ${objection.wanted}.`;
    return finding("pin-unmet", { ...common, message, value: objection.wanted });
  }
  if (objection.problem === "outside") {
    return finding("exclusive-pool", {
      ...common,
      message: `${has}, outside its namespace's Pool ${keeper.name}.`,
      value,
    });
  }
  const isSibling: boolean = "service" in keeper && keeper.service === service.key;
  const keeping: string = isSibling
    ? `meant for another of its ports by ${describeObject(keeper)}`
    : describeKeeping(keeper);
  return finding(trespassCodes[keeper.kind], { ...common, message: `${has}, which is ${keeping}.`, value });
}

/** One finding for twins, which names both fields. */
export function findingsOf(objections: readonly Objection[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const objection of objections) {
    const found: Finding = findingOf(objection);
    const key = `${objection.service.key} ${objection.problem} ${found.value}`;
    const twin: Finding | undefined = findings.get(key);
    const [place] = found.holders;
    if (!twin) findings.set(key, found);
    else if (!twin.holders.some(({ field }) => field === place!.field)) {
      findings.set(key, { ...twin, holders: twin.holders.toSpliced(-1, 0, place!) });
    }
  }
  return [...findings.values()];
}

/** Every disagreement between Services and the reservations, pins, claims and exclusive pools. */
export function judgeNodePorts(state: NodePortState): Finding[] {
  const faults = state.keepers().flatMap((keeper) => {
    if (keeper.kind === "Pin") return [...faultsOf(state, keeper)];
    return (keeper.kind === "Claim" && misfitOf(state, keeper)) || [];
  });
  const objections: Objection[] = [...state.services()].flatMap((service) => objectionsTo(state, service));
  return [...faults.map((fault) => fault.finding), ...findingsOf(objections)];
}
