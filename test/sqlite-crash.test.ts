import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { resource } from "@berth/testing/builders";
import { scratchFolder } from "@berth/testing/child";
import { eventually } from "@berth/testing/eventually";
import { checkHistory } from "@berth/testing/history";
import { mixedClaims, mixedPools } from "@berth/testing/mixed-claims";
import { startApi } from "@berth/testing/programs";
import { Traffic } from "@berth/testing/traffic";
import { expect, onTestFinished, test } from "vitest";

test("64 clients lose and share nothing while the embedded server is killed", async () => {
  const folder = scratchFolder();
  const pools = Object.entries(mixedPools).map(([name, spec]) =>
    JSON.stringify(resource("Pool", name, spec)),
  );
  writeFileSync(join(folder, "pools.yaml"), pools.join("\n---\n"));
  const api = await startApi(["--data", join(folder, "berth.db"), "--config", join(folder, "pools.yaml")]);
  const traffic = new Traffic({
    servers: () => [api.url],
    seed: 1,
    clients: 64,
    namespaces: ["a", "b"],
    spec: mixedClaims,
  });
  onTestFinished(async () => {
    await traffic.stop();
    await api.kill();
  });

  traffic.start();
  for (let kills = 0; kills <= 4; kills++) {
    if (kills > 0) await api.restart();
    const target = traffic.granted + 200;
    await eventually("more claims", () => traffic.granted >= target);
  }
  await traffic.stop();
  await api.restart();
  await traffic.readBack(api.url);

  expect(checkHistory(traffic.history)).toEqual([]);
  expect(Object.keys(traffic.statuses).toSorted()).toEqual(["200", "201", "204", "409", "none"]);
}, 120_000);
