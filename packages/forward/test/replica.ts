import { forwardOrder } from "@berth/core/forwards";
import { type ClaimOrder, Ledger, MemoryStore } from "@berth/core/ledger";
import type { BackEndSpec, ForwardSpec } from "@berth/core/resources";
import { silentLog } from "@berth/kube/connection";
import { refOf } from "@berth/kube/objects";
import { expect, onTestFinished } from "vitest";
import { Forwards, type Means } from "../src/index.ts";

export interface ReplicaOptions extends Partial<Means> {
  readonly store?: MemoryStore;
  readonly ranges?: (number | string)[];
}

/** One process that publishes on the pool `edge`, for the length of a test. Names are `namespace/name`, or in team-a. */
export async function startReplica(forward: BackEndSpec, options: ReplicaOptions = {}) {
  const { store = new MemoryStore(), ranges = ["50000-50999"], ...means } = options;
  const ledger = await Ledger.open(store);
  await ledger.configure({ pools: [{ name: "edge", spec: { type: "Port", ranges, forward } }] });
  const forwards = new Forwards(ledger, { log: silentLog, ...means });
  const stop = async () => {
    await forwards.close();
    await ledger.close();
  };
  onTestFinished(stop);
  const id = (key: string) => ({ kind: "Forward" as const, namespace: "team-a", ...refOf(key) });
  const report = async (key: string) => forwards.report((await ledger.refresh()).claim(id(key))!);
  return {
    store,
    ledger,
    forwards,
    stop,
    id,
    report,
    async add(key: string, spec: Partial<ForwardSpec> = {}, more: Partial<ClaimOrder> = {}) {
      const order = forwardOrder(id(key), { pool: "edge", target: { service: "db", port: 5432 }, ...spec });
      return forwards.report((await forwards.add({ ...order, ...more })).claim);
    },
    remove: (key: string) => ledger.release(id(key)),
    claims: () => [...ledger.view.claims({ kind: "Forward" })],
  };
}

export const refusal = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
