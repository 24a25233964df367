import type { HandOver, Hold } from "@berth/core/nodeports";
import type { KubeError } from "../connection/index.ts";

/** A hold while it is being changed. */
export interface Draft {
  readonly ports: Set<number>;
  readonly handOvers: Map<number, HandOver>;
  /**
   * Set by whoever is about to promise something on the strength of this hold. The ledger sequence is then
   * written even if nothing else changes, which fails the version check of any writer with an older view.
   */
  stamp: boolean;
}

/** Runs once for each attempt, with the ledger's view at least as new as that of the hold's last writer. */
export type Edit = (draft: Draft) => void;

/** The ports that the API server would not let the hold have. */
export type Refusals = ReadonlyMap<number, KubeError>;

export function draftOf(hold: Hold, edits: readonly Edit[], refusals: Refusals): Draft {
  const draft: Draft = { ports: new Set(hold.ports), handOvers: new Map(hold.handOvers), stamp: false };
  for (const edit of edits) edit(draft);
  for (const port of refusals.keys()) {
    draft.ports.delete(port);
    // The record tells the controller that whoever has the port took it in the gap.
    const record: HandOver | undefined = draft.handOvers.get(port) ?? hold.handOvers.get(port);
    if (record) draft.handOvers.set(port, record);
  }
  return draft;
}

/** A hand-over whose owner may still come. */
export function openHandOver({ handOvers }: Draft, port: number): HandOver | undefined {
  const record: HandOver | undefined = handOvers.get(port);
  return record && record.until > Date.now() ? record : undefined;
}

/** Puts a port in its hold, which ends any hand-over. */
export function keep({ ports, handOvers }: Draft, port: number): void {
  handOvers.delete(port);
  ports.add(port);
}
