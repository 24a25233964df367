// npm run soak -- [--minutes N] [--seed S] [--break NAME]
import { randomUUID } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { output } from "@berth/testing/child";
import { type Breach, describeBreach } from "./breaches.ts";
import { type Sabotage, sabotage, sabotages } from "./sabotage.ts";
import { Soak } from "./soak.ts";
import { Stage } from "./stage.ts";

const breachesShown = 20;

const { values: flags } = parseArgs({
  options: {
    minutes: { type: "string", default: "2" },
    seed: { type: "string", default: randomUUID().slice(0, 8) },
    break: { type: "string" },
  },
});
if (!(Number(flags.minutes) >= 0) || (flags.break && !Object.hasOwn(sabotages, flags.break))) {
  console.error(
    `Usage: npm run soak -- [--minutes N] [--seed S] [--break ${Object.keys(sabotages).join("|")}]`,
  );
  process.exit(2);
}

/** In MiB. Only the survivors have been running since the start. */
async function memoryOf(stage: Stage): Promise<string> {
  const survivors = [...stage.servers].filter(
    ([, server]) => stage.isSurvivor(server) && server.child.running,
  );
  const sizes: Promise<string>[] = survivors.map(async ([name, { child }]) => {
    return `${name} ${Math.round(Number(await output("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024)} MiB`;
  });
  return (await Promise.all(sizes)).join(", ");
}

function keepEvidence(stage: Stage, { traffic }: Soak): string {
  const folder: string = mkdtempSync(join(tmpdir(), "berth-soak-"));
  for (const [name, { child }] of stage.servers) writeFileSync(join(folder, `${name}.log`), child.stderr);
  writeFileSync(
    join(folder, "history.jsonl"),
    traffic.history.map((call) => `${JSON.stringify(call)}\n`).join(""),
  );
  return folder;
}

console.log(`Seed ${flags.seed}, for ${flags.minutes} minutes and the rest of the last round.`);
const stage: Stage = await Stage.start();
const soak = new Soak(stage, flags.seed);
try {
  if (flags.break) sabotage(stage, flags.break as Sabotage);
  const start: number = performance.now();
  let breaches: Breach[];
  do {
    for (const { child } of stage.servers.values()) child.stderr = "";
    breaches = await soak.round();
    const seconds: number = Math.round((performance.now() - start) / 1000);
    console.log(
      `Round ${soak.rounds} ended at ${seconds} s with ${soak.traffic.granted} claims granted; ${await memoryOf(stage)}.`,
    );
  } while (breaches.length === 0 && performance.now() - start < Number(flags.minutes) * 60_000);

  console.log("Faults:", soak.faults);
  console.log("Answers to claim calls:", soak.traffic.statuses);
  console.log("Longest waits, in ms:", soak.longestMs);
  console.log("Forwards acknowledged:", soak.tenants.forwarded);
  console.log("Node ports that the API server stranded:", [...stage.stranded]);
  console.log("Other actions:", soak.tenants.actions);
  if (breaches.length === 0) console.log("Every promise held.");
  else {
    for (const breach of breaches.slice(0, breachesShown)) console.log(`BROKEN ${describeBreach(breach)}`);
    console.log(
      `${breaches.length} breaches. The round's logs and history are in ${keepEvidence(stage, soak)}.`,
    );
    process.exitCode = 1;
  }
} finally {
  soak.tenants.close();
  await stage.stop();
}
