import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { BerthClient } from "@berth/client";
import { startApi } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { expect, it, onTestFinished } from "vitest";

it("refuses changes on a full disk, serves reads, and loses nothing", async ({ skip }) => {
  const disk = scratch()("disk");
  mkdirSync(disk);
  skip(
    spawnSync("mount", ["-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]).status !== 0,
    "mounting a small disk needs root",
  );
  onTestFinished(() => void spawnSync("umount", ["--lazy", disk]));
  writeFileSync(`${disk}/ballast`, Buffer.alloc(2_000_000));

  const api = await startApi(["--data", `${disk}/berth.db`]);
  onTestFinished(async () => {
    await api.kill();
  });
  const claims = () => new BerthClient({ server: api.url, retries: 0 }).claims;
  const claim = (name: string) => claims().put("default", name, { requests: [{ pool: "ports" }] });

  const acknowledged = [];
  let refusal;
  while (!refusal && acknowledged.length < 1000) {
    try {
      acknowledged.push(await claim(`c${1000 + acknowledged.length}`));
    } catch (error) {
      refusal = error;
    }
  }
  expect(refusal).toMatchObject({ code: "unavailable", message: expect.stringContaining("disk is full") });
  expect(acknowledged.length).toBeGreaterThan(0);
  expect(await claims().list()).toEqual(acknowledged);

  await api.restart();
  expect(await claims().list()).toEqual(acknowledged);
  await expect(claim("late")).rejects.toMatchObject({ code: "unavailable" });
  rmSync(`${disk}/ballast`);
  acknowledged.push(await claim("late"));
  await api.restart();
  expect(await claims().list()).toEqual(acknowledged);
});
