import type { Ledger } from "@berth/core/ledger";
import type { FastifyInstance } from "fastify";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

/** Serves /metrics. No label names a namespace or a claim, since the page needs no credentials. */
export function registerMetrics(app: FastifyInstance, { view }: Ledger): void {
  const registry = new Registry();
  const registers: Registry[] = [registry];
  collectDefaultMetrics({ register: registry });

  const durations = new Histogram({
    name: "berth_http_request_duration_seconds",
    help: "How long calls took, by operation and status.",
    labelNames: ["operation", "status"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers,
  });
  registry.registerMetric(
    new Gauge({
      name: "berth_pool_values",
      help: "A pool's values that are used, reserved and free.",
      labelNames: ["pool", "state"],
      registers: [],
      collect() {
        this.reset();
        for (const { name: pool } of view.configuration.pools) {
          const usage = view.usage(pool)!;
          for (const state of ["used", "reserved", "free"] as const)
            this.set({ pool, state }, Number(usage[state]));
        }
      },
    }),
  );
  registry.registerMetric(
    new Gauge({
      name: "berth_ledger_sequence",
      help: "The last commit that this process has seen.",
      registers: [],
      collect() {
        this.set(view.sequence);
      },
    }),
  );

  app.addHook("onRoute", (route) => {
    const operation: string | undefined = route.schema?.operationId;
    if (!operation || route.config?.public) return;
    route.onResponse = [
      ...[route.onResponse ?? []].flat(),
      (_, reply, done) => {
        durations.observe({ operation, status: reply.statusCode }, reply.elapsedTime / 1000);
        done();
      },
    ];
  });
  app.get(
    "/metrics",
    {
      config: { public: true },
      schema: {
        operationId: "getMetrics",
        summary: "Prometheus metrics.",
        tags: ["Operation"],
        security: [],
      },
    },
    async (_, reply) => reply.type(registry.contentType).send(await registry.metrics()),
  );
}
