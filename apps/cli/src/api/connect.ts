import { readFileSync } from "node:fs";
import { BerthClient } from "@berth/client";
import { BerthError, messageOf } from "@berth/core/errors";
import type { GlobalFlags } from "../flags.ts";
import { clusterCredentials } from "./cluster-token.ts";

function readAuthority(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    throw new BerthError("invalid", `Cannot read --certificate-authority: ${messageOf(cause)}.`, { cause });
  }
}

/** A client for the API that the flags name, and the namespace to use where one is needed. */
export async function connectApi(flags: GlobalFlags): Promise<{ client: BerthClient; namespace: string }> {
  const server: string | undefined = (flags.server ?? process.env.BERTH_SERVER)?.trim() || undefined;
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
