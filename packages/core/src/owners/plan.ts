import type { ClaimId, ClaimOrder, ClaimRecord, Request, Share } from "../ledger/index.ts";
import type { Labels } from "../resources/index.ts";
import type { Catalog } from "./catalog.ts";
import { entriesOf, type Entry, type InUse, sameEntries, withSeen } from "./entries.ts";

/** A Service or a Node, as far as the ledger cares. */
export interface Owner {
  readonly id: Required<ClaimId>;
  readonly uid: string;
  readonly inUse: readonly InUse[];
  readonly share?: Share | undefined;
}

/** One value that an owner lacks. */
export interface Need {
  /** Ways to get it, best first. */
  readonly options: readonly Request[];
  /** The others are met even if this one is not. */
  readonly optional?: boolean;
}

/** New values. They are taken in one commit, or not at all. */
export interface Growth {
  /** What the claim holds beside them afterwards. */
  readonly keep: readonly Entry[];
  readonly needs: readonly Need[];
  readonly mode?: ClaimOrder["mode"];
  readonly namespaceLabels?: Labels | undefined;
}

/** Why an owner cannot have what it should, in the form of an Event. */
export interface Obstacle {
  readonly reason: string;
  readonly message: string;
}

/** What an owner's claim should become. */
export interface ClaimPlan {
  readonly owner: Owner;
  /** What the claim holds in any case. All of it is claimed or in use already, so none of it can be refused. */
  readonly keep: readonly Entry[];
  /** The terms for `keep`, where the owner's present ones must wait for `growth`. */
  readonly formerShare?: Share | undefined;
  readonly growth?: Growth;
  readonly obstacle?: Obstacle | undefined;
}

/** Whether the claim already is what the plan keeps. */
export function isKept({ owner, keep, formerShare }: ClaimPlan, claim: ClaimRecord | undefined): boolean {
  if (!claim) return keep.length === 0;
  const share: Share | undefined = formerShare ?? owner.share;
  return (
    keep.length > 0 &&
    claim.owner === owner.uid &&
    claim.share?.key === share?.key &&
    claim.share?.slots.join() === share?.slots.join() &&
    sameEntries(keep, entriesOf(claim))
  );
}

/** Adds what the owner uses to its claim, and takes nothing out. Undefined when it is all there. */
export function planAdoption(
  owner: Owner,
  claim: ClaimRecord | undefined,
  catalog: Catalog,
): ClaimPlan | undefined {
  if (owner.inUse.length === 0) return undefined;
  const before: Entry[] = entriesOf(claim);
  const keep: Entry[] = withSeen(before, owner.inUse, catalog, before);
  return keep.length === before.length ? undefined : { owner, keep, formerShare: claim?.share };
}
