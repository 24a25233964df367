import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "../../../scripts/bundle.ts";
import { scratchFolder } from "./child.ts";
import { buildOnce } from "./tools.ts";

const folders = {
  berth: "apps/cli",
  "berth-api": "apps/api",
  "berth-controller": "apps/controller",
} as const;

export type Program = keyof typeof folders;

const built: Map<Program, Promise<void>> = new Map();

/** This run's own folder. It is inside the checkout, so that native addons resolve from it. */
export function bundleFolder(): string {
  const parent: string = fileURLToPath(new URL("../../../node_modules/.cache", import.meta.url));
  return (process.env.BERTH_TEST_BUNDLES ??= scratchFolder(parent));
}

/** The script of a program, bundled from the source once in a run. */
export async function programPath(program: Program): Promise<string> {
  const folder: string = join(bundleFolder(), program);
  if (!built.has(program)) {
    const fill = (draft: string): Promise<void> => bundle(folders[program], draft);
    built.set(program, buildOnce(folder, fill));
  }
  await built.get(program);
  return join(folder, `${program}.js`);
}
