import { BerthError } from "@berth/core/errors";
import { isLoopback } from "@berth/core/loopback";
import type { GlobalFlags } from "../flags.ts";

/**
 * The kubeconfig's token and namespace, for calls to Berth's API at `server`. That token opens the whole cluster, so
 * it is read only when a flag asks for it, and never sent where others could read it.
 */
export async function clusterCredentials(
  { kubeconfig, context }: GlobalFlags,
  server: string | undefined,
  ownToken: string | undefined,
): Promise<{ token: string; namespace: string | undefined }> {
  const { connect } = await import("@berth/kube/connection");
  const connection = await connect({ kubeconfig, context });
  const namespace: string | undefined = connection.defaultNamespace;
  if (ownToken) return { token: ownToken, namespace };

  const url: URL | undefined = server && URL.canParse(server) ? new URL(server) : undefined;
  if (url?.protocol === "http:" && !isLoopback(url.hostname)) {
    throw new BerthError(
      "invalid",
      `The kubeconfig's token is not sent to ${url.origin} over plain HTTP. Use https://, or "kubectl port-forward".`,
    );
  }
  const token: string | undefined = await connection.bearerToken();
  if (token) return { token, namespace };
  throw new BerthError(
    "invalid",
    'The kubeconfig\'s user has no token, as when it has a client certificate. Set BERTH_TOKEN, say from "kubectl create token".',
  );
}
