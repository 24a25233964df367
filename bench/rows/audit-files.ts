// `berth audit -f` beside a program that only parses the same files. Both times include starting Node.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@berth/testing/child";
import { programPath } from "@berth/testing/programs";
import { dump } from "js-yaml";
import { auditedService } from "../audited-services.ts";
import { medians } from "../in-turn.ts";
import type { Comparison, Row } from "../row.ts";

const count = 10_000;

const parseOnly = `
  import { readdirSync, readFileSync } from "node:fs";
  import { loadAll } from ${JSON.stringify(import.meta.resolve("js-yaml"))};
  for (const name of readdirSync(process.argv[1])) loadAll(readFileSync(process.argv[1] + "/" + name, "utf8"));`;

function deployment(n: number): object {
  const { metadata, spec } = auditedService(n);
  const ports = [{ name: "http", containerPort: 8080, ...(n % 100 === 1 && { hostPort: 9000 + (n % 700) }) }];
  const containers = [
    { name: "app", image: "example.com/app:1.2.3", ports, env: [{ name: "MODE", value: "live" }] },
  ];
  const template = { metadata: { labels: spec.selector }, spec: { containers } };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { template } };
}

function timed(words: string[], exitCode: number): () => number {
  return () => {
    const start: number = performance.now();
    const { status, stderr } = spawnSync(process.execPath, words, { env: {}, maxBuffer: 2 ** 28 });
    if (status !== exitCode) throw new Error(`It exited with ${status}: ${stderr.toString()}`);
    return performance.now() - start;
  };
}

export const row: Row = async () => {
  const berth: string = await programPath("berth");
  const services: object[] = Array.from({ length: count }, (_, n) => auditedService(n));
  const mixed: object[] = services.map((service, n) => (n % 2 === 0 ? service : deployment(n)));
  const clashing: object[] = [
    ...services.slice(0, -500),
    ...Array.from({ length: 500 }, (_, n) => rival(n * 5)),
  ];
  const stream = (objects: object[]): string[] => [objects.map((object) => dump(object)).join("---\n")];
  const inputs: [string, string[], number][] = [
    ["10,000 Services in one file", stream(services), 0],
    [
      "10,000 Services in one List, with 500 clashes",
      [dump({ apiVersion: "v1", kind: "List", items: clashing })],
      1,
    ],
    ["10,000 files of Services and Deployments", mixed.map((object) => dump(object)), 0],
  ];
  return inputs.map(([work, texts, exitCode]): Comparison => {
    const folder: string = join(scratchFolder(), "manifests");
    mkdirSync(folder);
    texts.forEach((text, n) => writeFileSync(join(folder, `${n}.yaml`), text));
    const [own, peer] = medians(3, [
      timed([berth, "audit", "-f", folder], exitCode),
      timed(["--input-type=module", "-e", parseOnly, folder], 0),
    ]);
    return {
      work: `\`berth audit -f\`, ${work}`,
      unit: "ms",
      berth: own,
      peer: { name: "js-yaml alone", value: peer },
      target: { atMost: 2 },
    };
  });
};

function rival(n: number): object {
  const service = auditedService(n);
  return { ...service, metadata: { ...service.metadata, name: `rival-${n}` } };
}
