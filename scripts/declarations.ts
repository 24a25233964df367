import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

function emit(project: string, outDir: string): void {
  const flags: string[] = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly"];
  execFileSync("tsc", ["-p", project, ...flags, "--rootDir", join(project, "src"), "--outDir", outDir], {
    stdio: "inherit",
  });
}

/** Writes a package's types. One that bundles core gets a copy of core's types too, so that it installs alone. */
export function writeDeclarations(project: string, outDir: string): void {
  const coreImport = /"@berth\/core\/(\w+)"/g;
  emit(project, outDir);
  const importers: [string, string][] = readdirSync(outDir, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".d.ts"))
    .map((file): [string, string] => [join(outDir, file), readFileSync(join(outDir, file), "utf8")])
    .filter(([, text]) => text.match(coreImport));
  if (importers.length === 0) return;

  const core: string = join(outDir, "core");
  emit(join(project, "../core"), core);
  for (const [file, text] of importers) {
    const path: string = relative(dirname(file), core).replaceAll("\\", "/");
    writeFileSync(file, text.replaceAll(coreImport, `"./${path}/$1/index.js"`));
  }
}
