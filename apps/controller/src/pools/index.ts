import { pins, pools, reservations } from "@berth/kube/objects";
import type { Queue } from "@berth/kube/queue";
import type { Context, Feature, Term } from "../feature.ts";
import { Configurer } from "./configurer.ts";
import { writePoolStatus, writeReservationStatus } from "./status.ts";

export { problemOf } from "./acceptance.ts";
export { notInForce } from "./status.ts";

/** However fast claims come and go, a pool's usage is written no more often than this. */
const usageEveryMs = 1000;

function lead(context: Context, term: Term): void {
  const [poolWatch, reservationWatch] = [context.watches.of(pools), context.watches.of(reservations)];
  const poolStatus: Queue = term.queue(
    "pool-status",
    async (name) => {
      const pool = poolWatch.get(name);
      if (!pool) return;
      await writePoolStatus(context, pool, configurer.rejectionOf(pool));
      // A dry run's write changes nothing, and would be logged again every time.
      return context.dryRun ? undefined : { afterMs: usageEveryMs };
    },
    { concurrency: 4 },
  );
  const reservationStatus: Queue = term.queue(
    "reservation-status",
    async (name) => {
      const reservation = reservationWatch.get(name);
      if (reservation) await writeReservationStatus(context, reservation);
    },
    { concurrency: 4 },
  );
  const configurer = new Configurer(context, term, () => {
    for (const name of poolWatch.keys()) poolStatus.add(name);
    for (const name of reservationWatch.keys()) reservationStatus.add(name);
  });
}

/** Commits the cluster's Pools, Reservations and Pins into the ledger, and reports on them. */
export const poolsFeature: Feature = {
  name: "pools",
  start(context) {
    const watches = [context.watches.of(pools), context.watches.of(reservations), context.watches.of(pins)];
    return {
      lead: (term) => lead(context, term),
      whyNotReady() {
        const unread = watches.find(({ synced, absent }) => !synced || absent);
        if (unread?.absent)
          return `The ${unread.kind.kind} CRD is missing. Run "berth crds | kubectl apply -f -".`;
        return unread && `The cluster's ${unread.kind.plural} have not been read yet.`;
      },
    };
  },
};
