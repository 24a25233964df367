import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { resource } from "@berth/testing/builders";
import { GitRepository, handWrittenRelease } from "@berth/testing/git-repository";
import { type Server, startApi } from "@berth/testing/programs";
import { execFileSync } from "node:child_process";
import { type Call, clients, drive } from "../load.ts";
import { type Comparison, elapsed, median, type Row } from "../row.ts";

const forwards = 100;
const rounds = 3;

function releaseWith(entries: number): string {
  const lines: string[] = Array.from(
    { length: entries },
    (_, n) => `      "${20_000 + n}": legacy/db-${n}:5432\n`,
  );
  return handWrittenRelease + lines.join("");
}

/** The least that a tool can do for each forward: add a line, commit and push. It neither pulls nor parses. */
function oneByOne({ clone, url, path }: GitRepository, start: string, first: number): string {
  const identity: string[] = ["-c", "user.name=Peer", "-c", "user.email=peer@example.com"];
  const git = (...args: string[]): Buffer =>
    execFileSync("git", [...identity, ...args], { cwd: clone, env: { PATH: process.env.PATH } });
  let text: string = start;
  for (let port = first; port < first + forwards; port++) {
    writeFileSync(join(clone, path), (text += `      "${port}": team-a/db:5432\n`));
    git("commit", "--quiet", "--all", "--message=Forward a port");
    git("push", "--quiet", url, "main");
  }
  return text;
}

async function compare(entries: number): Promise<Comparison> {
  let text: string = releaseWith(entries);
  const [theirs, ours] = await Promise.all([GitRepository.create(text), GitRepository.create(text)]);
  const config: string = join(ours.folder, "pool.json");
  const spec = {
    type: "Port",
    ranges: ["40000-49999"],
    forward: { git: { url: ours.url, path: ours.path } },
  };
  writeFileSync(config, JSON.stringify(resource("Pool", "edge", spec)));
  const api: Server = await startApi(["--config", config, "--data", join(ours.folder, "berth.db")]);
  const body: string = JSON.stringify({ pool: "edge", target: { service: "db", port: 5432 } });
  const [peer, berth]: [number[], number[]] = [[], []];
  try {
    for (let round = 0; round < rounds; round++) {
      peer.push(
        forwards / ((await elapsed(() => (text = oneByOne(theirs, text, 40_000 + round * forwards)))) / 1000),
      );
      const call = (n: number): Call => ({
        method: "PUT",
        path: `/v1/namespaces/team-a/forwards/f${round}-${n}`,
        body,
      });
      berth.push(
        (await drive({ urls: clients(forwards, api.url), calls: forwards, call, status: 201 })).perSecond,
      );
    }
  } finally {
    await api.stop();
  }
  const pushed: number = (await ours.read()).split("team-a/db:5432").length - 1;
  if (pushed !== rounds * forwards) throw new Error(`The repository has ${pushed} of the forwards.`);
  return {
    work: `${forwards} concurrent forwards through git, beside ${entries + 1} written by hand`,
    unit: "/s",
    berth: median(berth),
    peer: { name: "one commit and push each", value: median(peer) },
    target: { atLeast: 10 },
  };
}

/** Over HTTP with SQLite, to a bare repository on this disk: a network would only widen the gap. */
export const row: Row = async () => [await compare(0), await compare(1999)];
