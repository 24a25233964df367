import { BerthError } from "@berth/core/errors";
import type { Connection } from "@berth/kube/connection";
import type { GlobalFlags } from "./flags.ts";

/** For the commands that never call Berth's API. Were --server passed over, they would act on some other ledger. */
export async function connectCluster({ server, kubeconfig, context }: GlobalFlags): Promise<Connection> {
  if (server !== undefined) {
    throw new BerthError(
      "invalid",
      "--server names Berth's API, which this command does not call. Choose a cluster with --kubeconfig or --context.",
    );
  }
  const { connect } = await import("@berth/kube/connection");
  return connect({ kubeconfig, context });
}
