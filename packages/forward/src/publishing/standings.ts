import { isDeepStrictEqual } from "node:util";
import type { BerthError } from "@berth/core/errors";
import type { ClaimRecord } from "@berth/core/ledger";
import type { Reading, Standing } from "./back-end.ts";
import { holderOf, mappingsOf, type Plan, portOf } from "./plan.ts";

/** A live forward keeps its port in the ledger, whatever the back end has come to hold. */
function refused(claim: ClaimRecord, { code, message }: BerthError): Standing {
  if (code !== "taken") return { ready: false, reason: "BackEndRefused", message };
  const text = `An entry that Berth did not write now uses port ${portOf(claim)} on the back end. Remove that entry, or this forward.`;
  return { ready: false, reason: "Conflict", message: text };
}

/** How each forward of one back end stood when it was last looked at. */
export class Standings {
  readonly #onChange: (claim: ClaimRecord) => void;
  #known = new Map<string, { readonly revision: number; readonly standing: Standing }>();

  constructor(onChange: (claim: ClaimRecord) => void) {
    this.#onChange = onChange;
  }

  /** Undefined if the claim has not been seen as it now is. */
  of(claim: ClaimRecord): Standing | undefined {
    const known = this.#known.get(holderOf(claim));
    return known?.revision === claim.revision ? known.standing : undefined;
  }

  /** `failure` is why the plan could not be applied to the reading. */
  note(claims: readonly ClaimRecord[], reading: Reading, plan: Plan, failure?: string): void {
    const before = this.#known;
    const published = new Set(plan.published);
    const missing: Standing = {
      ready: false,
      reason: "PublishFailed",
      message: failure ?? "The back end lacks a part of it.",
    };
    this.#known = new Map();
    for (const claim of claims) {
      const holder: string = holderOf(claim);
      const refusal: BerthError | undefined = plan.refusals.get(holder);
      if (!refusal && !published.has(claim)) {
        if (before.has(holder)) this.#known.set(holder, before.get(holder)!);
        continue;
      }
      const all: Standing[] = refusal
        ? [refused(claim, refusal)]
        : mappingsOf(claim).map((mapping) => reading.standing(mapping) ?? missing);
      const standing: Standing = all.find(({ ready }) => !ready) ?? all[0]!;
      this.#known.set(holder, { revision: claim.revision, standing });
      if (!isDeepStrictEqual(before.get(holder)?.standing, standing)) this.#onChange(claim);
    }
  }
}
