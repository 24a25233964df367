import { messageOf } from "@berth/core/errors";
import type { Ledger } from "@berth/core/ledger";
import { connect, type Connection } from "@berth/kube/connection";
import { EventRecorder } from "@berth/kube/events";
import { runElection } from "@berth/kube/lease";
import { openClusterLedger } from "@berth/kube/ledger";
import { Watches } from "@berth/kube/watch";
import closeWithGrace from "close-with-grace";
import pino, { type Logger } from "pino";
import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Feature, PoolAdmission } from "./feature.ts";
import type { Flags } from "./flags.ts";
import { Leadership, type Started } from "./leadership.ts";
import { AddressVerdicts } from "./loadbalancers/pin-verdicts.ts";
import { ImpliedReservations } from "./pools/implied.ts";
import { serveProbes } from "./probes.ts";

const name = "berth-controller";
const shutdownMs = 20_000;

function watchMetric(watches: Watches): Gauge {
  return new Gauge({
    name: "berth_watch_stale",
    help: "How many watches of a kind are not receiving changes.",
    labelNames: ["kind"],
    registers: [],
    collect() {
      this.reset();
      for (const { kind, stale } of watches.all()) this.inc({ kind: kind.kind }, Number(stale));
    },
  });
}

/** Runs the features until a signal comes, then lets their work end and hands the Lease back. */
export async function runController(flags: Flags, features: readonly Feature[]): Promise<void> {
  const { kubeconfig, context, namespace, dryRun } = flags;
  const log: Logger = pino(
    { level: flags.logLevel },
    pino.destination({ dest: 2, sync: false, minLength: 8192, periodicFlush: 100 }),
  );
  const connection: Connection = await connect({
    kubeconfig,
    context,
    userAgent: name,
    dryRunLog: dryRun ? log : undefined,
  });
  const shutdown: AbortController = new AbortController();
  const { signal } = shutdown;
  const watches: Watches = new Watches(connection, { signal, log });
  const events: EventRecorder = new EventRecorder(connection, name, log);
  const metrics: Registry = new Registry();
  const leadership: Leadership = new Leadership(metrics);
  collectDefaultMetrics({ register: metrics });
  metrics.registerMetric(watchMetric(watches));

  const started: Started[] = [];
  let serving: { readonly ledger: Ledger; readonly leading: Promise<void> } | undefined = undefined;

  const url: string = await serveProbes(flags.listen, metrics, async () => {
    if (!serving || signal.aborted) throw new Error(serving ? "Shutting down." : "Starting.");
    const reasons: string[] = started.flatMap(({ running }) => running.whyNotReady?.() ?? []);
    if (reasons.length > 0) throw new Error(reasons.join("\n"));
    await serving.ledger.refresh();
  });
  closeWithGrace({ delay: shutdownMs, logger: log }, async ({ signal: received, err }) => {
    log[err ? "error" : "info"]({ signal: received, err }, "shutting down");
    shutdown.abort();
    await serving?.leading;
    for (const { running } of started.toReversed()) await running.close?.();
    await Promise.all([events.flush(), serving?.ledger.close()]);
  });
  log.info({ url, server: connection.server, dryRun }, "listening");
  log.flush();

  try {
    const ledger: Ledger = await openClusterLedger(connection, {
      namespace,
      log,
      waitUntil: signal,
      relay: {},
    });
    const poolAdmissions: PoolAdmission[] = [];
    const shared = {
      connection,
      watches,
      ledger,
      poolAdmissions,
      impliedReservations: new ImpliedReservations(),
      addressVerdicts: new AddressVerdicts(),
      events,
      metrics,
      namespace,
      flags,
      dryRun,
      signal,
    };
    for (const feature of features) {
      const own: Logger = log.child({ feature: feature.name });
      started.push({ running: await feature.start({ ...shared, log: own }), log: own });
    }
    ledger.maintain();
    const lead = (term: AbortSignal): Promise<void> => leadership.lead(started, term);
    // A dry run takes no Lease, so it can run beside the real leader.
    serving = {
      ledger,
      leading: dryRun ? lead(signal) : runElection(connection, { namespace, name, signal, lead, log }),
    };
    await serving.leading;
  } catch (error) {
    if (!signal.aborted) throw error;
    log.debug({ error: messageOf(error) }, "stopped while starting");
  }
}
