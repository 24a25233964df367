import { BerthError, type ErrorCode, type ErrorDetails, messageOf } from "../errors/index.ts";
import { configure } from "./configure.ts";
import type { Draft } from "./draft.ts";
import { grant } from "./grant.ts";
import { bind, type Finish, finish, release } from "./lifecycle.ts";
import type { BindOrder, ClaimOrder, ReleaseOrder } from "./orders.ts";
import type { Configuration, FenceRecord } from "./records.ts";
import { restore, type RestoreOrder } from "./restore.ts";

/** Commands on their way from one replica to another. Plain JSON. */
export interface RelayedBatch {
  /** With `number`, lets the sender void the batch if it gives up waiting. */
  readonly origin: string;
  readonly number: number;
  readonly sentAt: number;
  readonly commands: readonly Command[];
}

export type Command =
  | { readonly op: "read" }
  | { readonly op: "claim"; readonly order: ClaimOrder }
  | { readonly op: "release"; readonly order: ReleaseOrder }
  | { readonly op: "bind"; readonly order: BindOrder }
  | { readonly op: "finish"; readonly order: Finish }
  | { readonly op: "configure"; readonly configuration: Configuration }
  | { readonly op: "restore"; readonly order: RestoreOrder }
  | { readonly op: "fence"; readonly origin: string; readonly number: number }
  | { readonly op: "relayed"; readonly batch: RelayedBatch };

export interface Outcome {
  readonly result?: unknown;
  readonly error?: { readonly code: ErrorCode; readonly message: string; readonly details: ErrorDetails };
}

/** A fence outlives the batches that it voids, with room for clocks that disagree. */
const relayedBatchLifeMs = 600_000;
const fenceLifeMs = 3_600_000;

function run(draft: Draft, command: Command): unknown {
  switch (command.op) {
    case "read":
      return undefined;
    case "claim":
      return draft.attempt(() => grant(draft, command.order), !command.order.dryRun);
    case "release":
      return release(draft, command.order);
    case "bind":
      return bind(draft, command.order);
    case "finish":
      return finish(draft, command.order);
    case "configure":
      return configure(draft, command.configuration);
    case "restore":
      return draft.attempt(() => restore(draft, command.order), !command.order.dryRun);
    case "fence":
      return draft.put(`Fence/${command.origin}`, {
        number: command.number,
        expiresAt: draft.now + fenceLifeMs,
      });
    case "relayed": {
      const { origin, number, sentAt, commands } = command.batch;
      const fence = draft.state.get<FenceRecord>(`Fence/${origin}`);
      if (number <= (fence?.number ?? 0) || draft.now - sentAt > relayedBatchLifeMs) {
        throw new BerthError(
          "unavailable",
          "The relayed batch came too late, and its sender has taken it back.",
        );
      }
      return commands.map((relayed) => execute(draft, relayed));
    }
    default:
      throw new BerthError("unavailable", "This replica does not know the command. Finish upgrading Berth.");
  }
}

/** Decides one command, all or nothing. */
export function execute(draft: Draft, command: Command): Outcome {
  try {
    return { result: draft.attempt(() => run(draft, command)) };
  } catch (error) {
    const { code, details } =
      error instanceof BerthError ? error : { code: "internal" as const, details: {} };
    return { error: { code, message: messageOf(error), details } };
  }
}

/** The outcome's result, or its error thrown. */
export function resultOf<Result>({ result, error }: Outcome): Result {
  if (error) throw new BerthError(error.code, error.message, error.details);
  return result as Result;
}
