import { describe, it } from "vitest";
import { controlPlaneTools, missingTools, onPath, type Tool } from "./tools.ts";

/** Given advice on how to get what the suite lacks, skips it with that advice, or fails under `CI=true`. */
function describeUnless(advice: string | undefined, name: string, suite: () => void): void {
  if (!advice) describe(name, suite);
  else if (process.env.CI === "true") {
    it(name, () => {
      throw new Error(advice);
    });
  } else {
    console.warn(`Skipping "${name}". ${advice}`);
    describe.skip(name, suite);
  }
}

/** A suite that needs programs which can be installed from conda-forge. */
export function describeWithTools(name: string, tools: readonly Tool[], suite: () => void): void {
  describeUnless(missingTools(tools), name, suite);
}

/** A suite that needs programs which must be on PATH. */
export function describeWithPrograms(name: string, programs: readonly string[], suite: () => void): void {
  const missing: string = programs.filter((program) => !onPath(program)).join(", ");
  describeUnless(
    missing && `Cannot find ${missing} on PATH. Install it with your system's package manager.`,
    name,
    suite,
  );
}

/** A suite that starts a control plane, and perhaps runs further `tools`. */
export function describeCluster(name: string, suite: () => void, tools: readonly Tool[] = []): void {
  describeWithTools(name, [...controlPlaneTools, ...tools], suite);
}
