import { unknownPool } from "@berth/core/ledger";
import { drawMap } from "@berth/core/map";
import { objectName } from "@berth/core/resources";
import { mapQuery, type MapQuery, poolMap, type PoolMap } from "@berth/core/wire";
import { Type } from "typebox";
import type { Routes } from "../context.ts";
import { problemResponse } from "../problems.ts";

export const mapRoutes: Routes = (app, { ledger }) => {
  app.get<{ Params: { name: string }; Querystring: MapQuery }>(
    "/v1/pools/:name/map",
    {
      schema: {
        operationId: "getPoolMap",
        summary: "Count a pool's values by state, in a grid of bounded size. It names no holder.",
        tags: ["Pools"],
        params: Type.Object({ name: objectName("The pool.") }),
        querystring: mapQuery,
        response: { 200: { ...poolMap, description: "The map." }, default: problemResponse },
      },
    },
    async ({ params: { name }, query }): Promise<PoolMap> => {
      const view = await ledger.refresh();
      const survey = view.survey(name);
      if (!survey) throw unknownPool(name, view.configuration);
      return drawMap(survey, query);
    },
  );
};
