import { setTimeout as sleep } from "node:timers/promises";
import { BerthError } from "@berth/core/errors";
import { describeObject, objectKey } from "@berth/core/uses";
import type { Connection } from "@berth/kube/connection";
import { type Lease, leases } from "@berth/kube/objects";
import pLimit from "p-limit";
import { connectCluster } from "../cluster.ts";
import type { GlobalFlags } from "../flags.ts";
import { berthNamespace } from "../installation.ts";
import { printer, table } from "../output.ts";
import { findLeftovers, leaseName, type Leftover } from "./leftovers.ts";

const atOnce = 16;
const passes = 5;
const stopFirst =
  'Stop berth-controller and berth-api first, as "helm uninstall" does, and wait until their pods are gone.';

/** Clocks differ between machines, so a leader counts as running if it renews its Lease while this looks on. */
async function hasLeader(connection: Connection, namespace: string): Promise<boolean> {
  const read = (): Promise<Lease | undefined> => connection.get(leases, { namespace, name: leaseName });
  const first: Lease | undefined = await read();
  if (!first?.spec.holderIdentity) return false;
  console.error(`Checking that the controller ${first.spec.holderIdentity} has stopped.`);
  const deadline: number = performance.now() + 1000 * (first.spec.leaseDurationSeconds ?? 15);
  while (performance.now() < deadline) {
    await sleep(250);
    const now: Lease | undefined = await read();
    if (now?.spec.holderIdentity && now.spec.renewTime !== first.spec.renewTime) return true;
  }
  return false;
}

/** Looks again after each pass, since an object that was edited meanwhile is left for the next. */
async function removeAll(connection: Connection, namespace: string): Promise<Leftover[]> {
  if (await hasLeader(connection, namespace)) {
    throw new BerthError(
      "unavailable",
      `A controller is running, and would put everything back. ${stopFirst}`,
    );
  }
  const removed = new Map<string, Leftover>();
  for (let pass = 0; pass < passes; pass++) {
    const found: Leftover[] = await findLeftovers(connection, namespace);
    if (found.length === 0) return [...removed.values()];
    await pLimit(atOnce).map(found, (leftover) => leftover.remove());
    for (const leftover of found) removed.set(objectKey(leftover.object), leftover);
  }
  throw new BerthError("unavailable", `What is removed keeps coming back. ${stopFirst}`);
}

export async function uninstall(flags: GlobalFlags & { apply?: boolean }): Promise<void> {
  const print = printer<{ items: Omit<Leftover, "remove">[] }>(flags, {
    table: ({ items }) =>
      items.length > 0
        ? table([["WHAT", "OBJECT"], ...items.map(({ what, object }) => [what, describeObject(object)])])
        : "",
  });
  const connection: Connection = await connectCluster(flags);
  const namespace: string = await berthNamespace(connection, flags.namespace);
  const leftovers: Leftover[] = await (flags.apply ? removeAll : findLeftovers)(connection, namespace);
  await print({ items: leftovers.map(({ what, object }) => ({ what, object })) });

  if (leftovers.length === 0) console.error(`There is nothing to remove for Berth in ${namespace}.`);
  else if (flags.apply)
    console.error("Removed. The ledger and the resources stay, so a new install carries on from them.");
  else console.error("Nothing was changed. Add --apply to remove these.");
}
