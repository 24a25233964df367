import { BerthError } from "@berth/core/errors";
import type { GlobalFlags } from "./flags.ts";

/** A command's own formats, beside json and yaml. The first is its default. */
export type Formats<Result> = Record<string, (result: Result) => string | Promise<string>>;

/** Text from elsewhere, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, " ");
}

/** Columns as kubectl prints them. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const line = (row: readonly string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column]!)).join("   ");
  return rows.map((row) => `${printable(line(row)).trimEnd()}\n`).join("");
}

export function lines(items: readonly (number | string)[]): string {
  return items.map((item) => `${item}\n`).join("");
}

export async function yaml(result: unknown): Promise<string> {
  const { dump } = await import("js-yaml");
  return dump(result, { lineWidth: -1, noRefs: true, skipInvalid: true });
}

/** Returns what prints a result in the format of `-o`. Call it first, so that a wrong format changes nothing. */
export function printer<Result>(
  { output }: GlobalFlags,
  own: Formats<Result>,
): (result: Result) => Promise<void> {
  const formats: Formats<Result> = { json: (result) => `${JSON.stringify(result, null, 2)}\n`, yaml, ...own };
  const name: string = output?.toLowerCase() ?? Object.keys(own)[0]!;
  if (!Object.hasOwn(formats, name)) {
    throw new BerthError(
      "invalid",
      `This command has no format "${output}". Give -o one of: ${Object.keys(formats).join(", ")}.`,
    );
  }
  return async (result) => void process.stdout.write(await formats[name]!(result));
}
