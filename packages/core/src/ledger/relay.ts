import { Batcher, type Ticket } from "./batcher.ts";
import type { Command, Outcome, RelayedBatch } from "./commands.ts";
import type { Committer } from "./committer.ts";

/** Lets one preferred replica do the writing, so that replicas do not fight over the store. */
export interface Relay {
  /**
   * Has the preferred writer run `ledger.serve(batch)`, and returns what that gave.
   * Returns undefined if nothing was sent, as when this replica is the writer. Throws if no answer came.
   * In both cases the ledger commits directly, and a batch that arrives late is void.
   */
  send(batch: RelayedBatch): Promise<Outcome[] | undefined>;
}

/** With one, a call would wait out the batch before its own, and the writer's commits would be smaller. */
const batchesUnderWay = 2;

/** Sends commands through `relay`, and commits them directly when that does not work. */
export function relayThrough(
  relay: Relay,
  committer: Committer,
  { now, readYourWrites }: { now: () => number; readYourWrites: boolean },
): Batcher<Command, Outcome> {
  const origin: string = crypto.randomUUID();
  let number = 0;
  return new Batcher(async (tickets: Ticket<Command, Outcome>[]) => {
    const commands: Command[] = tickets.map(({ item }) => item);
    let outcomes: Outcome[] | undefined;
    try {
      outcomes = await relay.send({ origin, number: ++number, sentAt: now(), commands });
    } catch {
      // The batch may still be on its way. Left alone, a late release could undo a later claim.
      // The fence voids every batch sent so far, so that it never goes back.
      await committer.submit({ op: "fence", origin, number });
    }
    if (outcomes && readYourWrites) await committer.submit({ op: "read" });
    tickets.forEach(({ item, resolve }, index) => resolve(outcomes?.[index] ?? committer.submit(item)));
  }, batchesUnderWay);
}
