// Builds the workspace folder that it is run in.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Built, bundle } from "./bundle.ts";

const folder = `${basename(dirname(process.cwd()))}/${basename(process.cwd())}` as Built;

rmSync("dist", { recursive: true, force: true });
await bundle(folder, resolve("dist"));
if (folder.startsWith("packages/")) {
  const declarations: string[] = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly"];
  execFileSync("tsc", [...declarations, "--rootDir", "src", "--outDir", "dist"], { stdio: "inherit" });
}
