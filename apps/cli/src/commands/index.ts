import type { AddCommand } from "../flags.ts";
import { auditCommands } from "./audit.ts";
import { claimCommands } from "./claims.ts";
import { completionCommand } from "./completion.ts";
import { crdsCommand } from "./crds.ts";
import { poolsCommand } from "./pools.ts";

/** Every command. A new one is added here. */
export const commands: readonly AddCommand[] = [
  // In the order of --help.
  auditCommands,
  claimCommands,
  poolsCommand,
  crdsCommand,
  completionCommand,
];
