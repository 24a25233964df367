import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface PackageJson {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
  readonly author?: string | { readonly name: string };
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json")) as PackageJson;
  const texts: string[] = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)([-.][\w.-]+)?$/i.test(file))
    .map(read);
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const by: string | undefined = typeof author === "object" ? author.name : author;
  const stated = `The package has no licence file. It states the licence ${license}${by ? ` and the author ${by}` : ""}.`;
  return [
    `${name} ${version}${license ? ` (${license})` : ""}`,
    ...(texts.length > 0 ? texts : [stated]),
  ].join("\n\n");
}

/** The licences of the installed packages that these files belong to. Empty if there are none. */
export function noticesFor(files: readonly string[]): string {
  const packageFolder = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;
  const folders = new Set(files.flatMap((file) => packageFolder.exec(file)?.[0] ?? []));
  if (folders.size === 0) return "";
  const notices: string[] = [...folders].map(noticeOf).sort();
  return `${["The files in this folder contain code from these packages.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
