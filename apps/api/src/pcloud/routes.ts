// pcloud's protocol: POST only, exactly 200 for success, errors in plain text, unknown fields ignored.
import { BerthError, errorCodes } from "@berth/core/errors";
import { dnsLabel, invalid, parse, strict } from "@berth/core/resources";
import type { FastifyInstance } from "fastify";
import { type Static, Type } from "typebox";
import { demand } from "../access/index.ts";
import { asBerthError } from "../problems.ts";
import { maySee } from "../visibility.ts";
import type { Pcloud, PortMapping } from "./pcloud.ts";

const port = Type.Integer({ minimum: 1, maximum: 65_535 });
const mappingBody = Type.Object({
  protocol: Type.String({ description: "tcp or udp, in any case." }),
  sourcePort: port,
  targetService: Type.String({ description: "namespace/name." }),
  targetPort: port,
  secret: Type.Optional(
    Type.Unsafe<string | null>({ type: ["string", "null"], description: "From /api/reserve." }),
  ),
});
const serviceNames = strict({ namespace: dnsLabel("The namespace."), name: dnsLabel("The Service.") });
const reserveQuery = Type.Object({
  namespace: Type.Optional(dnsLabel("Whose quota the reservation counts against. Default: the caller's.")),
});
const tags: string[] = ["pcloud"];

type MappingBody = Static<typeof mappingBody>;

function mappingOf({ sourcePort, targetService, targetPort, ...body }: MappingBody): PortMapping {
  const protocol: string = body.protocol.toUpperCase();
  if (protocol !== "TCP" && protocol !== "UDP")
    throw invalid([{ field: "protocol", cause: "must be tcp or udp" }]);
  const parts: string[] = targetService.split("/");
  if (parts.length !== 2) throw invalid([{ field: "targetService", cause: "must be namespace/name" }]);
  const { namespace, name } = parse(serviceNames, { namespace: parts[0], name: parts[1] }, "targetService");
  return { port: sourcePort, protocol, namespace, target: { service: name, port: targetPort } };
}

export async function addPcloudRoutes(parent: FastifyInstance, pcloud: Pcloud): Promise<void> {
  await parent.register((app, _, done) => {
    app.setErrorHandler(async (thrown, { caller, log }, reply) => {
      const error: BerthError = asBerthError(thrown);
      const { concealed } = error.details;
      const isOpen: boolean = !concealed || (await maySee(caller, concealed.namespace).catch(() => false));
      const { status, title } = errorCodes[error.code];
      if (status >= 500) log.error({ err: thrown }, title);
      return reply
        .code(status)
        .type("text/plain; charset=utf-8")
        .send(`${error.messageFor(() => isOpen)}\n`);
    });

    app.post<{ Querystring: { namespace?: string } }>(
      "/api/reserve",
      {
        schema: {
          operationId: "pcloudReserve",
          summary: "Keep a free port for 30 minutes.",
          tags,
          querystring: reserveQuery,
        },
      },
      async ({ caller, query }) => {
        const namespace: string = query.namespace ?? caller.namespace ?? pcloud.namespace;
        await demand(caller, "create", "forwards", namespace);
        return pcloud.reserve(namespace);
      },
    );
    app.post<{ Body: MappingBody }>(
      "/api/allocate",
      {
        schema: {
          operationId: "pcloudAllocate",
          summary: "Forward one protocol of a port.",
          tags,
          body: mappingBody,
        },
      },
      async ({ caller, body, log }, reply) => {
        const mapping: PortMapping = mappingOf(body);
        await demand(caller, "create", "forwards", mapping.namespace);
        await pcloud.allocate(mapping, body.secret ?? undefined);
        log.info({ caller: caller.name, mapping }, "forwarded");
        return reply.send();
      },
    );
    app.post<{ Body: MappingBody }>(
      "/api/remove",
      {
        schema: {
          operationId: "pcloudRemove",
          summary: "Remove a mapping, whoever wrote it.",
          tags,
          body: mappingBody,
        },
      },
      async ({ caller, body, log }, reply) => {
        const mapping: PortMapping = mappingOf(body);
        await demand(caller, "delete", "forwards", mapping.namespace);
        await pcloud.remove(mapping);
        log.info({ caller: caller.name, mapping }, "removed a forward");
        return reply.send();
      },
    );
    for (const url of ["/api/reserve", "/api/allocate", "/api/remove"]) {
      app.route({
        url,
        method: ["GET", "PUT", "PATCH", "DELETE", "OPTIONS"],
        schema: { hide: true },
        handler: () => Promise.reject(new BerthError("invalid", `${url} takes POST only.`)),
      });
    }
    done();
  });
}
