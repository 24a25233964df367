import { type LedgerView, type Named, unknownPool } from "@berth/core/ledger";
import { objectName, type PoolSpec } from "@berth/core/resources";
import { poolBody, type PoolBody, poolList } from "@berth/core/wire";
import { Type } from "typebox";
import type { Caller } from "../access/index.ts";
import type { Routes } from "../context.ts";
import { problemResponse } from "../problems.ts";
import { visibleAmong } from "../visibility.ts";

const tags: string[] = ["Pools"];

async function present(view: LedgerView, caller: Caller, { name, spec }: Named<PoolSpec>): Promise<PoolBody> {
  const { size, used, reserved, free } = view.usage(name)!;
  return {
    name,
    ...spec,
    size: String(size),
    used: String(used),
    reserved: String(reserved),
    free: String(free),
    namespaces: spec.namespaces && [...(await visibleAmong(caller, spec.namespaces))],
  };
}

export const poolRoutes: Routes = (app, { ledger }) => {
  app.get(
    "/v1/pools",
    {
      schema: {
        operationId: "listPools",
        summary: "List the pools in force, with their usage.",
        tags,
        response: { 200: { ...poolList, description: "The pools." }, default: problemResponse },
      },
    },
    async ({ caller }) => {
      const view: LedgerView = await ledger.refresh();
      return {
        items: await Promise.all(view.configuration.pools.map((pool) => present(view, caller, pool))),
      };
    },
  );

  app.get<{ Params: { name: string } }>(
    "/v1/pools/:name",
    {
      schema: {
        operationId: "getPool",
        summary: "Read a pool, with its usage.",
        tags,
        params: Type.Object({ name: objectName("The pool.") }),
        response: { 200: { ...poolBody, description: "The pool." }, default: problemResponse },
      },
    },
    async ({ caller, params: { name } }) => {
      const view: LedgerView = await ledger.refresh();
      const spec: PoolSpec | undefined = view.pool(name);
      if (!spec) throw unknownPool(name, view.configuration);
      return present(view, caller, { name, spec });
    },
  );
};
