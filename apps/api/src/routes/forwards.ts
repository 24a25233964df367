import { BerthError } from "@berth/core/errors";
import { forwardOrder } from "@berth/core/forwards";
import type { ClaimId, ClaimOrder, ClaimRecord, Grant } from "@berth/core/ledger";
import {
  definitions,
  type ForwardReport,
  forwardReport,
  type ForwardSpec,
  parseSpec,
  strict,
} from "@berth/core/resources";
import { type ListQuery, listQuery, pageOf } from "@berth/core/wire";
import { Forwards } from "@berth/forward";
import { connect, type Connection } from "@berth/kube/connection";
import type { FastifyInstance } from "fastify";
import { Type } from "typebox";
import { demand } from "../access/index.ts";
import type { Context, Routes } from "../context.ts";
import { listClaims } from "../listing.ts";
import { Pcloud } from "../pcloud/pcloud.ts";
import { addPcloudRoutes } from "../pcloud/routes.ts";
import { problemResponse } from "../problems.ts";
import { dryRunQuery, nameParams } from "./claims.ts";

const path = "/v1/namespaces/:namespace/forwards/:name";
const tags: string[] = ["Forwards"];
const forceQuery = strict({
  force: Type.Optional(
    Type.Boolean({
      description: "Free the port even if the back end fails. Needs the right to delete in all namespaces.",
    }),
  ),
});

/** With the embedded store, a cluster is used only if a flag names it: never whichever one the user last worked on. */
async function openForwards(app: FastifyInstance, { ledger, backing, flags }: Context): Promise<Forwards> {
  const { kubeconfig, context } = flags;
  const own: Connection | undefined =
    !backing.connection && (kubeconfig || context)
      ? await connect({ kubeconfig, context, userAgent: "berth-api" })
      : undefined;
  const forwards = new Forwards(ledger, {
    connection: backing.connection ?? own,
    credentials: flags,
    // pcloud's own allocator makes a node port of any number, and its clusters allow that.
    nodePortRange: flags.pcloudPool && !backing.connection ? { first: 1, last: 65_535 } : undefined,
    log: app.log,
  });
  app.addHook("onListen", () => forwards.maintain());
  app.addHook("onClose", async () => {
    await forwards.close();
    own?.close();
  });
  return forwards;
}

export const forwardRoutes: Routes = async (app, context) => {
  const { ledger, backing, flags } = context;
  const forwards: Forwards = await openForwards(app, context);
  const inNamespace = (order: ClaimOrder, claim: (order: ClaimOrder) => Promise<Grant>): Promise<Grant> =>
    backing.inNamespace?.(order.namespace, (facts) => claim({ ...order, ...facts })) ?? claim(order);

  app.put<{ Params: ClaimId; Querystring: { dryRun?: boolean }; Body: ForwardSpec }>(
    path,
    {
      schema: {
        operationId: "putForward",
        summary: "Claim a port and route it. Answers once the back end has it. A repeat gives the same port.",
        tags,
        params: nameParams,
        querystring: dryRunQuery,
        body: definitions.Forward.spec,
        response: {
          200: { ...forwardReport, description: "A repeat." },
          201: { ...forwardReport, description: "A new forward." },
          default: problemResponse,
        },
      },
    },
    async ({ caller, params, query: { dryRun }, body, log }, reply) => {
      await demand(caller, "create", "forwards", params.namespace);
      const order: ClaimOrder = { ...forwardOrder(params, parseSpec("Forward", body, "")), dryRun };
      const { claim, created } = await inNamespace(order, (whole) => forwards.add(whole));
      if (!created && !dryRun) await forwards.confirm(claim);
      const report: ForwardReport = await forwards.report(claim);
      if (created && !dryRun) log.info({ caller: caller.name, forward: report }, "forwarded");
      reply.code(created ? 201 : 200);
      return report;
    },
  );

  app.get<{ Params: ClaimId }>(
    path,
    {
      schema: {
        operationId: "getForward",
        summary: "Read a forward: where to connect, and whether it is ready.",
        tags,
        params: nameParams,
        response: { 200: { ...forwardReport, description: "The forward." }, default: problemResponse },
      },
    },
    async ({ caller, params: { namespace, name } }) => {
      await demand(caller, "get", "forwards", namespace);
      const claim: ClaimRecord | undefined = await ledger.get({ kind: "Forward", namespace, name });
      if (claim) return forwards.report(claim);
      throw new BerthError(
        "not-found",
        `There is no forward ${namespace}/${name}. It was removed, or never made.`,
      );
    },
  );

  app.delete<{ Params: ClaimId; Querystring: { force?: boolean } }>(
    path,
    {
      schema: {
        operationId: "deleteForward",
        summary: "Take a forward off its back end, and free its port.",
        tags,
        params: nameParams,
        querystring: forceQuery,
        response: {
          204: { type: "null", description: "Removed, or already gone." },
          default: problemResponse,
        },
      },
    },
    async ({ caller, params: { namespace, name }, query: { force }, log }, reply) => {
      await demand(caller, "delete", "forwards", force ? undefined : namespace);
      const id: ClaimId = { kind: "Forward", namespace, name };
      const claim: ClaimRecord | undefined = await (force ? forwards.abandon(id) : ledger.release(id));
      if (claim) log.info({ caller: caller.name, forward: { namespace, name }, force }, "removed a forward");
      return reply.code(204).send();
    },
  );

  app.get<{ Querystring: ListQuery }>(
    "/v1/forwards",
    {
      schema: {
        operationId: "listForwards",
        summary: "List forwards, by namespace and name.",
        tags,
        querystring: listQuery,
        response: { 200: { ...pageOf(forwardReport), description: "One page." }, default: problemResponse },
      },
    },
    async ({ caller, query }) => {
      const page = await listClaims(ledger, caller, "Forward", query);
      return { ...page, items: await Promise.all(page.items.map((claim) => forwards.report(claim))) };
    },
  );

  if (flags.pcloudPool)
    await addPcloudRoutes(app, new Pcloud(flags.pcloudPool, ledger, forwards, inNamespace));
};
