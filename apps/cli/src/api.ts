import type { BerthClient } from "@berth/client";
import { BerthError, messageOf } from "@berth/core/errors";
import { clusterCredentials } from "./cluster-token.ts";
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
  const server: string | undefined = flags.server?.trim() || undefined;
  const ownToken: string | undefined = process.env.BERTH_TOKEN?.trim() || undefined;
  const cluster =
    flags.kubeconfig || flags.context ? await clusterCredentials(flags, server, ownToken) : undefined;
  const client = new BerthClient({
    server,
    token: cluster?.token ?? ownToken,
    certificateAuthority: flags.certificateAuthority && readAuthority(flags.certificateAuthority),
  });
  return { client, namespace: flags.namespace ?? cluster?.namespace ?? "default" };
}
