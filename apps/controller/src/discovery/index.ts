import type { Feature } from "../feature.ts";
import { Reconciler } from "./reconciler.ts";

/** Headless Services and host names for control-plane components. */
export const discoveryFeature: Feature = {
  name: "discovery",
  start: (context) => ({ lead: (term) => new Reconciler(context, term).follow() }),
};
