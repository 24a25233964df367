// Carries a ClaimPlan out on the ledger.
import { BerthError, type ErrorCode } from "../errors/index.ts";
import type { ClaimOrder, ClaimRecord, Ledger, Request } from "../ledger/index.ts";
import { requestFor } from "./entries.ts";
import { type ClaimPlan, type Growth, isKept, type Need, type Obstacle, type Owner } from "./plan.ts";

type Claims = Pick<Ledger, "claim" | "release">;

export interface Fulfilment {
  readonly claim: ClaimRecord | undefined;
  /** Why a need was not met. */
  readonly obstacle?: Obstacle | undefined;
}

/** The ledger's refusals, as reasons for Events. Any other error is a failure, to be tried again. */
const reasons: Partial<Record<ErrorCode, string>> = {
  exhausted: "Exhausted",
  taken: "Taken",
  reserved: "Reserved",
  "quota-exceeded": "QuotaExceeded",
  "ledger-full": "LedgerFull",
  draining: "Draining",
  "out-of-range": "OutOfRange",
  "namespace-not-allowed": "NoPool",
  "unknown-pool": "NoPool",
  invalid: "Invalid",
};

async function attempt(ledger: Claims, order: ClaimOrder): Promise<Fulfilment> {
  try {
    return { claim: (await ledger.claim(order)).claim };
  } catch (error) {
    if (!(error instanceof BerthError) || !reasons[error.code]) throw error;
    return { claim: undefined, obstacle: { reason: reasons[error.code]!, message: error.message } };
  }
}

function orderFor({ id, uid, share }: Owner, growth: Growth, chosen: readonly Request[]): ClaimOrder {
  const kept = growth.keep.filter((entry) => !chosen.some(({ value }) => value === entry.value));
  const { mode, namespaceLabels } = growth;
  const requests: Request[] = [...chosen, ...kept.map(requestFor)];
  return { ...id, owner: uid, share, requests, mode, namespaceLabels, replace: true };
}

/** The first option that the ledger would grant, or else why it refuses the last. */
async function choose(ledger: Claims, owner: Owner, growth: Growth, need: Need): Promise<Request | Obstacle> {
  let refusal: Obstacle | undefined;
  for (const option of need.options) {
    refusal = (await attempt(ledger, { ...orderFor(owner, growth, [option]), dryRun: true })).obstacle;
    if (!refusal) return option;
  }
  return refusal!;
}

async function grow(ledger: Claims, owner: Owner, growth: Growth, races = 0): Promise<Fulfilment> {
  const { needs } = growth;
  const best: Request[] = needs.map(({ options }) => options[0]!);
  const first: Fulfilment = await attempt(ledger, orderFor(owner, growth, best));
  const hasChoice: boolean = needs.some(({ options, optional }) => options.length > 1 || optional);
  if (first.claim || !hasChoice) return first;

  const choices = await Promise.all(needs.map((need) => choose(ledger, owner, growth, need)));
  const chosen: Request[] = [];
  let obstacle: Obstacle | undefined;
  for (const [index, choice] of choices.entries()) {
    if ("pool" in choice) chosen.push(choice);
    else if (needs[index]!.optional) obstacle ??= choice;
    else return { claim: undefined, obstacle: choice };
  }
  if (chosen.length === 0) return { claim: undefined, obstacle };

  const second: Fulfilment = await attempt(ledger, orderFor(owner, growth, chosen));
  // Another owner was quicker. Each such race closes an option, and later ones may still be open.
  const options: number = needs.reduce((sum, need) => sum + need.options.length, 0);
  if (second.obstacle && races < options) return grow(ledger, owner, growth, races + 1);
  return { claim: second.claim, obstacle: second.obstacle ?? obstacle };
}

/** Frees the claim as it was read. One that has changed since, or has a new owner, stays. */
export async function releaseAsRead(ledger: Claims, claim: ClaimRecord): Promise<void> {
  const { kind, namespace, name, owner, revision } = claim;
  await ledger.release({ kind, namespace, name, owner, revision });
}

async function keepOnly(
  ledger: Claims,
  plan: ClaimPlan,
  claim?: ClaimRecord,
): Promise<ClaimRecord | undefined> {
  if (isKept(plan, claim)) return claim;
  const { owner, keep, formerShare: share = owner.share } = plan;
  if (keep.length === 0) return releaseAsRead(ledger, claim!).then(() => undefined);
  const requests: Request[] = keep.map(requestFor);
  const order: ClaimOrder = { ...owner.id, owner: owner.uid, share, requests, mode: "adopt", replace: true };
  return (await ledger.claim(order)).claim;
}

/** Makes `claim`, which the plan was made from, what the plan says, as far as the ledger allows. */
export async function fulfil(
  ledger: Claims,
  plan: ClaimPlan,
  claim: ClaimRecord | undefined,
): Promise<Fulfilment> {
  const kept: ClaimRecord | undefined = await keepOnly(ledger, plan, claim);
  const grown: Fulfilment | undefined = plan.growth && (await grow(ledger, plan.owner, plan.growth));
  return { claim: grown?.claim ?? kept, obstacle: grown?.obstacle ?? plan.obstacle };
}
