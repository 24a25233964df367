import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describeWithPrograms } from "@berth/testing/describe-cluster";
import { GitRepository } from "@berth/testing/git-repository";
import { serveOverSsh } from "@berth/testing/git-servers";
import { berth, startApi } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { expect, it, onTestFinished } from "vitest";

const cwd = fileURLToPath(new URL("../examples", import.meta.url));

const files = readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".yaml"),
);

// Each is audited alone, since some are alternatives to others.
it.each(files)("examples/%s passes a strict audit", async (name) => {
  const { code, stdout } = await berth(["audit", "-f", name, "--strict", "-o", "json"], { cwd });
  const { findings, gaps } = JSON.parse(stdout);
  expect({ code, findings, gaps }).toEqual({ code: 0, findings: [], gaps: [] });
});

describeWithPrograms("examples/forwards/git.yaml", ["git", "ssh", "sshd"], () => {
  it("works by the commands in its comment", async () => {
    const repository = await GitRepository.create();
    const sshd = await serveOverSsh(repository);
    const { url, key, knownHosts } = sshd;
    onTestFinished(async () => {
      await sshd.stop();
    });
    const example = readFileSync(`${cwd}/forwards/git.yaml`, "utf8");
    const file = scratch();
    const paths: Record<string, string> = {
      "git.yaml": file("git.yaml", example.replace(/ssh:\S+/, url)),
      "deploy-key": key,
      known_hosts: knownHosts,
    };
    const [serve, add] = Array.from(example.matchAll(/^# +berth(?:-api)? (.+)/gm), ([, line]) =>
      line!.split(" ").map((word) => paths[word] ?? word),
    );
    const api = await startApi([...serve!, "--data", file("berth.db")]);
    onTestFinished(async () => {
      await api.kill();
    });
    expect(await berth([...add!, "--server", api.url])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/edge\.example\.com:49152 +True/),
    });
    expect(await repository.read()).toMatch(/49152"?: "?team-a\/postgres:5432/);
  });
});
