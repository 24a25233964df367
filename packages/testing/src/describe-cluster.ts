import { describe, it } from "vitest";
import { controlPlaneTools, missingTools, type Tool } from "./tools.ts";

/** A suite that needs programs. Without them it is skipped with advice, or fails under `CI=true`. */
export function describeWithTools(name: string, tools: readonly Tool[], suite: () => void): void {
  const advice: string | undefined = missingTools(tools);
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

/** A suite that starts a control plane, and perhaps runs further `tools`. */
export function describeCluster(name: string, suite: () => void, tools: readonly Tool[] = []): void {
  describeWithTools(name, [...controlPlaneTools, ...tools], suite);
}
