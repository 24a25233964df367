export { Audited, type AuditOptions } from "./audited.ts";
export { namedPortMaps, usualPortMaps } from "./ingress-entries.ts";
export { type Gap, Inventory } from "./inventory.ts";
export { judgeLedger } from "./ledger-findings.ts";
export { audit, locateIn, type Report, sortFindings } from "./report.ts";
export type { RangeUsage } from "./usage.ts";
export { type Explanation, who } from "./who.ts";
