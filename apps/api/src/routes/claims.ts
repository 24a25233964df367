import { BerthError } from "@berth/core/errors";
import type { ClaimId, ClaimOrder } from "@berth/core/ledger";
import { type ClaimSpec, definitions, dnsLabel, objectName, strict } from "@berth/core/resources";
import { claimBody, claimPage, type ListQuery, listQuery, presentClaim } from "@berth/core/wire";
import { Type } from "typebox";
import { demand } from "../access/index.ts";
import type { Routes } from "../context.ts";
import { listClaims } from "../listing.ts";
import { problemResponse } from "../problems.ts";

export const nameParams = Type.Object({
  namespace: dnsLabel("The namespace."),
  name: objectName("The name."),
});
export const dryRunQuery = strict({
  dryRun: Type.Optional(Type.Boolean({ description: "Give the verdict, and store nothing." })),
});

const path = "/v1/namespaces/:namespace/claims/:name";
const tags: string[] = ["Claims"];

export const claimRoutes: Routes = (app, { ledger, backing }) => {
  app.put<{ Params: ClaimId; Querystring: { dryRun?: boolean }; Body: ClaimSpec }>(
    path,
    {
      schema: {
        operationId: "putClaim",
        summary: "Claim values. A repeat gives the same values and renews the time to live.",
        tags,
        params: nameParams,
        querystring: dryRunQuery,
        body: definitions.Claim.spec,
        response: {
          200: { ...claimBody, description: "A repeat." },
          201: { ...claimBody, description: "A new claim." },
          default: problemResponse,
        },
      },
    },
    async (
      { caller, params: { namespace, name }, query: { dryRun }, body: { requests, ttlSeconds }, log },
      reply,
    ) => {
      await demand(caller, "create", "claims", namespace);
      const order: ClaimOrder = { namespace, name, requests, ttlSeconds, dryRun };
      const { claim, created } = await (backing.inNamespace?.(namespace, (facts) =>
        ledger.claim({ ...order, ...facts }),
      ) ?? ledger.claim(order));
      const body = presentClaim(claim);
      if (created && !dryRun) log.info({ caller: caller.name, claim: body }, "claimed");
      reply.code(created ? 201 : 200);
      return body;
    },
  );

  app.get<{ Params: ClaimId }>(
    path,
    {
      schema: {
        operationId: "getClaim",
        summary: "Read a claim.",
        tags,
        params: nameParams,
        response: { 200: { ...claimBody, description: "The claim." }, default: problemResponse },
      },
    },
    async ({ caller, params: { namespace, name } }) => {
      await demand(caller, "get", "claims", namespace);
      const claim = await ledger.get({ namespace, name });
      if (claim) return presentClaim(claim);
      throw new BerthError(
        "not-found",
        `There is no claim ${namespace}/${name}. It was released, expired, or never made.`,
      );
    },
  );

  app.delete<{ Params: ClaimId }>(
    path,
    {
      schema: {
        operationId: "deleteClaim",
        summary: "Release a claim.",
        tags,
        params: nameParams,
        querystring: strict({}),
        response: {
          204: { type: "null", description: "Released, or already gone." },
          default: problemResponse,
        },
      },
    },
    async ({ caller, params: { namespace, name }, log }, reply) => {
      await demand(caller, "delete", "claims", namespace);
      const claim = await ledger.release({ namespace, name });
      if (claim) log.info({ caller: caller.name, claim: presentClaim(claim) }, "released");
      return reply.code(204).send();
    },
  );

  app.get<{ Querystring: ListQuery }>(
    "/v1/claims",
    {
      schema: {
        operationId: "listClaims",
        summary: "List claims, by namespace and name.",
        tags,
        querystring: listQuery,
        response: { 200: { ...claimPage, description: "One page." }, default: problemResponse },
      },
    },
    async ({ caller, query }) => {
      const page = await listClaims(ledger, caller, "Claim", query);
      return { ...page, items: page.items.map(presentClaim) };
    },
  );
};
