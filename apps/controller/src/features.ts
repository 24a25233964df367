import { claimsFeature } from "./claims/index.ts";
import type { Feature } from "./feature.ts";
import { poolsFeature } from "./pools/index.ts";

/** Every job of the controller. A new one is added here. */
export const features: readonly Feature[] = [
  // In the order in which they start.
  poolsFeature,
  claimsFeature,
];
