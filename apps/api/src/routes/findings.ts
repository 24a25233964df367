import { setTimeout as sleep } from "node:timers/promises";
import { audit, Audited, Inventory, judgeLedger, sortFindings } from "@berth/core/audit";
import type { Finding } from "@berth/core/findings";
import { Batcher, type LedgerView } from "@berth/core/ledger";
import { findingList } from "@berth/core/wire";
import type { Routes, Watched } from "../context.ts";
import { problemResponse } from "../problems.ts";
import { visibleFindings } from "../visibility.ts";

/** A pass is followed by a rest this many times as long, which leaves most of a replica's time for claims. */
const restFactor = 4;

/** The audit of what a replica follows anyway, against the pools, reservations and pins in force. */
function judgeCluster(
  ledger: LedgerView,
  { services, namespaces, holdNamespace }: Watched,
): readonly Finding[] {
  const inventory = new Inventory();
  for (const service of services) inventory.addLive("Service", service);
  for (const namespace of namespaces) inventory.addLive("Namespace", namespace);
  inventory.wholeKinds.add("Service");
  const { pools, reservations, pins } = ledger.configuration;
  for (const [kind, list] of Object.entries({ Pool: pools, Reservation: reservations, Pin: pins })) {
    for (const resource of list.map(({ name, spec }) => ({ metadata: { name }, spec })))
      inventory.addLive(kind, resource);
  }
  return audit(new Audited(inventory, { ledger, ledgerIsFed: true, holdNamespace })).findings;
}

export const findingRoutes: Routes = (app, { ledger, backing }) => {
  let restedAt = 0;
  // Judging visits every claim and Service, so calls that arrive together share one pass, and passes are spaced out.
  const passes = new Batcher<void, readonly Finding[]>(async (tickets) => {
    if (restedAt > performance.now()) await sleep(restedAt - performance.now());
    // The ledger is read first, so that a claim made meanwhile cannot look leaked.
    const view: LedgerView = await ledger.refresh();
    const watched: Watched | undefined = await backing.watched?.();
    const start: number = performance.now();
    const findings: readonly Finding[] = watched
      ? judgeCluster(view, watched)
      : sortFindings(judgeLedger(view));
    restedAt = performance.now() + restFactor * (performance.now() - start);
    for (const { resolve } of tickets) resolve(findings);
  });

  app.get(
    "/v1/findings",
    {
      schema: {
        operationId: "listFindings",
        summary: "List what is wrong among pools, reservations, pins, claims and uses.",
        tags: ["Pools"],
        response: { 200: { ...findingList, description: "The findings." }, default: problemResponse },
      },
    },
    async ({ caller }) => ({
      items: await visibleFindings(caller, await passes.push(), ledger.view.configuration),
    }),
  );
};
