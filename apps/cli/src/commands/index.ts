import type { AddCommand } from "./command.ts";
import { auditCommands } from "./audit.ts";
import { backupCommands } from "./backup.ts";
import { claimCommands } from "./claims.ts";
import { completionCommand } from "./completion.ts";
import { crdsCommand } from "./crds.ts";
import { forwardCommand } from "./forward.ts";
import { poolsCommand } from "./pools.ts";
import { uninstallCommand } from "./uninstall.ts";

/** Every command. A new one is added here. */
export const commands: readonly AddCommand[] = [
  // In the order of --help.
  auditCommands,
  claimCommands,
  poolsCommand,
  forwardCommand,
  backupCommands,
  crdsCommand,
  uninstallCommand,
  completionCommand,
];
