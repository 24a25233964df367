import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { output } from "@berth/testing/child";
import { describeWithPrograms } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { GitRepository, handWrittenRelease } from "@berth/testing/git-repository";
import { serveOverHttps, serveOverSsh } from "@berth/testing/git-servers";
import { scratch } from "@berth/testing/scratch";
import { load } from "js-yaml";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { RemoteFile } from "../src/git/remote-file.ts";
import { refusal, type ReplicaOptions, startReplica } from "./replica.ts";

let repository: GitRepository;
const start = (options?: ReplicaOptions, git: object = {}) =>
  startReplica({ git: { url: repository.url, path: repository.path, ...git } }, options);
const values = async () => (load(await repository.read()) as any).spec.values;

const annotated = (text: string, name: string, value: string) =>
  text.replace("metadata: {", `$&annotations: {berth.dev/${name}: ${value}}, `);

/** Makes the next push wait inside the server, after its sender has read the branch. */
function holdNextPush() {
  const [held, go] = [join(repository.folder, "held"), join(repository.folder, "go")];
  repository.hook(
    "pre-receive",
    `if mkdir '${held}' 2>/dev/null; then until [ -e '${go}' ]; do sleep 0.02; done; fi`,
  );
  return {
    reached: () => eventually("the push", () => existsSync(held)),
    release: () => writeFileSync(go, ""),
  };
}

beforeEach(async () => {
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  repository = await GitRepository.create();
});
afterEach(() => void vi.unstubAllEnvs());

describeWithPrograms("the git back end", ["git"], () => {
  it("pushes one line for a forward, and removes it without a trace", async () => {
    const berth = await start();
    expect(await berth.add("db")).toMatchObject({ port: 50_000, ready: true, reason: "Pushed" });
    expect(await repository.read()).toBe(
      `${handWrittenRelease}      "50000": "team-a/db:5432" # berth: team-a/db\n`,
    );
    await berth.add("db");
    await berth.add("dns", {
      protocols: ["TCP", "UDP"],
      target: { service: "dns", port: "dns" },
      proxyProtocol: { encode: true },
    });
    expect(await values()).toMatchObject({
      tcp: { 50_002: "team-a/dns:dns::PROXY" },
      udp: { 50_002: "team-a/dns:dns" },
    });
    await berth.remove("dns");
    await berth.remove("db");
    expect(await repository.read()).toBe(handWrittenRelease);
    expect(await repository.subjects()).toEqual([
      "Close 50000/TCP",
      "Change 2 forwarded ports",
      "Change 2 forwarded ports",
      "Forward 50000/TCP to team-a/db:5432",
      "Edit by hand",
    ]);
  });

  it("keeps a hand-written port from the first plain claim on the pool", async () => {
    const { ledger } = await start({ ranges: ["50001-50002"] });
    const { claim } = await ledger.claim({ namespace: "team-a", name: "x", requests: [{ pool: "edge" }] });
    expect(claim.allocations[0]!.values).toEqual([50_002]);
  });

  it("leaves other files and branches, and the file's mode, alone", async () => {
    await repository.work("checkout", "-b", "live/edge");
    chmodSync(join(repository.clone, repository.path), 0o755);
    await repository.commit("other", "ingress/other file.txt");
    await repository.work("push", repository.url, "live/edge");
    await (await start({}, { branch: "live/edge" })).add("db");
    expect(await repository.git("show", "--raw", "--format=%an", "live/edge")).toMatch(
      /^Berth\n\n:100755 100755 .* M\tingress\/release.yaml\n$/,
    );
    expect(await repository.read()).toBe(handWrittenRelease);
  });

  it("fixes no node port outside the cluster's range, which would fail the whole release", async () => {
    await repository.edit((text) => text.replace("LoadBalancer", "NodePort"));
    const berth = await start({ ranges: ["32767-32769"] });
    expect((await berth.add("a")).nodePort).toBe(32_767);
    await expect(berth.add("b")).rejects.toMatchObject(
      refusal("back-end-refused", /32768 .*30000-32767.*berth\.dev\/node-port-range/),
    );
    await repository.edit((text) => annotated(text, "node-port-range", "wide"));
    await expect(berth.add("b")).rejects.toMatchObject(
      refusal("back-end-refused", /node-port-range.*such as/),
    );
    await repository.edit((text) => text.replace("wide", "80-40000"));
    expect((await berth.add("b", { port: 32_768 })).nodePort).toBe(32_768);
  });

  it("overrides no entry that valuesFrom may hold, until the release says that the pool has none", async () => {
    const from = "  valuesFrom: [{kind: Secret, name: a, targetPath: controller.maxmindLicenseKey}]\n";
    await repository.edit((text) => text + from);
    const berth = await start();
    await berth.add("a");
    await repository.edit((text) => text.replace(/, targetPath: [\w.]+/, ""));
    await expect(berth.add("b")).rejects.toMatchObject(
      refusal("back-end-refused", /Secret a.*berth\.dev\/values-from/),
    );
    expect((await berth.report("a")).ready).toBe(true);
    await repository.edit((text) => annotated(text, "values-from", "excluded"));
    expect((await berth.add("b")).ready).toBe(true);
  });

  it.each([
    [
      "a flag that names another ConfigMap",
      "controller:",
      "$&\n      extraArgs: {tcp-services-configmap: edge/tcp-services}",
      /extraArgs\.tcp-services-configmap/,
    ],
    [
      "a prefix that makes the port's name too long",
      "values:",
      "$&\n    portNamePrefix: public",
      /public-50000-tcp.*15/,
    ],
  ])("refuses a forward that the chart would not serve, for %s", async (_, at, addition, message) => {
    await repository.edit((text) => text.replace(at, addition));
    await expect((await start()).add("db")).rejects.toMatchObject(refusal("back-end-refused", message));
    expect(await repository.subjects()).toHaveLength(2);
  });

  it("gives out no port that the values move the controller to", async () => {
    const moved =
      "extraArgs: {http-port: 8080, status-port: '8081'}\n      containerPort: {https: 8082}\n      metrics: {port: 8083}";
    await repository.edit((text) => text.replace("controller:", `$&\n      ${moved}`));
    expect((await (await start({ ranges: ["8080-8084"] })).add("db")).port).toBe(8084);
  });

  it.each([
    ["signs pushes", "[push]\ngpgSign = true\n[commit]\ngpgSign = true"],
    ["has push options and submodules", "[push]\npushOption = ci.skip\nrecurseSubmodules = only"],
    ["converts line ends", "[core]\nautocrlf = true\nsafecrlf = true\n[safe]\nbareRepository = explicit"],
    ["has hooks for every repository", "[core]\nhooksPath = FOLDER"],
  ])("works for a user whose git %s", async (_, settings) => {
    const file = scratch();
    writeFileSync(file("reference-transaction"), `#!/bin/sh\n[ "$PWD" = '${repository.url}' ]\n`, {
      mode: 0o755,
    });
    vi.stubEnv("GIT_CONFIG_GLOBAL", file("config", `${settings.replace("FOLDER", file(""))}\n`));
    await (await start()).add("db");
    expect(await repository.read()).toBe(
      `${handWrittenRelease}      "50000": "team-a/db:5432" # berth: team-a/db\n`,
    );
  });

  it("takes git's settings from the environment, as containers give them", async () => {
    vi.stubEnv("GIT_CONFIG_COUNT", "1");
    vi.stubEnv("GIT_CONFIG_KEY_0", `url.${repository.url}.insteadOf`);
    vi.stubEnv("GIT_CONFIG_VALUE_0", `${repository.folder}/old-name`);
    expect((await (await start({}, { url: `${repository.folder}/old-name` })).add("db")).ready).toBe(true);
  });

  it("pushes to a repository that names its objects by SHA-256", async () => {
    const url = join(repository.folder, "long.git");
    await repository.git("init", "--bare", "--object-format=sha256", "--initial-branch=main", url);
    await output("git", ["fast-import"], { cwd: url, input: await repository.git("fast-export", "main") });
    await (await start({}, { url })).add("db");
    expect(await output("git", ["show", `main:${repository.path}`], { cwd: url })).toContain("team-a/db");
  });

  it("brings back no commit that a person has just taken off the branch", async () => {
    const file = new RemoteFile(repository, {});
    onTestFinished(() => file.discard());
    const regretted = await file.write(await file.read(), "regretted", "One");
    await repository.git("update-ref", "refs/heads/main", "main^");
    await expect(file.write(regretted, "more", "Two")).rejects.toThrow(/push/);
    expect(await repository.subjects()).toHaveLength(1);
  });

  it("pushes to a shallow clone", async () => {
    await repository.edit((text) => `${text}# More.\n`);
    const url = join(repository.folder, "shallow.git");
    await repository.git("clone", "--bare", "--depth=1", `file://${repository.url}`, url);
    expect((await (await start({}, { url })).add("db")).ready).toBe(true);
  });

  it("holds nothing for a server that lets it read and turns every push away, in whatever words", async () => {
    const berth = await start();
    await berth.forwards.survey("edge");
    await repository.git("config", "receive.unpackLimit", "nonsense");
    await expect(berth.add("db")).rejects.toMatchObject(refusal("publish-failed", /nonsense/));
    expect(berth.claims()).toEqual([]);
  });

  it("fixes node ports behind a NodePort Service, and gives out none that the release already has", async () => {
    const text = annotated(handWrittenRelease, "node-port-range", "1-65535").replace(
      "type: LoadBalancer",
      "type: NodePort\n        nodePorts:\n          http: 50000",
    );
    await repository.edit(() => text);
    const berth = await start();
    expect(await berth.add("db")).toMatchObject({ port: 50_002, nodePort: 50_002 });
    expect((await values()).controller.service.nodePorts).toEqual({ http: 50_000, tcp: { 50_002: 50_002 } });
    await berth.remove("db");
    expect(await repository.read()).toBe(text);
  });

  it("gives out no port that ingress-nginx keeps for itself", async () => {
    const berth = await start({ ranges: ["442-444", 8443, "10245-10247"] });
    await expect(berth.add("a", { port: 443 })).rejects.toMatchObject(
      refusal("taken", /443 is used by ingress-nginx itself \(for HTTPS\)/),
    );
    expect((await berth.add("a")).port).toBe(444);
    await expect(berth.add("b")).rejects.toMatchObject({ code: "exhausted" });
  });

  it("counts hand-written entries as taken, as they come and go", async () => {
    const berth = await start();
    await expect(berth.add("a", { port: 50_001 })).rejects.toMatchObject(
      refusal("taken", /spec\.values\.tcp\.50001/),
    );
    await expect(berth.add("a", { port: 50_001, protocols: ["UDP"] })).rejects.toMatchObject({
      code: "taken",
    });
    await repository.edit((text) => `${text}      50000: legacy/new:1\n`);
    expect((await berth.add("a")).port).toBe(50_002);
    await repository.edit((text) => text.replace(/.*50001.*\n/, ""));
    expect((await berth.add("b", { port: 50_001 })).port).toBe(50_001);
    expect((await values()).tcp[50_000]).toBe("legacy/new:1");
  });

  it("lets one namespace add a number's TCP and UDP apart, and no other", async () => {
    const berth = await start();
    await berth.add("tcp", { port: 50_053 });
    await expect(berth.add("team-b/udp", { port: 50_053, protocols: ["UDP"] })).rejects.toMatchObject({
      code: "taken",
    });
    await expect(berth.add("again", { port: 50_053 })).rejects.toMatchObject({ code: "taken" });
    await berth.add("udp", { port: 50_053, protocols: ["UDP"] });
    await berth.add("legacy/udp", { port: 50_001, protocols: ["UDP"] });
    await berth.remove("tcp");
    const { tcp, udp } = await values();
    expect([tcp, udp]).toEqual([
      { 50_001: "legacy/db:5432" },
      { 50_001: "legacy/db:5432", 50_053: "team-a/db:5432" },
    ]);
  });

  it("adopts an entry that says the same, and keeps it if the adoption is refused", async () => {
    await repository.edit((text) => `${text}    udp:\n      50001: legacy/other:1\n`);
    const [berth, before] = [await start(), await repository.read()];
    for (const dryRun of [true, false]) {
      await expect(
        berth.add("legacy/db", { port: 50_001, protocols: ["TCP", "UDP"] }, { dryRun }),
      ).rejects.toMatchObject({ code: "taken" });
    }
    expect((await berth.add("legacy/db", { port: 50_001 })).ready).toBe(true);
    expect([await repository.read(), (await repository.subjects()).length]).toEqual([before, 2]);
    await berth.remove("legacy/db");
    expect(await repository.read()).toBe(before.replace(/.*db:5432\n/, ""));
  });

  it("redoes its push when someone pushes at the same moment", async () => {
    const [berth, push] = [await start(), holdNextPush()];
    const adding = berth.add("db");
    await push.reached();
    await repository.edit((text) => `${text}      50000: legacy/first:1\n`);
    push.release();
    expect((await adding).port).toBe(50_002);
    expect((await values()).tcp).toEqual({
      50_000: "legacy/first:1",
      50_001: "legacy/db:5432",
      50_002: "team-a/db:5432",
    });
  });

  it("puts concurrent forwards in shared commits, across replicas", async () => {
    const first = await start();
    const replicas = [first, await start({ store: first.store }), await start({ store: first.store })];
    const added = await Promise.all(
      Array.from({ length: 60 }, (_, n) =>
        replicas[n % 3]!.add(`f${n}`, { target: { service: `s${n}`, port: 1 } }),
      ),
    );
    const expected = Object.fromEntries(added.map(({ port }, n) => [port, `team-a/s${n}:1`]));
    expect((await values()).tcp).toEqual({ ...expected, 50_001: "legacy/db:5432" });
    expect(Object.keys(expected)).toHaveLength(60);
    expect((await repository.subjects()).length).toBeLessThan(16);
    await Promise.all(added.map((_, n) => replicas[(n + 1) % 3]!.remove(`f${n}`)));
    expect(await repository.read()).toBe(handWrittenRelease);
  });

  it("lets no slow push publish a forward that another replica has since removed", async () => {
    const slow = await start();
    const [other, push] = [await start({ store: slow.store }), holdNextPush()];
    const adding = slow.add("db").catch(() => {});
    await push.reached();
    await other.remove("db");
    expect(await repository.subjects()).toEqual(["Withdraw 50000/TCP", "Edit by hand"]);
    push.release();
    await adding;
    // The slow caller's request is still open, and is granted afresh on the next port.
    expect((await values()).tcp).toEqual({ 50_001: "legacy/db:5432", 50_002: "team-a/db:5432" });
  });

  it("gives the reason for a declined push, holds nothing, and succeeds on a retry", async () => {
    const berth = await start();
    repository.hook("pre-receive", "echo 'changes are frozen' >&2; exit 1");
    await expect(berth.add("db", { port: 50_005 })).rejects.toMatchObject(
      refusal("publish-failed", /changes are frozen.*hook declined/),
    );
    expect(berth.claims()).toEqual([]);
    repository.hook("pre-receive", "true");
    expect((await berth.add("db", { port: 50_005 })).ready).toBe(true);

    repository.hook("pre-receive", "exit 1");
    await expect(berth.remove("db")).rejects.toMatchObject({ code: "publish-failed" });
    await expect(berth.add("team-b/db", { port: 50_005 })).rejects.toMatchObject({ code: "taken" });
    repository.hook("pre-receive", "true");
    await berth.remove("db");
    expect(await repository.read()).toBe(handWrittenRelease);
  });

  it("takes a push whose answer was lost as made", async () => {
    const berth = await start();
    repository.hook("reference-transaction", '[ "$1" != committed ] || kill -KILL $PPID');
    expect((await berth.add("db")).ready).toBe(true);
    expect(await repository.subjects()).toHaveLength(2);
  });

  it("finishes a forward after a crash in the middle of its push", async () => {
    const [crashed, push] = [await start(), holdNextPush()];
    const adding = crashed.add("db");
    await push.reached();
    await Promise.all([crashed.stop(), expect(adding).rejects.toThrow(/stopping/)]);
    const next = await start({ store: crashed.store });
    next.ledger.maintain(20);
    await eventually("the forward", () => next.claims()[0]!.state === "live");
    expect((await values()).tcp).toEqual({ 50_000: "team-a/db:5432", 50_001: "legacy/db:5432" });
  });

  it("mends deleted and edited entries, and reports one that a person has replaced", async () => {
    const berth = await start();
    for (const name of ["a", "b", "c"]) await berth.add(name, { target: { service: name, port: 1 } });
    berth.forwards.maintain(50);
    await repository.edit((text) =>
      text
        .replace(/.*a:1.*\n/, "")
        .replace("b:1", "b:2")
        .replace(/"team-a\/c:1.*/, "legacy/mine:1"),
    );
    await eventually("the mending", async () => (await values()).tcp[50_000]);
    expect((await values()).tcp).toMatchObject({
      50_000: "team-a/a:1",
      50_002: "team-a/b:1",
      50_003: "legacy/mine:1",
    });
    await expect
      .poll(() => berth.report("c"), { timeout: 30_000 })
      .toMatchObject({ ready: false, reason: "Conflict" });
    await berth.remove("c");
    expect((await values()).tcp[50_003]).toBe("legacy/mine:1");
  });

  it("knows its entries after a formatter has dropped the comments", async () => {
    const berth = await start();
    await berth.add("db");
    await repository.edit((text) => text.replaceAll(/ # berth.*/g, ""));
    await berth.forwards.survey("edge");
    expect(await repository.subjects()).toHaveLength(3);
    await berth.remove("db");
    expect(await repository.read()).toBe(handWrittenRelease);
  });

  it("deletes nothing when it starts on an empty ledger", async () => {
    await (await start()).add("db");
    const amnesiac = await start();
    expect((await amnesiac.add("team-b/db")).port).toBe(50_002);
    expect((await values()).tcp[50_000]).toBe("team-a/db:5432");
    expect((await amnesiac.add("db", { port: 50_000 })).ready).toBe(true);
  });

  it("edits a forward in place, and goes back if the edit is refused", async () => {
    await repository.edit((text) => `${text}    udp:\n      50007: team-a/mine:1\n`);
    const berth = await start();
    await berth.add("db", { port: 50_007 });
    await berth.add("db", { port: 50_007, target: { service: "new", port: 1 } }, { replace: true });
    await expect(
      berth.add("db", { port: 50_007, protocols: ["UDP"] }, { replace: true }),
    ).rejects.toMatchObject({ code: "taken" });
    expect(await values()).toMatchObject({
      tcp: { 50_007: "team-a/new:1" },
      udp: { 50_007: "team-a/mine:1" },
    });
    expect(await berth.report("db")).toMatchObject({
      ready: true,
      protocols: ["TCP"],
      target: { service: "new" },
    });
  });

  it("removes a forward whose pool is gone, and by force one whose repository is", async () => {
    const first = await start();
    await Promise.all([first.add("a"), first.add("b")]);
    const berth = await start({ store: first.store });
    await berth.ledger.configure({});
    await berth.remove("a");
    expect(Object.keys((await values()).tcp)).toHaveLength(2);
    rmSync(repository.url, { recursive: true });
    await expect(berth.remove("b")).rejects.toMatchObject(
      refusal("publish-failed", /Cannot read .*infra\.git/),
    );
    await berth.forwards.abandon(berth.id("b"));
    expect(berth.claims()).toEqual([]);
  });

  it("names what is wrong with the repository, and claims nothing", async () => {
    symlinkSync("release.yaml", join(repository.clone, "ingress/link.yaml"));
    await repository.commit(Buffer.from("kind: \xe9", "latin1"), "latin.yaml");
    await repository.push();
    for (const [git, message] of [
      [{ url: `${repository.url}x` }, /does not appear to be a git repository/],
      [{ branch: "trunk" }, /has no branch trunk/],
      [{ path: "absent.yaml" }, /absent\.yaml .* does not exist/],
      [{ path: "ingress" }, /is a folder or a link/],
      [{ path: "ingress/link.yaml" }, /is a folder or a link/],
      [{ path: "latin.yaml" }, /is not UTF-8/],
    ] as const) {
      const berth = await start({}, git);
      await expect(berth.add("db")).rejects.toThrow(message);
      expect(berth.claims()).toEqual([]);
    }
  });

  it("survives an outage and the loss of its local copy, and leaves no files when it closes", async () => {
    const temporary = scratch()("");
    vi.stubEnv("TMPDIR", temporary);
    const berth = await start();
    await berth.add("a");
    renameSync(repository.url, `${repository.url}.away`);
    await expect(berth.add("b")).rejects.toMatchObject({ code: "publish-failed" });
    expect((await berth.report("a")).ready).toBe(true);
    renameSync(`${repository.url}.away`, repository.url);
    rmSync(join(temporary, readdirSync(temporary)[0]!), { recursive: true });
    await berth.add("b").catch(() => berth.add("b"));
    expect(Object.keys((await values()).tcp)).toHaveLength(3);
    await berth.stop();
    expect(readdirSync(temporary)).toEqual([]);
  });

  it("pushes nothing in a dry run", async () => {
    await (await start({ dryRun: true })).add("db");
    expect(await repository.subjects()).toHaveLength(1);
  });
});

describeWithPrograms("the git back end over SSH", ["git", "ssh", "sshd"], () => {
  it("pushes with a key as a Secret mounts it, to a host whose key it knows and to no other", async () => {
    const server = await serveOverSsh(repository);
    onTestFinished(async () => {
      await server.stop();
    });
    const file = scratch();
    const add = async (sshKey: string, gitKnownHosts: string) =>
      (await start({ credentials: { sshKey, gitKnownHosts } }, { url: server.url })).add("db");

    await expect(add(server.key, server.wrongKnownHosts)).rejects.toThrow(
      /Host key verification failed.*--git-known-hosts/,
    );
    await expect(add(server.key, file("empty", ""))).rejects.toThrow(/Host key verification failed/);
    await expect(add(server.strangerKey, server.knownHosts)).rejects.toThrow(/Permission denied.*--ssh-key/);
    expect(await repository.subjects()).toHaveLength(1);

    await add(
      file("a key's name", readFileSync(server.key, "utf8").trim().replaceAll("\n", "\r\n")),
      server.knownHosts,
    );
    expect((await values()).tcp[50_000]).toBe("team-a/db:5432");
  });
});

describeWithPrograms("the git back end over HTTPS", ["git", "openssl"], () => {
  it("checks the certificate, picks up a rotated password, and shows neither password", async () => {
    const server = await serveOverHttps(repository, "right-secret");
    onTestFinished(() => server.stop());
    const file = scratch();
    const store = (password: string) =>
      file("credentials", `https://berth:${password}@${new URL(server.url).host}\n`);
    const logged: unknown[] = [];
    const line = (fields: object) => logged.push(fields);
    const options = {
      credentials: { gitCredentials: store("wrong-secret") },
      log: { debug: line, info: line, warn: line, error: line },
    };
    await expect((await start(options, { url: server.url })).add("db")).rejects.toThrow(/certificate/);

    vi.stubEnv("GIT_SSL_CAINFO", server.certificate);
    vi.stubEnv("GIT_TRACE_CURL", "1");
    const berth = await start(options, { url: server.url });
    await expect(berth.add("db")).rejects.toThrow(/Authentication failed.*--git-credentials/);
    expect(readFileSync(file("credentials"), "utf8")).toContain("wrong-secret");
    store("right-secret");
    await berth.add("db");
    expect((await values()).tcp[50_000]).toBe("team-a/db:5432");
    expect(logged).toHaveLength(2);
    expect(
      JSON.stringify([logged, [...berth.ledger.view.records()], await repository.git("log", "--patch")]),
    ).not.toMatch(/-secret|Basic/);
  });
});
