// Builds the workspace folder that it is run in.
import { copyFileSync, rmSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Built, bundle } from "./bundle.ts";
import { writeDeclarations } from "./declarations.ts";

const folder = `${basename(dirname(process.cwd()))}/${basename(process.cwd())}` as Built;

rmSync("dist", { recursive: true, force: true });
await bundle(folder, resolve("dist"));
if (folder.startsWith("packages/")) {
  writeDeclarations(process.cwd(), resolve("dist"));
  copyFileSync("../../LICENSE", "dist/LICENSE");
}
