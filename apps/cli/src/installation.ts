import type { Ledger, LedgerView } from "@berth/core/ledger";
import type { Connection } from "@berth/kube/connection";
import { openClusterLedger } from "@berth/kube/ledger";
import { markerName, markers } from "@berth/kube/store";

export const defaultBerthNamespace = "berth-system";

/** The namespace of `-n`, or wherever the cluster says that its ledger is. */
export async function berthNamespace(connection: Connection, given?: string): Promise<string> {
  return (
    given ?? (await connection.get(markers, { name: markerName }))?.spec.namespace ?? defaultBerthNamespace
  );
}

/** Berth, as a cluster has it. */
export interface Installation {
  readonly namespace: string;
  readonly ledger: LedgerView;
}

/** Undefined if the cluster has never had a ledger. It makes none, and writes nothing. */
export async function readInstallation(connection: Connection): Promise<Installation | undefined> {
  const { namespace } = (await connection.get(markers, { name: markerName }))?.spec ?? {};
  if (namespace === undefined) return undefined;
  const ledger: Ledger = await openClusterLedger(connection, { namespace, readOnly: true });
  await ledger.close();
  return { namespace, ledger: ledger.view };
}
