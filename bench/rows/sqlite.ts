import { Child } from "@berth/testing/child";
import { withEmbedded } from "../embedded.ts";
import { claimCalls, clients, drive } from "../load.ts";
import { median, type Row } from "../row.ts";

const emptyRoute = `
  const app = require("fastify")();
  app.put("/v1/namespaces/:namespace/claims/:name", (request, reply) => void reply.code(201).send({}));
  app.listen({ host: "127.0.0.1", port: 0 }).then(console.log);`;

const calls = 20_000;
const rounds = 5;

/** Both servers get the same requests, in turns. The first round warms them up. */
export const row: Row = () =>
  withEmbedded(async (api) => {
    const floor = new Child(process.execPath, ["-e", emptyRoute], { cwd: import.meta.dirname });
    try {
      const floorUrl: string = await floor.until("the empty route", () => floor.stdout.trim() || undefined);
      const rates: Record<string, number[]> = { [api.url]: [], [floorUrl]: [] };
      for (let round = 0; round <= rounds; round++) {
        for (const [url, samples] of Object.entries(rates)) {
          const call = claimCalls(`round${round}`, "addresses");
          const { perSecond } = await drive({ urls: clients(64, url), calls, call, status: 201 });
          if (round > 0) samples.push(perSecond);
        }
      }
      return [
        {
          work: "HTTP claims, SQLite, 64 clients",
          unit: "/s",
          berth: median(rates[api.url]!),
          peer: { name: "an empty Fastify route", value: median(rates[floorUrl]!) },
          target: { atLeast: 0.4 },
        },
      ];
    } finally {
      await floor.kill();
    }
  });
