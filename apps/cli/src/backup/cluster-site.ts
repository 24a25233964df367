import { BerthError, messageOf } from "@berth/core/errors";
import { type Connection, unless } from "@berth/kube/connection";
import { openClusterLedger, replaceLedger } from "@berth/kube/ledger";
import { namespaces } from "@berth/kube/objects";
import { connectCluster } from "../cluster.ts";
import type { GlobalFlags } from "../flags.ts";
import { berthNamespace } from "../installation.ts";
import type { Site } from "./site.ts";

async function locate(flags: GlobalFlags): Promise<[Connection, namespace: string]> {
  try {
    const connection: Connection = await connectCluster(flags);
    return [connection, await berthNamespace(connection, flags.namespace)];
  } catch (cause) {
    const message = `${messageOf(cause).replace(/\.?$/, ".")} For the embedded server's ledger, give --data.`;
    throw new BerthError("unavailable", message, { cause });
  }
}

export async function clusterSite(flags: GlobalFlags): Promise<Site> {
  const [connection, namespace] = await locate(flags);

  // Someone who may not make namespaces can still import into one that exists.
  const makeNamespace = (): Promise<unknown> =>
    unless(connection.create(namespaces, { metadata: { name: namespace } }), 403, 409);
  return {
    name: `namespace ${namespace} of ${connection.server}`,
    async open(purpose) {
      if (purpose === "write") await makeNamespace();
      return openClusterLedger(connection, { namespace, readOnly: purpose === "read" });
    },
    async replace(contents) {
      await makeNamespace();
      await replaceLedger(connection, namespace, contents);
    },
  };
}
