export { type FindingCode, findingCodes } from "./codes.ts";
export { type Finding, finding } from "./finding.ts";
