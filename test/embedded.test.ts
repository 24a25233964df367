import { existsSync } from "node:fs";
import { BerthClient } from "@berth/client";
import { makeCertificate } from "@berth/testing/certificate";
import { berth, runProgram, startApi } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { load, loadAll } from "js-yaml";
import { describe, expect, it, onTestFinished } from "vitest";

async function serve(...args: string[]) {
  const api = await startApi(args);
  onTestFinished(async () => {
    await api.kill();
  });
  return { api, cli: (words: string) => berth([...words.split(" "), "--server", api.url]) };
}

const pool = (name: string, spec: string) =>
  `apiVersion: berth.dev/v1alpha1\nkind: Pool\nmetadata: {name: ${name}}\nspec:\n${spec}\n`;

describe("berth with berth-api", () => {
  it("prints the same port after kill -9 and a restart", async () => {
    const { api, cli } = await serve("--data", scratch()("berth.db"));
    await cli("claim other --pool ports");
    const first = await cli("claim web --pool ports");
    expect(first).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/default +web +ports +never +20001\n$/),
    });
    await api.restart();
    expect((await cli("claim web --pool ports -o value")).stdout).toBe("20001\n");
  });

  it("claims, lists and releases in each format, with exit codes to tell refusal from failure", async () => {
    const { api, cli } = await serve("--data", scratch()("berth.db"));
    const run = await cli("-n games claim run --pool ports --count 5 --contiguous --ttl 1h30m");
    expect(run.stdout).toMatch(/games +run +ports +in 1h(29|30)m +20000-20004/);
    const both = await cli("claim net --pool addresses --pool subnets --family ipv6 -o json");
    expect(JSON.parse(both.stdout).allocations.map(({ values }: any) => values[0])).toEqual([
      "fd00:200::1",
      "fd00:208::/64",
    ]);
    expect(load((await cli("claims -n games -o yaml")).stdout)).toMatchObject({ items: [{ name: "run" }] });
    expect((await cli("pools")).stdout).toMatch(/ports +Port +10000 +5 +0 +9995 +20000-29999/);

    const refused = await cli("claim rival --pool ports --value 20002");
    expect(refused).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("20002 is held by Claim games/run"),
    });
    expect((await cli("claim rival --pool ports -o xml")).code).toBe(2);
    expect((await cli("claim rival --pool ports --ttl soon")).code).toBe(2);
    expect(await cli("release run rival -n games")).toMatchObject({
      code: 0,
      stderr: "Released games/run.\nThere was no claim games/rival.\n",
    });

    expect((await api.stop()).code).toBe(0);
    expect(api.logs.map(({ msg }) => msg)).toEqual(
      expect.arrayContaining(["claimed", "released", "shutting down"]),
    );
    expect(await cli("claims")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Cannot reach Berth"),
    });
  });

  it("says what is wrong with a scheme, a certificate or a token", async () => {
    const file = scratch();
    const { certFile, keyFile } = await makeCertificate();
    const [plain, secure] = await Promise.all([
      serve("--data", file("a.db")),
      serve("--data", file("b.db"), "--tls-cert-file", certFile, "--tls-key-file", keyFile),
    ]);
    const said = async (server: string, env = {}) =>
      (await berth(["pools"], { env: { BERTH_SERVER: server, ...env } })).stderr;
    expect(await said(plain.api.url.replace("http", "https"))).toContain("Try http://");
    expect(await said(secure.api.url.replace("https", "http"))).toContain("needs https://");
    expect(await said(secure.api.url)).toContain("certificate authority");
    expect(await said(plain.api.url, { BERTH_TOKEN: "Bearer abc" })).toContain("token alone");
  });

  it("takes neither a wrong path for a missing claim, nor a missing name for a name", async () => {
    const { api } = await serve("--data", scratch()("berth.db"));
    const server = `${api.url}/v1`;
    await expect(new BerthClient({ server }).claims.get("a", "b")).rejects.toMatchObject({
      code: "unknown-call",
    });
    expect((await berth(["claims", "--server", server])).code).toBe(2);
    const { claims } = new BerthClient({ server: api.url });
    await expect(claims.put("a", undefined!, { requests: [{ pool: "ports" }] })).rejects.toThrow("missing");
  });

  it("prints a CRD for each resource", async () => {
    const kinds = loadAll((await berth(["crds"])).stdout).map((crd: any) => crd.spec.names.kind);
    expect(kinds).toEqual(
      expect.arrayContaining(["Pool", "Reservation", "Pin", "Claim", "Forward", "Discovery"]),
    );
  });
});

describe("berth-api", () => {
  it("stays correct as two processes on one file", async () => {
    const data = scratch()("berth.db");
    const servers = await Promise.all([serve("--data", data), serve("--data", data)]);
    const clients = servers.map(({ api }) => new BerthClient({ server: api.url, retries: 0 }).claims);
    const claim = (n: number, name: string, value?: number) =>
      clients[n % 2]!.put("default", name, { requests: [{ pool: "ports", value }] });

    const contested = await Promise.allSettled(
      Array.from({ length: 32 }, (_, n) => claim(n, `exact-${n}`, 20_100)),
    );
    expect(contested.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    await Promise.all(
      Array.from({ length: 64 }, async (_, client) => {
        for (let n = 0; n < 20; n++) await claim(client, `c${client}-${n}`);
      }),
    );
    const values = (await clients[0]!.list()).map(({ allocations }) => allocations[0]!.values[0]);
    expect([values.length, new Set(values).size]).toEqual([1281, 1281]);
  });

  it("answers the requests under way before it stops", async () => {
    const data = scratch()("berth.db");
    const { api } = await serve("--data", data);
    const { claims } = new BerthClient({ server: api.url, retries: 0 });
    const acknowledged: string[] = [];
    let stopped: Promise<{ code: unknown }> | undefined;
    await Promise.allSettled(
      Array.from({ length: 16 }, async (_, client) => {
        for (let n = 0; n < 500; n++) {
          acknowledged.push(
            (await claims.put("default", `c${client}-${n}`, { requests: [{ pool: "ports" }] })).name,
          );
          if (acknowledged.length === 100) stopped = api.stop();
        }
      }),
    );
    expect((await stopped)?.code).toBe(0);
    await api.start();
    const stored = await new BerthClient({ server: api.url }).claims.list();
    expect(stored.map(({ name }) => name).toSorted()).toEqual(acknowledged.toSorted());
  });

  it("reads a file as Windows saves it, and keeps its pools when --config is left out", async () => {
    const file = scratch();
    const text =
      `\uFEFF---\n# none\n---\n${pool("games", "  type: Port\n  ranges: [ 7000 - 7009 ]")}---\n`.replaceAll(
        "\n",
        "\r\n",
      );
    await (await serve("--data", file("berth.db"), "--config", file("pools.yaml", text))).api.stop();
    const { cli } = await serve("--data", file("berth.db"));
    expect((await cli("pools -o value")).stdout).toBe("games\n");
  });

  it("places every problem of its configuration, and changes nothing", async () => {
    const file = scratch();
    const documents = [
      pool("a", "  type: Port\n  ranges: [100-200]"),
      pool("b", "  type: Port\n  ranges: [150-250]"),
      pool("c", "  type: Port\n  ranges: [900-800]"),
      pool("d", "  type: Port\n  ranges: [1]\n  qouta: 3"),
      pool("e", "  type: Port\n  ranges: [2]").replace("berth.dev", "berth.io"),
    ];
    const { code, stderr } = await runProgram("berth-api", [
      "--data",
      file("berth.db"),
      "--config",
      file("pools.yaml", documents.join("---\n")),
    ]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/pools\.yaml:13: Pool b: spec\.ranges: .*overlaps pool a in 150-200/);
    expect(stderr).toMatch(/pools\.yaml:20: Pool c: spec\.ranges\[0\]: .*900-800/);
    expect(stderr).toMatch(/pools\.yaml:28: Pool d: spec\.qouta: unknown field/);
    expect(stderr).toMatch(/pools\.yaml:30: Pool e: apiVersion: must be/);
    expect(existsSync(file("berth.db"))).toBe(false);
  });

  it("does not serve without credentials when told which cluster tokens to accept", async () => {
    const flags = ["--data", scratch()("berth.db"), "--listen", "127.0.0.1:0", "--token-audience", "berth"];
    expect(await runProgram("berth-api", flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("need --store kubernetes"),
    });
  });

  it("stops at a damaged data file", async () => {
    const data = scratch()("berth.db", "not a database, ".repeat(100));
    expect(await runProgram("berth-api", ["--data", data, "--listen", "127.0.0.1:0"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${data} is damaged`),
    });
  });
});
