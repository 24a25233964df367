import { describeCluster } from "@berth/testing/describe-cluster";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeBreach } from "../soak/breaches.ts";
import { lanes } from "../soak/faults.ts";
import { sabotage } from "../soak/sabotage.ts";
import { Soak } from "../soak/soak.ts";
import { Stage } from "../soak/stage.ts";

describeCluster("three replicas, two controllers and 64 clients", () => {
  let stage: Stage;
  let soak: Soak;

  beforeAll(async () => {
    stage = await Stage.start();
    soak = new Soak(stage, "short");
  });
  afterAll(async () => {
    soak?.tenants.close();
    await stage?.stop();
  });

  test("keep every promise through kills, pauses and a faulty network", async () => {
    expect((await soak.round()).map(describeBreach)).toEqual([]);
    expect(Object.keys(soak.faults).toSorted()).toEqual(
      lanes.flatMap(({ faults }) => Object.keys(faults)).toSorted(),
    );
    expect(Object.keys(soak.traffic.statuses)).toEqual(
      expect.arrayContaining(["200", "201", "204", "409", "503", "none"]),
    );
  }, 400_000);

  test("are found out when their holds hold nothing", async () => {
    sabotage(stage, "no-holds");
    const breaches = await soak.round([{ faults: {}, perRound: [0, 0] }]);
    expect(breaches).toContainEqual({ promise: 2, message: expect.stringMatching(/not held/) });
  }, 400_000);
});
