export { checkAliases } from "./aliases.ts";
export { manifestLimits } from "./limits.ts";
export {
  describeProblem,
  type Manifest,
  type ManifestObject,
  type ManifestProblem,
  type Manifests,
} from "./manifest.ts";
export { readManifests, type ReadOptions, stdinName } from "./read.ts";
export { findSlip } from "./slips.ts";
