// The parts that the reports of audit, who and repair have in common.
import type { Gap } from "@berth/core/audit";
import type { Finding } from "@berth/core/findings";
import { describeObject, type Place } from "@berth/core/uses";
import picocolors from "picocolors";
import { printable, table } from "../output.ts";

const { env, stdout } = process;

/** Colour on a terminal, unless NO_COLOR is set. The library alone would also colour a pipe under CI. */
export const colours = picocolors.createColors(
  !env.NO_COLOR && (stdout.isTTY ? env.TERM !== "dumb" : !!env.FORCE_COLOR),
);

const holdersShown = 20;

export function indented(text: string, spaces: number): string {
  return text.replaceAll(/^(?=.)/gm, " ".repeat(spaces));
}

/** Sections with an empty line between them. */
export function sections(...parts: readonly string[]): string {
  return parts.filter(Boolean).join("\n");
}

export function written({ file, line }: Pick<Place, "file" | "line">): string {
  return file === undefined ? "" : line === undefined ? file : `${file}:${line}`;
}

/** A table that leaves out the columns with nothing in them. */
export function compactTable(rows: readonly (readonly string[])[]): string {
  const filled: boolean[] = rows[0]?.map((_, column) => rows.some((row) => row[column])) ?? [];
  return table(rows.map((row) => row.filter((_, column) => filled[column])));
}

export function findingText({ code, severity, message, holders, wayOut }: Finding): string {
  const paint = severity === "error" ? colours.red : colours.yellow;
  const rows: string[][] = holders
    .slice(0, holdersShown)
    .map((place) => [describeObject(place), place.field ?? "", written(place)]);
  const more: string =
    holders.length > holdersShown
      ? `and ${holders.length - holdersShown} more; -o json lists them all\n`
      : "";
  return (
    `${colours.bold(paint(severity))} ${colours.dim(`[${code}]`)} ${printable(message)}\n` +
    indented(compactTable(rows) + more, 4) +
    `    ${colours.green("Fix:")} ${printable(wayOut)}\n`
  );
}

function gapText(gap: Gap): string {
  return printable(gap.file === undefined ? gap.message : `${written(gap)}: ${gap.message}`);
}

export function gapsText(gaps: readonly Gap[]): string {
  if (gaps.length === 0) return "";
  return `${colours.bold(colours.red("Could not read"))}\n${gaps.map((gap) => `  ${gapText(gap)}\n`).join("")}`;
}

/** Says on stderr what is missing, unless a person is about to read the same in the report. */
export function warnOfGaps(gaps: readonly Gap[], format: string | undefined): void {
  if (stdout.isTTY && (format ?? "text") === "text") return;
  for (const gap of gaps) console.error(`berth: could not read: ${gapText(gap)}`);
}
