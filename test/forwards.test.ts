import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { resource } from "@berth/testing/builders";
import { Child } from "@berth/testing/child";
import { describeWithPrograms } from "@berth/testing/describe-cluster";
import { GitRepository, handWrittenRelease } from "@berth/testing/git-repository";
import { reservePort } from "@berth/testing/ports";
import { berth, programPath, runProgram, startApi } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { load, loadAll } from "js-yaml";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";

const tokens = JSON.stringify([
  { token: "all", namespaces: ["*"] },
  ...["team-a", "team-b", "legacy"].map((name) => ({ token: name, namespaces: [name] })),
]);

let repository: GitRepository;
let data: string;
const values = async () => (load(await repository.read()) as any).spec.values;

async function start(flags: string[]) {
  const file = scratch();
  const api = await startApi([
    "--data",
    (data = file("berth.db")),
    "--tokens",
    file("tokens", tokens),
    ...flags,
  ]);
  onTestFinished(async () => {
    await api.stop();
  });
  return api;
}

describeWithPrograms("forwards through git, with no cluster", ["git"], () => {
  beforeEach(async () => void (repository = await GitRepository.create()));

  async function startWithPools() {
    const forward = { git: { url: repository.url, path: repository.path }, address: "edge.example.com" };
    const items = [
      resource("Pool", "edge", { type: "Port", ranges: ["50000-50099"], forward }),
      resource("Pool", "plain", { type: "Port", ranges: ["20000-20099"] }),
      resource("Pool", "gateway", {
        type: "Port",
        ranges: ["50000-50099"],
        forward: { gateway: { namespace: "edge", name: "public" } },
      }),
    ];
    return start([
      "--config",
      scratch()("pools.json", JSON.stringify({ apiVersion: "v1", kind: "List", items })),
    ]);
  }

  it("serves the HTTP calls", async () => {
    const api = await startWithPools();
    async function call(method: string, path: string, body?: object, token = "team-a") {
      const response = await fetch(`${api.url}/v1/${path}`, {
        method,
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(body),
      });
      return [response.status, response.status === 204 ? undefined : await response.json()] as [number, any];
    }
    const [path, spec] = [
      "namespaces/team-a/forwards/db",
      { pool: "edge", target: { service: "db", port: 5432 } },
    ];
    const report = {
      ...spec,
      name: "db",
      port: 50_000,
      allocations: [{ pool: "edge", values: [50_000] }],
      endpoint: "edge.example.com:50000",
    };

    expect(await call("PUT", `${path}?dryRun=true`, spec)).toMatchObject([201, report]);
    expect([(await call("GET", path))[0], await repository.read()]).toEqual([404, handWrittenRelease]);
    expect(await call("PUT", path, spec)).toMatchObject([201, { ...report, ready: true }]);
    await repository.edit(() => handWrittenRelease);
    expect(await call("PUT", path, { ...spec, protocols: ["TCP"] })).toMatchObject([200, report]);
    expect((await values()).tcp[50_000]).toBe("team-a/db:5432");
    await api.restart();
    expect(await call("GET", path)).toMatchObject([200, { ...report, ready: true }]);
    expect(await call("GET", "forwards")).toMatchObject([200, { items: [report] }]);
    expect(await call("GET", "forwards", undefined, "team-b")).toEqual([200, { items: [] }]);

    for (const [name, more, status, detail] of [
      ["db", { port: 50_009 }, 409, /asks for something else/],
      ["x", { pool: "plain" }, 409, /no back end/],
      ["x", { pool: "gateway" }, 409, /--kubeconfig/],
      ["x", { pool: "absent" }, 404, /no pool absent/],
      ["x", { target: { service: "db", port: "1:PROXY" } }, 400, /^target\.port/],
      [
        "x",
        { target: { namespace: "team-b", service: "db", port: 1 } },
        400,
        /target\.namespace: unknown field/,
      ],
    ] as const) {
      expect(await call("PUT", `namespaces/team-a/forwards/${name}`, { ...spec, ...more })).toMatchObject([
        status,
        { detail: expect.stringMatching(detail) },
      ]);
    }
    const [status, { detail }] = await call(
      "PUT",
      "namespaces/team-b/forwards/db",
      { ...spec, port: 50_000 },
      "team-b",
    );
    expect([status, detail]).toEqual([409, expect.stringContaining("a Forward in another namespace")]);
    for (const method of ["GET", "DELETE"])
      expect((await call(method, path, undefined, "team-b"))[0]).toBe(403);
    expect((await call("PUT", path, spec, "team-b"))[0]).toBe(403);
    expect((await call("DELETE", `${path}?force=true`))[0]).toBe(403);

    for (const _ of ["first", "again"]) expect((await call("DELETE", path))[0]).toBe(204);
    expect(await repository.read()).toBe(handWrittenRelease);
  });

  it("adds, lists, imports and removes from the command line", async () => {
    const api = await startWithPools();
    const run = (words: string, ...more: string[]) =>
      berth(["forward", ...words.split(" "), ...more], {
        env: { BERTH_SERVER: api.url, BERTH_TOKEN: "all" },
      });
    const added = await run("add dns --pool edge --to dns:53 --protocol tcp,UDP --proxy-encode --wait 5s");
    expect(added).toMatchObject({
      code: 0,
      stderr: "",
      stdout: expect.stringMatching(
        /default +dns +edge +50000\/TCP,UDP +dns:53 +edge.example.com:50000 +True/,
      ),
    });
    expect(await run("add x --pool edge --to x:1 --port 50001")).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("50001 is used by"),
    });
    expect(await run("add x --pool edge --to other/x:1")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("SERVICE:PORT"),
    });

    const file = scratch()("release.yaml", `${handWrittenRelease}      50007: "{{ .Values.db }}"\n`);
    const imported = await run("import --pool edge --add -f", file);
    expect(imported).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Added 1 of 1.*\nLeft out: .*release.yaml:18: /),
    });
    const spec = { pool: "edge", port: 50_001, protocols: ["TCP"], target: { service: "db", port: 5432 } };
    expect(loadAll(imported.stdout)).toEqual([resource("Forward", "legacy/db-50001", spec)]);
    expect((await run("list -o value")).stdout).toBe("50000\n50001\n");

    repository.hook("pre-receive", "echo frozen >&2; exit 1");
    expect(await run("remove db-50001 -n legacy")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("frozen"),
    });
    expect((await run("remove db-50001 -n legacy --force")).code).toBe(0);
    repository.hook("pre-receive", "true");
    expect(await run("remove dns")).toMatchObject({ code: 0, stderr: "Removed default/dns.\n" });
    expect(await repository.read()).toBe(handWrittenRelease);
  });

  describe("for pcloud's client", () => {
    /** Sends what Go's http.Post sends for a URL with the token as its password. */
    async function startPcloud() {
      const api = await start(["--repo-addr", repository.url, "--ingress-nginx-path", `/${repository.path}`]);
      async function post(call: string, body?: object | string, token = "team-a", method = "POST") {
        const headers = {
          "content-type": "application/json",
          authorization: `Basic ${btoa(`pcloud:${token}`)}`,
        };
        const response = await fetch(`${api.url}/api/${call}`, {
          method,
          headers,
          body: typeof body === "object" ? `${JSON.stringify(body)}\n` : body,
        });
        return [response.status, await response.text()] as const;
      }
      const reserve = async (token?: string) =>
        JSON.parse((await post("reserve", undefined, token))[1]) as { port: number; secret: string };
      return { api, post, reserve };
    }
    const mapping = (sourcePort: number, more: object = {}) => ({
      protocol: "TCP",
      sourcePort,
      targetService: "team-a/db",
      targetPort: 5432,
      ...more,
    });
    const ok = [200, ""];

    it("reserves, allocates each protocol, repeats and removes, and stores the secret nowhere", async () => {
      const { api, post, reserve } = await startPcloud();
      const { port, secret } = await reserve();
      expect([port, (await reserve("all")).port]).toEqual([49_152, 49_153]);
      await api.restart();
      for (const guess of [undefined, "wrong"])
        expect((await post("allocate", mapping(port, { secret: guess })))[0]).toBe(409);
      const calls = [
        mapping(port, { secret, unknown: 1 }),
        mapping(port, { secret, protocol: "udp" }),
        mapping(53, { protocol: "Udp" }),
      ];
      for (const body of [...calls, ...calls]) expect(await post("allocate", body)).toEqual(ok);
      expect(await values()).toMatchObject({
        tcp: { [port]: "team-a/db:5432" },
        udp: { [port]: "team-a/db:5432", 53: "team-a/db:5432" },
      });
      expect(await repository.subjects()).toHaveLength(4);

      const claims = await fetch(`${api.url}/v1/claims`, { headers: { authorization: "Bearer all" } });
      const [left, ...others] = ((await claims.json()) as any).items;
      expect([
        left.allocations[0].values,
        others,
        Math.round((Date.parse(left.expiresAt) - Date.now()) / 600_000),
      ]).toEqual([[49_153], [], 3]);
      const stored = readdirSync(dirname(data)).map((name) =>
        readFileSync(join(dirname(data), name), "latin1"),
      );
      expect(
        [...stored, await api.settledLog(), await repository.git("log", "--patch")].join(),
      ).not.toContain(secret);

      for (const body of [...calls, ...calls]) expect(await post("remove", body)).toEqual(ok);
      expect(await repository.read()).toBe(handWrittenRelease);
    });

    it("keeps the port and the secret through a failed push, and gives a secret one winner", async () => {
      const { post, reserve } = await startPcloud();
      const { port, secret } = await reserve("all");
      repository.hook("pre-receive", "echo frozen >&2; exit 1");
      expect(await post("allocate", mapping(port, { secret }))).toEqual([
        502,
        expect.stringContaining("frozen"),
      ]);
      repository.hook("pre-receive", "true");
      expect((await post("allocate", mapping(port)))[0]).toBe(409);
      expect(await post("allocate", mapping(port, { secret }))).toEqual(ok);

      const second = await reserve("all");
      const race = ["team-a", "team-b"].map((team) =>
        post("allocate", mapping(second.port, { ...second, targetService: `${team}/db` }), team),
      );
      expect((await Promise.all(race)).map(([status]) => status).toSorted((a, b) => a - b)).toEqual([
        200, 409,
      ]);
    });

    it("lets only a caller of the target's namespace remove a mapping, also one that was there before", async () => {
      const { post } = await startPcloud();
      const legacy = mapping(50_001, { targetService: "legacy/db" });
      await post("allocate", mapping(5000));
      for (const [body, token, status] of [
        [legacy, "team-a", 403],
        [mapping(50_001), "team-a", 409],
        [mapping(5000, { targetService: "team-b/db" }), "team-b", 409],
        [mapping(5000), "unknown", 401],
      ] as const) {
        expect((await post("remove", body, token))[0]).toBe(status);
      }
      expect(Object.keys((await values()).tcp)).toEqual(["5000", "50001"]);
      expect(await post("remove", legacy, "legacy")).toEqual(ok);
      expect(Object.keys((await values()).tcp)).toEqual(["5000"]);
    });

    it("makes a node port of any number behind a NodePort Service, as pcloud does", async () => {
      await repository.edit((text) => text.replace("LoadBalancer", "NodePort"));
      const { post } = await startPcloud();
      expect(await post("allocate", mapping(53))).toEqual(ok);
      expect((await values()).controller.service.nodePorts).toEqual({ tcp: { 53: 53 } });
    });

    it("answers bad calls in plain text, with pcloud's statuses", async () => {
      const { post } = await startPcloud();
      expect(await post("allocate", mapping(50_001, { targetService: "legacy/db" }), "legacy")).toEqual(ok);
      for (const port of [22, 80, 443, 10_254, 50_001])
        expect((await post("allocate", mapping(port)))[0]).toBe(409);
      const bad = [
        { protocol: "sctp" },
        { sourcePort: 0 },
        { targetPort: "1" },
        { targetService: "db" },
        { targetService: "team-a/{{ x }}" },
      ];
      for (const body of ["{", "", ...bad.map((more) => mapping(5000, more))]) {
        expect(await post("allocate", body)).toEqual([400, expect.stringMatching(/^\w.*\n$/)]);
      }
      expect(await post("reserve", undefined, "team-a", "GET")).toEqual([
        400,
        "/api/reserve takes POST only.\n",
      ]);
      expect(await repository.subjects()).toHaveLength(1);
    });

    it("takes pcloud's own flags, and stays on loopback without tokens", async () => {
      const port = await reservePort();
      const flags = [
        `--port=${port}`,
        `--repo-addr=${repository.url}`,
        `--ingress-nginx-path=${repository.path}`,
      ];
      const api = new Child(process.execPath, [await programPath("berth-api"), ...flags], {
        cwd: scratch()(""),
      });
      onTestFinished(async () => {
        await api.kill("SIGTERM");
      });
      await api.until("the server", () => api.stdout !== "");
      const response = await fetch(`http://127.0.0.1:${port}/api/reserve`, { method: "POST" });
      expect(await response.json()).toEqual({ port: 49_152, secret: expect.stringMatching(/^[\w-]{32}$/) });
    });

    it("refuses flags that cannot work", async () => {
      for (const [flags, message] of [
        ["--repo-addr /srv/a.git", /both --repo-addr and --ingress-nginx-path/],
        [
          "--repo-addr https://me:hunter2@example.com/a --ingress-nginx-path a",
          /^(?!.*hunter2).*must not hold credentials/,
        ],
        ["--ssh-key absent", /--ssh-key.*ENOENT/],
      ] as const) {
        const finished = await runProgram("berth-api", flags.split(" "), { cwd: scratch()("") });
        expect(finished).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
      }
    });
  });
});
