import type { Command, Outcome } from "./commands.ts";

/** Commands on their way from one replica to another. Plain JSON. */
export interface RelayedBatch {
  /** With `number`, lets the sender void the batch if it gives up waiting. */
  readonly origin: string;
  readonly number: number;
  readonly sentAt: number;
  readonly commands: readonly Command[];
}

/** Lets one preferred replica do the writing, so that replicas do not fight over the store. */
export interface Relay {
  /**
   * Has the preferred writer run `ledger.serve(batch)`, and returns what that gave.
   * Returns undefined if nothing was sent, as when this replica is the writer. Throws if no answer came.
   * In both cases the ledger commits directly, and a batch that arrives late is void.
   */
  send(batch: RelayedBatch): Promise<Outcome[] | undefined>;
}
