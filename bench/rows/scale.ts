// Each embedded feature at 100,000 claims, as a cost for each claim beside the same cost at 10,000.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BerthClient } from "@berth/client";
import { Allocator } from "@berth/core";
import { Ledger } from "@berth/core/ledger";
import { SqliteStore } from "@berth/sqlite";
import { output, scratchFolder } from "@berth/testing/child";
import { programPath } from "@berth/testing/programs";
import { withEmbedded } from "../embedded.ts";
import { type Call, claimCalls, clients, drive } from "../load.ts";
import { elapsed, type Row } from "../row.ts";
import { tenfold, type Times } from "../tenfold.ts";

async function throughPrograms(size: number): Promise<Times> {
  return withEmbedded(async (api, data) => {
    const berth = async (...words: string[]): Promise<string> =>
      output(process.execPath, [await programPath("berth"), ...words]);
    await berth("--version");
    const call = claimCalls("claim", "addresses");
    const times: Times = {};
    times["Claim over HTTP"] = await elapsed(() =>
      drive({ urls: clients(64, api.url), calls: size, call, status: 201 }),
    );
    times["Start `berth-api` after `kill -9`"] = await elapsed(() => api.restart());
    times["List with the client"] = await elapsed(() => new BerthClient({ server: api.url }).claims.list());
    times["`berth claims`"] = await elapsed(() => berth("claims", "--server", api.url));
    times["`berth export`"] = await elapsed(async () =>
      writeFileSync(`${data}.backup`, await berth("export", "--data", data)),
    );
    times["`berth import`"] = await elapsed(() =>
      berth("import", `${data}.backup`, "--data", `${data}.copy`),
    );
    const release = (n: number): Call => ({ method: "DELETE", path: call(n).path });
    times["Release over HTTP"] = await elapsed(() =>
      drive({ urls: clients(64, api.url), calls: size, call: release, status: 204 }),
    );
    return times;
  });
}

async function throughLibrary(size: number): Promise<Times> {
  let now: number = Date.now();
  const ledger: Ledger = await Ledger.open(SqliteStore.open(join(scratchFolder(), "berth.db")), {
    now: () => now,
  });
  const spec = { type: "Subnet" as const, ranges: ["fd00::/32"], prefixLength: { ipv6: 64 } };
  await ledger.configure({ pools: [{ name: "subnets", spec }] });
  const claimAll = async (
    prefix: string,
    order: (n: number) => { prefixLength: number; ttlSeconds: number },
  ): Promise<void> => {
    let next = 0;
    await Promise.all(
      Array.from({ length: 64 }, async () => {
        while (next < size) {
          const { prefixLength, ttlSeconds } = order(next);
          const requests = [{ pool: "subnets", prefixLength }];
          await ledger.claim({ namespace: "bench", name: `${prefix}-${next++}`, requests, ttlSeconds });
        }
      }),
    );
  };

  const times: Times = {};
  times["Claim subnets with the library"] = await elapsed(() =>
    claimAll("first", (n) => ({ prefixLength: 64, ttlSeconds: n % 2 === 0 ? 10 : 1000 })),
  );
  now += 10_000;
  await ledger.refresh();
  times["Claim mixed lengths once every second subnet is free"] = await elapsed(() =>
    claimAll("second", (n) => ({ prefixLength: 60 + (n % 5), ttlSeconds: 100 })),
  );
  now += 100_000;
  times["Expire at once"] = await elapsed(() => ledger.refresh());
  await ledger.close();
  return times;
}

/** A pool with a hole for every 25 subnets that it gives. */
async function aroundExclusions(size: number): Promise<Times> {
  const exclude: string[] = Array.from(
    { length: size / 25 },
    (_, n) => `10.${n >> 4}.${16 * (n & 15) + (n % 13)}.0/28`,
  );
  const allocator = new Allocator({ type: "Subnet", ranges: ["10.0.0.0/8"], exclude });
  return {
    "Allocate mixed subnets around an exclusion for every 25": await elapsed(() => {
      for (let n = 0; n < size; n++) allocator.allocate({ prefixLength: 26 + (n % 3) });
    }),
  };
}

export const row: Row = () =>
  tenfold("claims", 10_000, async (size) => ({
    ...(await throughPrograms(size)),
    ...(await throughLibrary(size)),
    ...(await aroundExclusions(size)),
  }));
