export { type FindingCode, findingCodes, type Severity } from "./codes.ts";
export { type Finding, finding } from "./finding.ts";
