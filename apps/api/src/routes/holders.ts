import { locate } from "@berth/core/ledger";
import { strict } from "@berth/core/resources";
import { holderReport, type HolderReport } from "@berth/core/wire";
import { Type } from "typebox";
import type { Routes } from "../context.ts";
import { problemResponse } from "../problems.ts";
import { visibleAmong } from "../visibility.ts";

export const holderRoutes: Routes = (app, { ledger }) => {
  app.get<{ Querystring: { value: string } }>(
    "/v1/holders",
    {
      schema: {
        operationId: "getHolders",
        summary: "Say who holds a value, and why.",
        tags: ["Pools"],
        querystring: strict({ value: Type.String({ description: "A port, an address or a CIDR." }) }),
        response: { 200: { ...holderReport, description: "Its holders." }, default: problemResponse },
      },
    },
    async ({ caller, query }): Promise<HolderReport> => {
      const { value, pools, holders } = locate(await ledger.refresh(), query.value);
      const visible: Set<string> = await visibleAmong(
        caller,
        holders.map(({ namespace }) => namespace),
      );
      const items = holders.map((holder) => {
        const { namespace, name: _, reason: __, ...unnamed } = holder;
        return namespace === undefined || visible.has(namespace) ? holder : unnamed;
      });
      return { value, pools, items };
    },
  );
};
