import { type Explanation, who } from "@berth/core/audit";
import { describeObject } from "@berth/core/uses";
import { readValue } from "@berth/core/values";
import { printable, printer } from "../output.ts";
import { type InputFlags, readInputs } from "./inputs.ts";
import { colours, compactTable, gapsText, indented, sections, warnOfGaps, written } from "./text.ts";

function explanationText({ value, free, holders, within, gaps }: Explanation, filesOnly: boolean): string {
  const exact: boolean = holders.some((holder) => holder.value === value);
  const verdict: string = free
    ? colours.green(`${value} is free${filesOnly ? " in these files" : ""}.`)
    : holders.length === 0
      ? `${value} has no holder in what could be read.`
      : `${value} ${exact ? "is taken" : "overlaps what is taken"}:`;
  const rows: string[][] = holders.map((holder) => [
    describeObject(holder),
    holder.value === value ? holder.as : `${holder.as} ${holder.value}`,
    holder.field ?? "",
    written(holder),
  ]);
  const where: string = within.length > 0 ? `${printable(`It is in ${within.join(" and in ")}.`)}\n` : "";
  return sections(`${colours.bold(verdict)}\n${indented(compactTable(rows), 2)}${where}`, gapsText(gaps));
}

export async function runWho(flags: InputFlags, value: string): Promise<void> {
  const print = printer<Explanation>(flags, {
    text: (result) => explanationText(result, !!flags.filename && !flags.cluster),
  });
  // A value that is none is refused before anything is read.
  readValue(value);
  const explanation: Explanation = who((await readInputs(flags)).audited, value);
  warnOfGaps(explanation.gaps, flags.output);
  await print(explanation);
  if (!explanation.complete) process.exitCode = 2;
}
