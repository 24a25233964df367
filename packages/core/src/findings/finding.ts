import type { Place } from "../uses/index.ts";
import type { Value } from "../values/index.ts";
import { type FindingCode, findingCodes, type Severity } from "./codes.ts";

/** A disagreement among pools, reservations, pins, claims and uses. All of it survives JSON. */
export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** One sentence that names the value and the cause. */
  readonly message: string;
  readonly value?: Value;
  /** Everyone involved, the one that should change first. A Reservation, Pin or Pool is a holder too. */
  readonly holders: readonly Place[];
  /** What to do about it, as a sentence. */
  readonly wayOut: string;
}

/** A finding with its code's severity, unless `details` gives another. */
export function finding(
  code: FindingCode,
  details: Omit<Finding, "code" | "severity"> & { readonly severity?: Severity },
): Finding {
  const { severity = findingCodes[code].severity, message, value, holders, wayOut } = details;
  return { code, severity, message, ...(value !== undefined && { value }), holders, wayOut };
}
