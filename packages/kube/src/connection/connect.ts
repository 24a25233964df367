import { Connection } from "./connection.ts";
import type { ClusterChoice } from "./kubeconfig.ts";
import type { Log } from "./log.ts";
import { Transport } from "./transport.ts";

export interface ConnectOptions extends ClusterChoice {
  readonly userAgent?: string;
  /** Makes the connection a dry run: writes are logged here and never sent. */
  readonly dryRunLog?: Log | undefined;
}

/** Reads the kubeconfig or the pod's service account. Nothing is sent until the first call. */
export async function connect(options: ConnectOptions = {}): Promise<Connection> {
  // The Kubernetes client library is slow to load, so only programs that reach a cluster pay for it.
  const { Credentials } = await import("./credentials.ts");
  const transport: Transport = new Transport(new Credentials(options), options.userAgent ?? "berth");
  return new Connection(transport, options.dryRunLog);
}
