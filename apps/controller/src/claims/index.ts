import { type Claim, parseSpec } from "@berth/core/resources";
import { presentClaim } from "@berth/core/wire";
import { claims, namespaces } from "@berth/kube/objects";
import type { Feature } from "../feature.ts";
import type { Claimant } from "./claimant.ts";
import { Fulfiller } from "./fulfiller.ts";
import { reapNamespaces } from "./reaper.ts";

export type { Claimant, Report } from "./claimant.ts";
export { Fulfiller } from "./fulfiller.ts";

const claimant: Claimant<Claim> = {
  kind: claims,
  order: ({ metadata: { namespace, name }, spec }) => ({
    namespace: namespace!,
    name,
    ...parseSpec("Claim", spec),
  }),
  report(_, claim) {
    const { allocations, expiresAt } = presentClaim(claim);
    return {
      readiness: { ready: true, reason: "Allocated", message: "The values are held." },
      fields: { allocations, expiresAt },
    };
  },
  noFields: { allocations: undefined, expiresAt: undefined },
  shown: ({ status }) => status?.allocations?.map(({ values }) => values),
};

/** Fulfils Claim resources, and ends claims with their namespace. */
export const claimsFeature: Feature = {
  name: "claims",
  start(context) {
    const watch = context.watches.of(namespaces);
    return {
      async lead(term) {
        new Fulfiller(context, term, claimant);
        await reapNamespaces(context, term);
      },
      whyNotReady: () => (watch.synced ? undefined : "The cluster's namespaces have not been read yet."),
    };
  },
};
