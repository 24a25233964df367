import { BerthError } from "../errors/index.ts";
import type { BackEndSpec } from "../resources/index.ts";
import { Batcher, type Ticket } from "./batcher.ts";
import type { Effect } from "./effect.ts";
import type { Finish } from "./lifecycle.ts";
import { claimKey, type ClaimRecord } from "./records.ts";
import type { LedgerReader } from "./view.ts";

/** Where one step left a claim. */
export interface Settlement {
  readonly claim: ClaimRecord | undefined;
  /** Why the effect would not have it. */
  readonly refusal?: BerthError | undefined;
}

type Report = (finish: Finish) => Promise<ClaimRecord | undefined>;

/** Carries pending and removing claims through their effects, a batch at a time in each lane. */
export class Settler {
  readonly #ledger: LedgerReader;
  readonly #report: Report;
  readonly #lanes = new Map<Effect, Map<string, Batcher<ClaimRecord, Settlement>>>();

  constructor(ledger: LedgerReader, report: Report) {
    this.#ledger = ledger;
    this.#report = report;
  }

  add(effect: Effect): void {
    this.#lanes.set(effect, new Map());
  }

  covers(claim: ClaimRecord): boolean {
    for (const effect of this.#lanes.keys()) if (effect.lane(claim) !== undefined) return true;
    return false;
  }

  async learnUses(backEnd: BackEndSpec): Promise<void> {
    for (const effect of this.#lanes.keys()) await effect.learnUses?.(backEnd);
  }

  /** Syncs the claim's effect once, and records the result. */
  step(claim: ClaimRecord): Promise<Settlement> {
    for (const [effect, lanes] of this.#lanes) {
      const name: string | undefined = effect.lane(claim);
      if (name === undefined) continue;
      if (!lanes.has(name)) lanes.set(name, new Batcher((tickets) => this.#sync(effect, tickets)));
      return lanes.get(name)!.push(claim);
    }
    const message = `${claim.kind} ${claim.namespace}/${claim.name} has an effect on a cluster or back end that this process is not connected to. Use one that is.`;
    return Promise.reject(new BerthError("unavailable", message));
  }

  /** Takes steps until the claim is live or gone. */
  async settle(start: ClaimRecord | undefined): Promise<ClaimRecord | undefined> {
    let claim: ClaimRecord | undefined = start;
    while (claim && claim.state !== "live") ({ claim } = await this.step(claim));
    return claim;
  }

  async #sync(effect: Effect, tickets: Ticket<ClaimRecord, Settlement>[]): Promise<void> {
    const { view } = this.#ledger;
    if (tickets.some(({ item }) => item.revision > view.sequence)) await this.#ledger.refresh();

    const due = new Map<string, ClaimRecord>();
    const waiting = tickets.filter(({ item, resolve }) => {
      const claim: ClaimRecord | undefined = view.claim(item);
      const isDue: boolean = claim?.revision === item.revision && claim.state !== "live";
      if (isDue) due.set(claimKey(item), claim!);
      else resolve({ claim });
      return isDue;
    });
    if (due.size === 0) return;

    const refusals: ReadonlyMap<string, BerthError> = await effect.sync([...due.values()], this.#ledger);
    for (const { item, resolve } of waiting) {
      const [key, revision] = [claimKey(item), item.revision];
      const refusal: BerthError | undefined = refusals.get(key);
      // Not awaited, so that the lane's next batch runs beside this commit.
      resolve(
        this.#report({ key, revision, refused: refusal !== undefined }).then((claim) => ({ claim, refusal })),
      );
    }
  }
}
