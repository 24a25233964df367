import { BerthError } from "@berth/core/errors";
import { type GlobalFlags, secondsIn } from "./flags.ts";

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

/** 1,234,567. Loading the locale data to do this would take a tenth of a small audit's time. */
export function grouped(count: number | string): string {
  return String(count).replaceAll(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A count too long to read in full, as IPv6 has them, as 1.8e19. Undefined for any other. */
export function vast(decimal: string): string | undefined {
  return decimal.length > 12 ? Number(decimal).toExponential(1).replace("+", "") : undefined;
}

/** The two largest units of a time: "9m58s", "2d3h". */
export function formatDuration(seconds: number): string {
  let rest: number = Math.max(0, Math.round(seconds));
  const parts: string[] = Object.entries(secondsIn).map(([unit, size]) => {
    const amount: number = Math.floor(rest / size);
    rest %= size;
    return amount > 0 ? `${amount}${unit}` : "";
  });
  const first: number = parts.findIndex(Boolean);
  return first < 0 ? "0s" : parts.slice(first, first + 2).join("");
}

async function yaml(result: unknown): Promise<string> {
  const { dump } = await import("js-yaml");
  return dump(result, { lineWidth: -1, noRefs: true, skipInvalid: true });
}

/** A List's items as a stream of documents, for `kubectl apply -f -`. */
export async function yamlDocuments({ items }: { items: readonly object[] }): Promise<string> {
  return (await Promise.all(items.map(yaml))).join("---\n");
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
