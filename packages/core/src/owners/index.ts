// Claims that belong to a Service or a Node: what load balancers and pod CIDRs have in common.
export { canonicalAddresses } from "./addresses.ts";
export { type AddressPin, Catalog, familyOfText, type KnownPool } from "./catalog.ts";
export {
  entriesOf,
  type Entry,
  givenValues,
  type InUse,
  poolNameOf,
  requestFor,
  withSeen,
} from "./entries.ts";
export { fulfil, type Fulfilment, releaseAsRead } from "./fulfil.ts";
export { type ClaimPlan, isKept, type Need, type Obstacle, type Owner, planAdoption } from "./plan.ts";
export type { Family } from "../values/index.ts";
