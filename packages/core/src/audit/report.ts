import { type Finding, findingCodes } from "../findings/index.ts";
import { objectKey, type Place } from "../uses/index.ts";
import type { Audited } from "./audited.ts";
import type { Gap, Inventory } from "./inventory.ts";
import { rules } from "./rules.ts";
import { placeIn, type Seen } from "./seen.ts";
import { livePortsOutside } from "./service-ports.ts";
import { measureRanges, type RangeUsage } from "./usage.ts";

/** The result of an audit, as `berth audit -o json` prints it. Fields may be added within a version. */
export interface Report {
  readonly version: 1;
  /** False if there are gaps. */
  readonly complete: boolean;
  /** How many objects of each kind were looked at. */
  readonly objects: Readonly<Record<string, number>>;
  /** Errors first. */
  readonly findings: readonly Finding[];
  readonly ranges: readonly RangeUsage[];
  readonly assumptions: readonly string[];
  readonly gaps: readonly Gap[];
}

/** Where a resource of each kind names its values. */
const valueFields: Readonly<Record<string, string>> = { Reservation: "spec.values", Claim: "spec.requests" };

/** Adds the file and line to a place whose object has a manifest. */
export function locatePlace(inventory: Inventory, place: Place, value?: Finding["value"]): Place {
  const seen: Seen | undefined = place.file === undefined ? inventory.find(place) : undefined;
  if (!seen?.origin) return place;
  const { nodePorts = {} } =
    (place.kind === "Pin" && (seen.object as { spec: { nodePorts?: object } }).spec) || {};
  const pinned: string | undefined = Object.entries(nodePorts).find(([, port]) => port === value)?.[0];
  return placeIn(seen, pinned ? `spec.nodePorts.${pinned}` : (place.field ?? valueFields[place.kind]));
}

/** A finding with the file and line of each holder that has them. */
export function locateIn(inventory: Inventory, found: Finding): Finding {
  return { ...found, holders: found.holders.map((place) => locatePlace(inventory, place, found.value)) };
}

const codeOrder: string[] = Object.keys(findingCodes);

/** Errors first, then by code and value, so that a report does not depend on the order in which things were read. */
export function sortFindings(findings: Iterable<Finding>): Finding[] {
  const text = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
  const port = ({ value }: Finding): number => (typeof value === "number" ? value : 2 ** 53);
  return [...findings].sort(
    (a, b) =>
      text(a.severity, b.severity) ||
      codeOrder.indexOf(a.code) - codeOrder.indexOf(b.code) ||
      port(a) - port(b) ||
      text(a.message, b.message),
  );
}

/** Two rules may see one disagreement from its two sides, as a Service's address and as its claim. */
function subjectOf({ code, value, holders, message }: Finding): string {
  const objects: string[] = [...new Set(holders.map(objectKey))].sort();
  const family: string = /^(pin-conflict|pinned-in-use)$/.test(code) ? "pin" : code;
  return `${family} ${objects.length > 1 && value !== undefined ? value : message} ${objects.join()}`;
}

function assumptionsOf(audited: Audited): string[] {
  const { nodePortRange: range } = audited;
  if (!range.assumed) return [];
  const strays: number = new Set(livePortsOutside(audited).map(({ value }) => value)).size;
  const doubt: string =
    strays === 0
      ? ""
      : ` ${strays === 1 ? "One port in use is" : `${strays} ports in use are`} outside it, so it is probably wrong.`;
  return [
    `The node port range is assumed to be ${range.text}, Kubernetes' default.${doubt} Give the real one with --node-port-range.`,
  ];
}

/** Runs every rule. */
export function audit(audited: Audited): Report {
  const { inventory } = audited;
  const { ranges, findings: full } = measureRanges(audited);
  const findings = new Map<string, Finding>();
  for (const found of [...rules.flatMap((rule) => [...rule(audited)]), ...full]) {
    const subject: string = subjectOf(found);
    if (findings.has(subject)) continue;
    findings.set(subject, locateIn(inventory, found));
  }
  return {
    version: 1,
    complete: inventory.gaps.length === 0,
    objects: Object.fromEntries([...inventory.counts].sort(([a], [b]) => (a < b ? -1 : 1))),
    findings: sortFindings(findings.values()),
    ranges,
    assumptions: assumptionsOf(audited),
    gaps: inventory.gaps,
  };
}
