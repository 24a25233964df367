import type { Change, Ledger } from "@berth/core/ledger";

/** Where a ledger is kept, or is to be. */
export interface Site {
  readonly name: string;
  /** For reading, it throws `not-found` where there is no ledger. For writing, it starts one. */
  open(purpose: "read" | "write"): Promise<Ledger>;
  /** Puts a ledger of these contents in place of a damaged one. */
  replace?(contents: readonly Change[]): Promise<void>;
}
