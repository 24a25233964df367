import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { customResourceDefinitions } from "@berth/core/resources";
import { callTables, errorTable } from "./api.ts";
import { chartValues, valueTable } from "./chart.ts";
import { commandTables, serverHelp } from "./programs.ts";
import { kindTables, limitTable } from "./resources.ts";

export const root: string = fileURLToPath(new URL("../..", import.meta.url));

const read = (path: string): string => readFileSync(root + path, "utf8");

/** What goes between `<!-- generated: NAME -->` and `<!-- end -->`, by page and name. */
const pages: Record<string, Record<string, () => string | Promise<string>>> = {
  "docs/api.md": { calls: callTables, errors: errorTable },
  "docs/cli.md": {
    commands: commandTables,
    "berth-api": () => serverHelp("berth-api"),
    "berth-controller": () => serverHelp("berth-controller"),
  },
  "docs/operating.md": { values: () => valueTable(read("charts/berth/values.yaml")), limits: limitTable },
  "docs/resources.md": { kinds: kindTables },
};

/** What each file that is wholly or partly generated should hold, by its path from the root. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const files = new Map([
    ["charts/berth/files/crds.json", json(customResourceDefinitions())],
    ["charts/berth/values.schema.json", json(chartValues)],
  ]);
  for (const [path, parts] of Object.entries(pages)) {
    let text: string = read(path);
    for (const [name, make] of Object.entries(parts)) {
      const part = new RegExp(`(?<=<!-- generated: ${name} -->\n)[^]*?(?=<!-- end -->)`);
      if (!part.test(text)) throw new Error(`${path} has no place for "${name}".`);
      const content: string = await make();
      text = text.replace(part, () => `\n${content}\n\n`);
    }
    files.set(path, text);
  }
  return files;
}
