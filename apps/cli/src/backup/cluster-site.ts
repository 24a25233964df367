import { connect, type Connection, unless } from "@berth/kube/connection";
import { openClusterLedger, replaceLedger } from "@berth/kube/ledger";
import { namespaces } from "@berth/kube/objects";
import { markerName, markers } from "@berth/kube/store";
import { defaultBerthNamespace } from "../audit/ledger.ts";
import type { GlobalFlags } from "../flags.ts";
import type { Site } from "./site.ts";

/** The namespace of `-n`, or wherever the cluster says that its ledger is. */
export async function berthNamespace(connection: Connection, given?: string): Promise<string> {
  return (
    given ?? (await connection.get(markers, { name: markerName }))?.spec.namespace ?? defaultBerthNamespace
  );
}

export async function clusterSite({ kubeconfig, context, namespace: given }: GlobalFlags): Promise<Site> {
  const connection: Connection = await connect({ kubeconfig, context });
  const namespace: string = await berthNamespace(connection, given);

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
