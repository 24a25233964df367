import { claimsFeature } from "./claims/index.ts";
import { discoveryFeature } from "./discovery/index.ts";
import type { Feature } from "./feature.ts";
import { addressesFeature } from "./owners/index.ts";
import { forwardsFeature } from "./forwards/index.ts";
import { nodePortsFeature } from "./nodeports/index.ts";
import { poolsFeature } from "./pools/index.ts";
import { webhookFeature } from "./webhook/index.ts";

/** Every job of the controller. A new one is added here. */
export const features: readonly Feature[] = [
  // In the order in which they start.
  nodePortsFeature,
  webhookFeature,
  poolsFeature,
  claimsFeature,
  forwardsFeature,
  addressesFeature,
  discoveryFeature,
];
