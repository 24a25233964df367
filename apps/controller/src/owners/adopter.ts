import type { ClaimRecord, Ledger } from "@berth/core/ledger";
import { type Catalog, type ClaimPlan, fulfil, type Owner, planAdoption } from "@berth/core/owners";
import type { KubeObject } from "@berth/kube/objects";
import type { Locks } from "../locks.ts";

export interface Adoptees<T> {
  get(key: string): T | undefined;
  observe(object: T, catalog: Catalog): Owner;
  /** Hears of the values that were added to an object's claim. */
  adopted(object: T, values: readonly string[]): void;
}

/** Adds what objects already use to their claims. It gives out nothing and frees nothing. */
export class Adopter<T extends KubeObject> {
  readonly #ledger: Ledger;
  readonly #locks: Locks;
  readonly #objects: Adoptees<T>;
  /** Objects that changed since their values were last compared with their claims. */
  readonly #unrecorded = new Set<string>();
  #adopting: Promise<void> | undefined;

  /** `locks` are by key, and shared with whatever else writes these claims. */
  constructor(ledger: Ledger, locks: Locks, objects: Adoptees<T>) {
    this.#ledger = ledger;
    this.#locks = locks;
    this.#objects = objects;
  }

  changed(key: string): void {
    this.#unrecorded.add(key);
  }

  /** Resolves once every change so far is in the ledger. */
  async catchUp(catalog: () => Catalog): Promise<void> {
    // One that is under way may have started before the latest changes.
    await this.#adopting;
    if (this.#unrecorded.size > 0)
      this.#adopting ??= this.#adoptChanged(catalog()).finally(() => (this.#adopting = undefined));
    await this.#adopting;
  }

  async adopt(keys: readonly string[], catalog: Catalog): Promise<void> {
    const due: string[] = keys.filter((key) => this.#look(key, catalog));
    await Promise.all(due.map((key) => this.#locks.hold(key, () => this.#record(key, catalog))));
  }

  async #adoptChanged(catalog: Catalog): Promise<void> {
    const keys: string[] = [...this.#unrecorded];
    this.#unrecorded.clear();
    try {
      await this.adopt(keys, catalog);
    } catch (error) {
      for (const key of keys) this.#unrecorded.add(key);
      throw error;
    }
  }

  #look(
    key: string,
    catalog: Catalog,
  ): { object: T; plan: ClaimPlan; claim: ClaimRecord | undefined } | undefined {
    const object: T | undefined = this.#objects.get(key);
    if (!object) return undefined;
    const owner: Owner = this.#objects.observe(object, catalog);
    const claim: ClaimRecord | undefined = this.#ledger.view.claim(owner.id);
    const plan: ClaimPlan | undefined = planAdoption(owner, claim, catalog);
    return plan && { object, plan, claim };
  }

  async #record(key: string, catalog: Catalog): Promise<void> {
    const found = this.#look(key, catalog);
    if (!found) return;
    const { object, plan, claim } = found;
    await fulfil(this.#ledger, plan, claim);
    this.#objects.adopted(
      object,
      plan.keep.slice(claim?.allocations.length ?? 0).map(({ value }) => value),
    );
  }
}
