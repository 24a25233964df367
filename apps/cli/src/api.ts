import type { BerthClient } from "@berth/client";
import { BerthError, messageOf } from "@berth/core/errors";
import type { GlobalFlags } from "./flags.ts";

function readAuthority(file: string): Buffer {
  try {
    return process.getBuiltinModule("node:fs").readFileSync(file);
  } catch (cause) {
    throw new BerthError("invalid", `Cannot read --certificate-authority: ${messageOf(cause)}.`, { cause });
  }
}

/** A client for the API that the flags name, and the namespace to use where one is needed. */
export async function connectApi(flags: GlobalFlags): Promise<{ client: BerthClient; namespace: string }> {
  const { BerthClient } = await import("@berth/client");
  const client = new BerthClient({
    server: flags.server?.trim() || undefined,
    token: process.env.BERTH_TOKEN?.trim(),
    certificateAuthority: flags.certificateAuthority && readAuthority(flags.certificateAuthority),
  });
  return { client, namespace: flags.namespace ?? "default" };
}
