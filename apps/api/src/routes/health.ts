import { BerthError, messageOf } from "@berth/core/errors";
import type { Routes } from "../context.ts";

const config = { public: true } as const;
const tags: string[] = ["Operation"];

export const healthRoutes: Routes = (app, { ledger }) => {
  app.get(
    "/healthz",
    {
      config,
      schema: { operationId: "getHealth", summary: "Whether the process runs.", tags, security: [] },
    },
    () => "ok\n",
  );
  app.get(
    "/readyz",
    {
      config,
      schema: { operationId: "getReadiness", summary: "Whether the ledger can be used.", tags, security: [] },
    },
    async () => {
      await ledger.refresh().catch((cause: unknown) => {
        throw new BerthError("unavailable", messageOf(cause), { cause });
      });
      return "ok\n";
    },
  );
};
