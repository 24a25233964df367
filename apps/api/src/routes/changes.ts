import { setTimeout as sleep } from "node:timers/promises";
import { strict } from "@berth/core/resources";
import { Type } from "typebox";
import type { Routes } from "../context.ts";
import { problemResponse } from "../problems.ts";

/** Below the idle limits of common proxies. Each wait is a new request, so credentials are checked again. */
const longestWaitMs = 20_000;
/** Waiters look rather than subscribe, so that a commit costs the same however many there are. */
const lookEveryMs = 150;

export const changeRoutes: Routes = (app, { ledger: { view } }) => {
  const revision = (): string => `${view.sequence}.${view.useChanges}`;
  let closing = false;
  app.addHook("preClose", async () => void (closing = true));

  app.get<{ Querystring: { after?: string } }>(
    "/v1/changes",
    {
      schema: {
        operationId: "waitForChange",
        summary: "Wait, for up to 20 seconds, until a claim, a pool or a use changes.",
        tags: ["Operation"],
        querystring: strict({
          after: Type.Optional(
            Type.String({ maxLength: 64, description: "The last revision seen. Default: do not wait." }),
          ),
        }),
        response: {
          200: Type.Object(
            { revision: Type.String() },
            { description: "The revision now. Compare it for equality only." },
          ),
          default: problemResponse,
        },
      },
    },
    async ({ query: { after }, socket }, reply) => {
      const deadline: number = performance.now() + longestWaitMs;
      const mayWait = (): boolean => !closing && !socket.destroyed && performance.now() < deadline;
      while (revision() === after && mayWait()) await sleep(lookEveryMs);
      // A kept-alive connection would hold up the shutdown.
      if (closing) reply.header("connection", "close");
      return { revision: revision() };
    },
  );
};
