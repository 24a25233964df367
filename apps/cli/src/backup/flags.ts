import { BerthError } from "@berth/core/errors";
import type { GlobalFlags } from "../flags.ts";
import type { Site } from "./site.ts";

export interface BackupFlags extends GlobalFlags {
  readonly data?: string;
  readonly filename?: string;
  readonly dryRun?: boolean;
}

/** The backup file, or "-" for a standard stream. */
export function pathOf(argument: string | undefined, { filename }: BackupFlags): string {
  if (argument !== undefined && filename !== undefined)
    throw new BerthError("invalid", "Name one backup file, not two.");
  return argument ?? filename ?? "-";
}

export async function siteOf(flags: BackupFlags): Promise<Site> {
  if (flags.data !== undefined) {
    if (flags.kubeconfig || flags.context || flags.namespace) {
      throw new BerthError(
        "invalid",
        "--data names a whole ledger in a file. Leave out --kubeconfig, --context and -n.",
      );
    }
    return (await import("./file-site.ts")).fileSite(flags.data);
  }
  return (await import("./cluster-site.ts")).clusterSite(flags);
}
