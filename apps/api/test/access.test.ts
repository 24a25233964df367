import { once } from "node:events";
import { readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { type BerthError, errorCodes } from "@berth/core/errors";
import { makeCertificate } from "@berth/testing/certificate";
import { scratchFolder } from "@berth/testing/child";
import { eventually } from "@berth/testing/eventually";
import Fastify from "fastify";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  type AccessFlags,
  clusterReviewer,
  demand,
  loadAccess,
  registerAccess,
} from "../src/access/index.ts";
import { Throttle } from "../src/access/throttle.ts";
import { parseTokens } from "../src/access/token-file.ts";

const folder = scratchFolder();
let files = 0;

function tokenFile(text: string) {
  const path = join(folder, `tokens-${files++}`);
  writeFileSync(path, text);
  return path;
}

const teams = `
- {token: secret-a, namespaces: [team-a], name: a}
- {token: secret-b, namespaces: [team-b]}
- {token: secret-all, namespaces: ["*"]}
`;

async function serve(flags: AccessFlags) {
  const access = await loadAccess(flags, "127.0.0.1");
  const logs: string[] = [];
  const waiting: (() => void)[] = [];
  const app = Fastify({
    https: access.tls?.value ?? null,
    logger: { stream: { write: (line) => void logs.push(line) } },
  });
  app.setErrorHandler((error: BerthError, _, reply) =>
    reply.code(errorCodes[error.code].status).send({ message: error.message, ...error.details }),
  );
  registerAccess(app, access);
  app.get("/healthz", { config: { public: true } }, () => "ok");
  app.get("/slow", () => new Promise((resolve) => waiting.push(() => resolve("ok"))));
  app.get<{ Querystring: { namespace?: string } }>("/claims", async ({ caller, query }) => {
    await demand(caller, "list", "claims", query.namespace);
    return caller.name;
  });
  onTestFinished(async () => {
    for (const finish of waiting) finish();
    await app.close();
  });
  const get = (url: string, token?: string, headers = {}) =>
    app.inject({ url, headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers } });
  const status = async (...args: Parameters<typeof get>) => (await get(...args)).statusCode;
  const listen = async () => {
    await app.listen({ host: access.address, port: 0 });
    return (app.server.address() as AddressInfo).port;
  };
  return { get, status, listen, logs, waiting };
}

describe("without credentials", () => {
  test.each([
    [{ host: "127.0.0.1:7370" }, 200],
    [{ host: "[::1]:7370" }, 200],
    [{ host: "localhost:7370", origin: "http://localhost:7370" }, 200],
    [{ host: "example.com:7370" }, 403],
    [{ host: "127.0.0.1.example.com" }, 403],
    [{ host: "localhost:7370", origin: "http://example.com" }, 403],
    [{ host: "localhost:7370", origin: "http://localhost:3000" }, 403],
    [{ host: "localhost:7370", origin: "null" }, 403],
  ])("%j gets %i, on public routes too", async (headers, expected) => {
    const { status } = await serve({});
    expect([
      await status("/claims", undefined, headers),
      await status("/healthz", undefined, headers),
    ]).toEqual([expected, expected]);
  });

  test("only loopback may be listened on", async () => {
    await expect(loadAccess({}, "0.0.0.0")).rejects.toThrow("Give --tokens");
    await expect(loadAccess({}, "::")).rejects.toThrow("Give --tokens");
    expect((await loadAccess({}, "localhost")).address).toBe("127.0.0.1");
    expect((await loadAccess({ tokens: tokenFile(teams) }, "0.0.0.0")).address).toBe("0.0.0.0");
  });
});

describe("a token file", () => {
  test("keeps each token to its namespaces", async () => {
    const { get, status, logs } = await serve({ tokens: tokenFile(teams) });
    expect((await get("/claims?namespace=team-a", "secret-a")).body).toBe("a");
    expect(await status("/claims?namespace=team-b", "secret-a")).toBe(403);
    expect(await status("/claims", "secret-a")).toBe(403);
    expect(await status("/claims", "secret-all")).toBe(200);
    expect(await status("/claims", "secret-")).toBe(401);
    expect((await get("/claims")).headers["www-authenticate"]).toMatch(/^Bearer/);
    expect(await status("/healthz")).toBe(200);
    expect(logs.join("")).not.toContain("secret-");
  });

  test("takes the token as the password of Basic", async () => {
    const { status } = await serve({ tokens: tokenFile(teams) });
    const basic = (pair: string) => status("/claims", undefined, { authorization: `basic ${btoa(pair)}` });
    expect([await basic("anyone:secret-all"), await basic("secret-all:")]).toEqual([200, 401]);
  });

  test("is read as people save it", async () => {
    const text =
      "\uFEFF---\r\n- token: 00123\r\n  namespaces: [007]\r\n---\r\n---\r\ntoken: |\r\n  b\r\nnamespaces: ['*']\r\n";
    const { status } = await serve({ tokens: tokenFile(text) });
    expect([await status("/claims?namespace=007", "00123"), await status("/claims", "b")]).toEqual([
      200, 200,
    ]);
  });

  test.each([
    ["- token: hunter2\n  namespaces: [*]", "line 2"],
    ["- token: *hunter2", "line 1"],
    ["- token: hunter2", "[0].namespaces: is required"],
    ["- {token: x, namespaces: [a], hunter2: y}", "may have only"],
    ["- {token: hunter2, namespaces: [A]}", "[0].namespaces: must be lower-case"],
    ["- {token: hunter2, namespaces: [a]}\n- {token: hunter2, namespaces: [b]}", "repeats that of [0]"],
    ["- {token: hunter2 x, namespaces: [a]}", "without spaces"],
    ["- {token: null, namespaces: [a], name: hunter2}", "[0].token: must be string"],
    ['[{"token": null, "namespaces": ["a"], "name": "hunter2"}]', "[0].token: must be string"],
    ["- token: hunter2\n\tnamespaces: [a]", "line 2: is not valid YAML or JSON; indent with spaces"],
    ["- token:\u00A0hunter2\n  namespaces: [a]", "no-break space"],
    ["hunter2", "must be a list"],
    ["# nothing\n", "is empty"],
  ])("%j is refused without being quoted", (text, cause) => {
    expect(() => parseTokens("tokens", text)).toThrow(cause);
    expect(() => parseTokens("tokens", text)).not.toThrow("hunter2");
  });

  test("is reloaded, and a broken edit changes nothing", async () => {
    const tokens = tokenFile(teams);
    const { status, logs } = await serve({ tokens });
    writeFileSync(tokens, "- [");
    await eventually("the complaint", () => logs.join("").includes("last good version"));
    expect(await status("/claims", "secret-all")).toBe(200);
    writeFileSync(tokens, '[{"token": "new", "namespaces": ["*"]}]');
    await eventually("the new token", async () => (await status("/claims", "new")) === 200);
    expect(await status("/claims", "secret-all")).toBe(401);
  });
});

describe("TLS", () => {
  test("follows a mounted Secret's link to a new certificate", async () => {
    const [first, second] = await Promise.all([makeCertificate(), makeCertificate()]);
    symlinkSync(first.folder, join(folder, "..data"));
    for (const name of ["tls.crt", "tls.key"]) symlinkSync(join("..data", name), join(folder, name));
    const port = await (
      await serve({ tlsCertFile: join(folder, "tls.crt"), tlsKeyFile: join(folder, "tls.key") })
    ).listen();
    const handshake = async (certFile: string) => {
      const socket = connectTls({ host: "127.0.0.1", port, ca: readFileSync(certFile) });
      await once(socket, "secureConnect").finally(() => socket.destroy());
      return true;
    };
    await handshake(first.certFile);
    symlinkSync(second.folder, join(folder, "..next"));
    renameSync(join(folder, "..next"), join(folder, "..data"));
    await eventually("the new certificate", () => handshake(second.certFile));
    await expect(handshake(first.certFile)).rejects.toThrow("certificate");
    await expect(
      loadAccess({ tlsCertFile: first.certFile, tlsKeyFile: second.keyFile }, "::1"),
    ).rejects.toThrow("do not match");
  });

  test("needs both files", async () => {
    await expect(loadAccess({ tlsKeyFile: "key" }, "::1")).rejects.toThrow("Give both");
  });
});

describe("limits", () => {
  test("a caller over its rate waits, and others do not", () => {
    let now = 0;
    const throttle = new Throttle({ rateLimit: 5, maxInFlight: 100 }, () => now);
    const over = { req: { socket: { destroyed: true } } } as any;
    const admitted = (name: string) =>
      Array.from({ length: 30 }).filter(() => !throttle.admit(name, over)).length;
    expect(admitted("a")).toBe(10);
    expect(throttle.admit("a", over)).toMatchObject({
      code: "rate-limited",
      details: { retryAfterSeconds: 1 },
    });
    expect(admitted("b")).toBe(10);
    now += 1000;
    expect(admitted("a")).toBe(5);
  });

  test("one caller gets half the room, and a full server sheds", async () => {
    const { get, status, waiting } = await serve({ tokens: tokenFile(teams), maxInFlight: 4 });
    const slow = [get("/slow", "secret-a"), get("/slow", "secret-a")].map(async (reply) => reply);
    await eventually("two requests", () => waiting.length === 2);
    expect(await status("/slow", "secret-a")).toBe(429);
    slow.push(...[get("/slow", "secret-b"), get("/slow", "secret-b")].map(async (reply) => reply));
    await eventually("four requests", () => waiting.length === 4);
    const shed = await get("/claims", "secret-all");
    expect([shed.statusCode, shed.json().retryAfterSeconds, await status("/healthz")]).toEqual([503, 1, 200]);
    for (const finish of waiting) finish();
    await Promise.all(slow);
    await eventually("room again", async () => (await status("/claims", "secret-all")) === 200);
  });

  test("pipelined requests of a closed connection give their room back", async () => {
    const { get, status, listen, waiting } = await serve({ maxInFlight: 4 });
    const socket = connect(await listen(), "127.0.0.1");
    socket.write("GET /slow HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(2));
    await eventually("two requests", () => waiting.length === 2);
    expect(await status("/claims")).toBe(429);
    socket.destroy();
    await eventually("room again", async () => (await status("/claims")) === 200);
    void get("/slow").then(() => {});
    await eventually("a third request", () => waiting.length === 3);
    await eventually("room beside it", async () => (await status("/claims")) === 200);
  });
});

describe("cluster reviews", () => {
  const user = { username: "ci" };

  test("are shared and remembered, but failures are not", async () => {
    const asked: unknown[] = [];
    const reviewer = clusterReviewer((kind) =>
      asked.push(kind) === 1
        ? Promise.reject(new Error("down"))
        : Promise.resolve({ status: { authenticated: true, allowed: true, user } }),
    );
    await expect(reviewer("t")).rejects.toMatchObject({ code: "unavailable" });
    const [caller] = await Promise.all([reviewer("t"), reviewer("t")]);
    await caller!.may("get", "claims", "a");
    expect([reviewer("t"), caller!.may("get", "claims", "a"), asked.length]).toEqual([caller, true, 3]);
  });

  test("refuse a yes that does not name the audience", async () => {
    const reviewer = clusterReviewer(
      () => Promise.resolve({ status: { authenticated: true, user } }),
      "berth",
    );
    expect(await reviewer("t")).toBeUndefined();
  });
});
