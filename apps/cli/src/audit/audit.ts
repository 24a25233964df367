import { audit, type Report } from "@berth/core/audit";
import { BerthError } from "@berth/core/errors";
import { type Finding, findingCodes } from "@berth/core/findings";
import { printer } from "../output.ts";
import { type InputFlags, readInputs } from "./inputs.ts";
import { type AuditResult, reportText } from "./report.ts";
import { reportSarif } from "./sarif.ts";
import { warnOfGaps } from "./text.ts";

export interface AuditFlags extends InputFlags {
  readonly strict?: boolean;
  readonly ignore?: readonly string[];
}

function ignoredCodes({ ignore = [] }: AuditFlags): string[] {
  const codes: string[] = ignore.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const unknown: string | undefined = codes.find((code) => !Object.hasOwn(findingCodes, code));
  if (unknown === undefined) return codes;
  throw new BerthError(
    "invalid",
    `--ignore: there is no code "${unknown}". The codes are: ${Object.keys(findingCodes).join(", ")}.`,
  );
}

export async function runAudit(flags: AuditFlags): Promise<void> {
  const print = printer<AuditResult>(flags, { text: reportText, sarif: reportSarif });
  const ignored: string[] = ignoredCodes(flags);
  const { audited, sources } = await readInputs(flags);
  const report: Report = audit(audited);
  // With files, -n is where they would be applied. Without, it narrows the report, as it would kubectl's.
  const only: string | undefined = flags.filename ? undefined : flags.namespace;
  const findings: Finding[] = report.findings.filter(
    ({ code, holders }) =>
      !ignored.includes(code) && (!only || holders.some(({ namespace }) => namespace === only)),
  );
  warnOfGaps(report.gaps, flags.output);
  await print({ ...report, findings, sources });
  if (!report.complete) process.exitCode = 2;
  else if (findings.some(({ severity }) => flags.strict || severity === "error")) process.exitCode = 1;
}
