// A claim whose resource is missing. If that was once seen in this cluster, it has been deleted. If the claim came
// from a backup, a restore may yet bring it. A mark on the claim's incarnation tells the two apart, and is stored.
import type { ClaimId, ClaimRecord } from "@berth/core/ledger";
import type { Namespaces } from "@berth/kube/namespaces";
import { keyOf, type Kind } from "@berth/kube/objects";
import type { Context } from "../feature.ts";

const awaitedMark = "?";

/** The life of its namespace that a claim ends with. */
export function lifeOf(claim: ClaimRecord): string | undefined {
  return isAwaited(claim) ? claim.incarnation!.slice(0, -awaitedMark.length) : claim.incarnation;
}

/** Whether the claim is tied to its namespace, and its resource has yet to be seen there. */
export function isAwaited({ incarnation }: ClaimRecord): boolean {
  return incarnation?.endsWith(awaitedMark) ?? false;
}

/** The incarnation to give a claim by one who has seen its namespace, and not its resource. */
export function tieFor({ owner }: ClaimRecord, life: string | undefined): string | undefined {
  return life && owner ? life + awaitedMark : life;
}

/** Releases the claim of a resource that was deleted without its finalizer. False if the resource turns out to exist. */
export async function releaseOrphan(
  { connection, ledger, log }: Context,
  namespaces: Namespaces,
  kind: Kind,
  id: ClaimId,
): Promise<boolean> {
  const claim: ClaimRecord | undefined = (await ledger.refresh()).claim(id);
  if (!claim?.owner || claim.state === "removing") return true;
  const { namespace, name, owner, revision, incarnation } = claim;
  const fields = { kind: kind.kind, object: keyOf(claim) };
  if (isAwaited(claim)) log.warn(fields, "keeping a restored claim until its resource is applied");
  if (isAwaited(claim) || !namespaces.isLocal(incarnation)) return true;
  // Unlike a get, a list fails where the kind is not served, which proves no deletion.
  const found = await connection.list(kind, {
    namespace,
    fieldSelector: `metadata.name=${name}`,
    metadataOnly: true,
  });
  if (found.length > 0) return false;
  if (await ledger.release({ ...id, owner, revision, incarnation }))
    log.info(fields, "released the claim of a deleted resource");
  return true;
}
