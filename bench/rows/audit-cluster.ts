// `berth audit` on a cluster of 10,000 Services, beside kubectl printing them. GNU time gives each one's peak memory.
import { spawnSync } from "node:child_process";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { programPath } from "@berth/testing/programs";
import { toolPath } from "@berth/testing/tools";
import { fillCluster } from "../audited-services.ts";
import { median, type Row } from "../row.ts";

const count = 10_000;
const rounds = 3;

interface Cost {
  readonly ms: number;
  readonly mebibytes: number;
}

function costOf(plane: ControlPlane, words: string[]): Cost {
  const start: number = performance.now();
  const { status, stderr, error } = spawnSync("/usr/bin/time", ["-f", "%M", ...words], {
    env: { KUBECONFIG: plane.kubeconfig, HOME: plane.folder },
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${words.join(" ")} failed: ${error?.message ?? stderr}`);
  return { ms: performance.now() - start, mebibytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

export const row: Row = async () => {
  const audit: string[] = [process.execPath, await programPath("berth"), "audit"];
  const kubectl: string[] = [await toolPath("kubectl"), "get", "svc", "-A", "-o", "json"];
  const plane: ControlPlane = await startControlPlane({ berth: false });
  try {
    await fillCluster(plane, count);
    const samples: Cost[][] = Array.from({ length: rounds }, () => [
      costOf(plane, kubectl),
      costOf(plane, audit),
    ]);
    const middle = (program: number, key: keyof Cost): number =>
      median(samples.map((round) => round[program]![key]));
    const name = "`kubectl get svc -A -o json`";
    return [
      {
        work: "`berth audit`, 10,000 Services",
        unit: "ms",
        berth: middle(1, "ms"),
        peer: { name, value: middle(0, "ms") },
        target: { atMost: 1 / 3 },
      },
      {
        work: "Its peak memory",
        unit: "MiB",
        berth: middle(1, "mebibytes"),
        peer: { name, value: middle(0, "mebibytes") },
        target: { atMost: 1 },
      },
    ];
  } finally {
    await plane.stop();
  }
};
