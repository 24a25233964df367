import { execFileSync } from "node:child_process";
import { programPath } from "@berth/testing/programs";
import { withEmbedded } from "../embedded.ts";
import { type Comparison, elapsed, median, type Row } from "../row.ts";

const runs = 31;

export const row: Row = () =>
  withEmbedded(async ({ url }) => {
    const berth: string = await programPath("berth");
    const commands: ((n: number) => string[])[] = [
      () => ["-e", "0"],
      () => [berth, "--version"],
      (n) => [berth, "claim", `claim-${n}`, "--pool", "ports", "--server", url],
    ];
    const times: number[][] = commands.map(() => []);
    for (let n = 0; n < runs; n++) {
      for (const [index, words] of commands.entries()) {
        times[index]!.push(await elapsed(() => execFileSync(process.execPath, words(n), { env: {} })));
      }
    }
    const [bare, version, claim] = times.map(median) as [number, number, number];
    const peer: Comparison["peer"] = { name: "`node -e 0`", value: bare };
    return [
      { work: "`berth --version`", unit: "ms", berth: version, peer, target: { atMost: 1.5 } },
      { work: "`berth claim`", unit: "ms", berth: claim, peer, target: { atMost: 2.5 } },
    ];
  });
