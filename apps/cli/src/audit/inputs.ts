import { Audited, Inventory } from "@berth/core/audit";
import { BerthError, messageOf } from "@berth/core/errors";
import { parseNodePortRange } from "@berth/core/nodeports";
import type { Connection } from "@berth/kube/connection";
import type { Manifest } from "@berth/manifests";
import { connectCluster } from "../cluster.ts";
import type { GlobalFlags } from "../flags.ts";
import type { Installation } from "../installation.ts";

export interface InputFlags extends GlobalFlags {
  readonly filename?: readonly string[];
  readonly cluster?: boolean;
  readonly nodePortRange?: string;
}

/** What was read. */
export interface Sources {
  /** The API server's URL. */
  readonly cluster?: string | undefined;
  /** How many files had manifests. */
  readonly files: number;
}

export function checkRange({ nodePortRange }: InputFlags): void {
  try {
    if (nodePortRange !== undefined) parseNodePortRange(nodePortRange);
  } catch (cause) {
    throw new BerthError("invalid", `--node-port-range: ${messageOf(cause)}`, { cause });
  }
}

/** The manifests under `-f`. What cannot be read becomes a gap. */
export async function readFiles({ filename }: InputFlags, inventory: Inventory): Promise<Manifest[]> {
  if (!filename) return [];
  const { readManifests, stdinName } = await import("@berth/manifests");
  const { manifests, problems } = await readManifests(filename);
  for (const problem of problems) inventory.gaps.push(problem);
  // A renderer that fails in a pipe leaves empty input, which must not pass for a clean result.
  if (manifests.length + problems.length === 0) {
    const names: string = filename.map((path) => (path === "-" ? stdinName : path)).join(", ");
    inventory.gaps.push({ message: `There are no Kubernetes manifests in ${names}` });
  }
  return manifests;
}

/** Reads the cluster, the files, or both, as the flags say. It writes nothing. */
export async function readInputs(flags: InputFlags): Promise<{ audited: Audited; sources: Sources }> {
  checkRange(flags);
  const inventory = new Inventory();
  const manifests: Manifest[] = await readFiles(flags, inventory);
  let namespace: string | undefined = flags.namespace;
  let installation: Installation | undefined;
  let connection: Connection | undefined;
  if (flags.cluster || !flags.filename) {
    const { ClusterReader } = await import("./cluster-reader.ts");
    connection = await connectCluster(flags);
    namespace ??= connection.defaultNamespace;
    try {
      installation = await new ClusterReader(connection, inventory, namespace).readAll(manifests);
    } finally {
      connection.close();
    }
  }
  for (const manifest of manifests) inventory.addManifest(manifest.object, manifest, namespace || "default");
  return {
    audited: new Audited(inventory, {
      nodePortRange: flags.nodePortRange,
      ledger: installation?.ledger,
      holdNamespace: installation?.namespace,
    }),
    sources: { cluster: connection?.server, files: new Set(manifests.map(({ file }) => file)).size },
  };
}
