import { bundleFolder } from "./bundles.ts";
import { controlPlaneTools, missingTools, toolPath } from "./tools.ts";

/** Runs once before the workers start, so that they share one download and one set of bundles. */
export async function setup(): Promise<void> {
  process.env.BERTH_TEST_BUNDLES = bundleFolder();
  if (!missingTools(controlPlaneTools)) for (const tool of controlPlaneTools) await toolPath(tool);
}
