// Which ports belong in holds.
import { type HandOver, isHandedTo } from "./hold.ts";
import type { Keeper } from "./keeper.ts";
import { inRange } from "./range.ts";
import type { NodePortState } from "./state.ts";

/** A pending claim's ports are held by whoever acknowledges it. */
function isSettled(keeper: Keeper): boolean {
  return keeper.kind !== "Claim" || keeper.live;
}

/** Whether a port is kept, and neither on a Service nor on its way to one. */
export function belongsInHold(state: NodePortState, port: number): boolean {
  return (
    inRange(state.assumedRange, port) &&
    state.keepersOn(port).some(isSettled) &&
    state.users(port).length === 0 &&
    !state.openHandOver(port)
  );
}

/** Whether a hand-over's record has nothing left to say: the owner has the port, or nobody keeps it. */
export function isHandOverDone(state: NodePortState, record: HandOver): boolean {
  return (
    state.users(record.port).some((key) => isHandedTo(record, key)) ||
    state.keepersOn(record.port).length === 0
  );
}
