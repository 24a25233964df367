import { BerthError } from "@berth/core/errors";
import { limits } from "@berth/core/resources";
import swagger from "@fastify/swagger";
import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from "fastify";
import packageJson from "../package.json" with { type: "json" };
import { type AccessOptions, registerAccess } from "./access/index.ts";
import type { Context } from "./context.ts";
import { registerMetrics } from "./metrics.ts";
import { sendProblem } from "./problems.ts";
import { routes } from "./routes/index.ts";
import { registerValidation } from "./validation.ts";

/** The HTTP API, not yet listening. */
export async function createServer(
  context: Context,
  { access = {}, log }: { access?: AccessOptions; log?: FastifyBaseLogger } = {},
): Promise<FastifyInstance> {
  const app = Fastify({
    https: access.tls?.value ?? null,
    loggerInstance: log,
    // Changes and failures are logged where they happen; a logger and two lines for each request would halve the rate.
    logController: new LogController({ disableRequestLogging: true }),
    childLoggerFactory: (parent) => parent,
    bodyLimit: limits.requestBytes,
    requestTimeout: 30_000,
    routerOptions: { maxParamLength: 1024 },
    return503OnClosing: false,
    frameworkErrors: (error, request, reply) => void sendProblem(error, request, reply),
  }) as unknown as FastifyInstance;

  app.setErrorHandler(sendProblem);
  app.setNotFoundHandler(({ method, url }) => {
    throw new BerthError(
      "unknown-call",
      `There is no call ${method} ${url.split("?")[0]}. /openapi.json lists them.`,
    );
  });
  registerValidation(app);
  registerAccess(app, access);
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Berth", version: packageJson.version, license: { name: "Apache-2.0" } },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }, {}],
    },
  });
  registerMetrics(app, context.ledger);
  for (const add of routes) await add(app, context);
  app.get("/openapi.json", { config: { public: true }, schema: { hide: true } }, () => app.swagger());
  return app;
}
