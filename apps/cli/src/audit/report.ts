import type { RangeUsage, Report } from "@berth/core/audit";
import { counted, grouped, printable, vast } from "../output.ts";
import type { Sources } from "./inputs.ts";
import { colours, compactTable, findingText, gapsText, indented, sections } from "./text.ts";

export interface AuditResult extends Report {
  readonly sources: Sources;
}

const barWidth = 24;
const rangesShown = 2;
/** Kinds that are read only to make sense of others. */
const unmentioned = new Set(["Namespace", "ConfigMap", "Host", "Discovery"]);

function heading({ sources: { cluster, files }, objects }: AuditResult): string {
  const read: string = [cluster, files > 0 && counted(files, "file")].filter(Boolean).join(" and ");
  if (!read) return "";
  const kinds: string[] = Object.entries(objects)
    .filter(([kind]) => !unmentioned.has(kind))
    .sort(([, a], [, b]) => b - a)
    .map(([kind, count]) => counted(count, kind));
  return `${printable(`Read ${read}: ${kinds.join(", ") || "nothing that uses a port, address or subnet"}.`)}\n`;
}

/** Anything at all fills a cell, and a range with room always shows some. */
function bar({ size, used, reserved, free }: RangeUsage): string {
  const cells = (count: string): number =>
    count === "0" ? 0 : Math.max(1, Math.round((barWidth * Number(count)) / Number(size)));
  const room: number = barWidth - Number(free !== "0");
  const full: number = Math.min(cells(used), room - Number(reserved !== "0"));
  const kept: number = free === "0" && size !== "0" ? room - full : Math.min(cells(reserved), room - full);
  return `[${"#".repeat(full)}${"=".repeat(kept)}${".".repeat(barWidth - full - kept)}]`;
}

function amount(decimal: string): string {
  return vast(decimal) ?? grouped(decimal);
}

function usageRow(usage: RangeUsage): string[] {
  const { kind, name, ranges, assumed, size, used, reserved, free } = usage;
  const percent: bigint = size === "0" ? 0n : ((BigInt(size) - BigInt(free)) * 100n) / BigInt(size);
  return [
    kind === "NodePortRange"
      ? `Node ports${assumed ? " (assumed)" : ""}`
      : kind === "Pool"
        ? `Pool ${name}`
        : "Service range",
    ranges.slice(0, rangesShown).join(", ") + (ranges.length > rangesShown ? ", ..." : ""),
    `${bar(usage)} ${String(percent).padStart(3)}%`,
    `${amount(used)} used, ${reserved === "0" ? "" : `${amount(reserved)} reserved, `}${amount(free)} free`,
  ];
}

function verdict({ findings, complete }: Report): string {
  const errors: number = findings.filter(({ severity }) => severity === "error").length;
  const found: string =
    findings.length === 0
      ? "No findings"
      : `${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}`;
  const paint = errors > 0 || !complete ? colours.red : findings.length > 0 ? colours.yellow : colours.green;
  return `${colours.bold(paint(complete ? `${found}.` : `${found} in what could be read. This audit is incomplete.`))}\n`;
}

/** The report for people. The verdict is last, where a terminal leaves it in view. */
export function reportText(result: AuditResult): string {
  const { findings, ranges, assumptions, gaps } = result;
  const read: string = heading(result);
  return sections(
    read,
    findings.map(findingText).join("\n"),
    read && `${colours.bold("Usage")}\n${indented(compactTable(ranges.map(usageRow)), 2)}`,
    read && assumptions.map((assumption) => `${colours.dim(assumption)}\n`).join(""),
    gapsText(gaps),
    verdict(result),
  );
}
