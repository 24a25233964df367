import type { Catalog, ClaimPlan, Fulfilment, Obstacle, Owner } from "@berth/core/owners";
import type { Kind, KubeObject } from "@berth/kube/objects";
import type { Outcome } from "@berth/kube/queue";

/** What is particular to Services or to Nodes. */
export interface Upkeep<T extends KubeObject, Plan extends ClaimPlan> {
  readonly name: string;
  readonly kind: Kind<T>;
  readonly concurrency: number;
  /** False for an object that has nothing to do with addresses or subnets, unless it has a claim. */
  matters?(object: T): boolean;
  /** Waits for what `observe` reads beside the object. */
  beforeObserving?(catalog: Catalog): Promise<void>;
  observe(object: T, catalog: Catalog): Owner;
  /** Waits for what else `plan` reads. */
  beforePlanning(catalog: Catalog): Promise<void>;
  plan(object: T): Plan;
  /** Objects of one group are handled in turn, since each one's plan depends on the others' claims. */
  groupOf?(object: T): string | undefined;
  /** Whether the plan leads to a write that a stale claim would make wrong for good. */
  isFinal?(plan: Plan): boolean;
  /** Hears of values that were found on an object, and that Berth did not give it. */
  adopted(object: T, values: readonly string[]): void;
  /** Makes the object show what its claim holds. */
  apply(object: T, plan: Plan, result: Fulfilment): Promise<Outcome>;
  /** Hears that the API server will not let Berth read or write what the object needs. */
  refused?(key: string, obstacle: Obstacle): void;
  /** Hears of a name with no object. True: tell it again whenever a value may have changed hands. */
  gone?(key: string): boolean;
}
