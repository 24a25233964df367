import { Ledger, MemoryStore } from "@berth/core/ledger";
import { scratch } from "@berth/testing/scratch";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadAccess } from "../src/access/index.ts";
import { starterPools } from "../src/config.ts";
import { createServer } from "../src/server.ts";

const tokens = { all: "all-".repeat(8), a: "team-a-".repeat(5), ac: "teams-a-c-".repeat(4) };

async function serve() {
  const ledger = await Ledger.open(new MemoryStore());
  await ledger.configure({
    pools: [...starterPools, { name: "teams", spec: { type: "Port", ranges: [80], namespaces: ["a", "b"] } }],
    reservations: [{ name: "vpn", spec: { type: "Port", values: [29_999], reason: "WireGuard" } }],
  });
  const entries = [
    { token: tokens.all, namespaces: ["*"] },
    { token: tokens.a, namespaces: ["a"] },
    { token: tokens.ac, namespaces: ["a", "c"] },
  ];
  const access = await loadAccess({ tokens: scratch()("tokens.json", JSON.stringify(entries)) }, "127.0.0.1");
  const app = await createServer(
    { ledger, backing: { ledger, close: () => ledger.close() }, flags: {} },
    { access },
  );
  onTestFinished(() => app.close());
  const call = async (method: any, url: string, payload?: any, token = tokens.all, headers = {}) => {
    const reply = await app.inject({
      method,
      url,
      payload,
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    return {
      status: reply.statusCode,
      headers: reply.headers,
      text: reply.body,
      get body() {
        return reply.json();
      },
    };
  };
  const put = (path: string, request: object = {}, token?: string) =>
    call(
      "PUT",
      `/v1/namespaces/${path.replace("/", "/claims/")}`,
      { requests: [{ pool: "ports", ...request }] },
      token,
    );
  return { call, put };
}

const web = "/v1/namespaces/a/claims/web";

describe("the claim calls", () => {
  it("create, repeat, read and release", async () => {
    const { call } = await serve();
    const spec = {
      requests: [{ pool: "ports" }, { pool: "addresses", family: "IPv6" }, { pool: "subnets" }],
      ttlSeconds: 60,
    };
    const created = await call("PUT", web, spec);
    expect([created.status, created.body]).toEqual([
      201,
      {
        namespace: "a",
        name: "web",
        allocations: [
          { pool: "ports", values: [20_000] },
          { pool: "addresses", values: ["fd00:200::1"] },
          { pool: "subnets", values: ["10.208.0.0/24"] },
        ],
        expiresAt: expect.stringMatching(/^\d{4}-.*Z$/),
      },
    ]);
    expect(await call("PUT", web, spec)).toMatchObject({
      status: 200,
      body: { allocations: created.body.allocations },
    });
    expect(await call("GET", web)).toMatchObject({
      status: 200,
      body: { allocations: created.body.allocations },
    });
    expect([(await call("DELETE", web)).status, (await call("DELETE", web)).status]).toEqual([204, 204]);
    expect(await call("GET", web)).toMatchObject({ status: 404, body: { code: "not-found" } });
  });

  it("store nothing in a dry run", async () => {
    const { call, put } = await serve();
    expect((await put("a/web?dryRun=true")).status).toBe(201);
    expect((await call("GET", web)).status).toBe(404);
  });

  it("read a body as JSON whatever its label, with or without a byte-order mark", async () => {
    const { call } = await serve();
    const form = { "content-type": "application/x-www-form-urlencoded" };
    expect(
      (await call("PUT", web, '\uFEFF{"requests":[{"pool":"ports"}]}\r\n', undefined, form)).status,
    ).toBe(201);
    expect((await call("DELETE", web, "", undefined, { "content-type": "application/json" })).status).toBe(
      204,
    );
  });

  const requests = [{ pool: "ports" }];
  it.each([
    ["PUT", web, { requests, owner: "me" }, 400, /^owner: unknown field/],
    ["PUT", web, { requests: [{ pool: "ports", count: "2" }] }, 400, /requests\[0\]\.count: must be integer/],
    ["PUT", web, "{", 400, /not valid JSON/],
    ["PUT", web, undefined, 400, /must be a JSON object/],
    ["PUT", web, `${"[".repeat(30_000)}${"]".repeat(30_000)}`, 400, /must be object/],
    ["PUT", web, { requests, pad: "x".repeat(70_000) }, 413, /65536 bytes/],
    ["PUT", `${web}?dryrun=true`, { requests }, 400, /dryrun: unknown field/],
    ["PUT", `${web}?dryRun=All`, { requests }, 400, /dryRun: must be boolean/],
    ["DELETE", `${web}?dryRun=true`, undefined, 400, /dryRun: unknown field/],
    ["PUT", "/v1/namespaces/a/claims/Web%0A", { requests }, 400, /name: must be lower-case/],
    ["GET", "/v1/namespaces/a/claims/%E0", undefined, 400, /not a valid url/],
    ["PUT", web, { requests: [{ pool: "nope" }] }, 404, /no pool nope/],
    [
      "PUT",
      web,
      { requests: [{ pool: "ports", value: 29_999 }] },
      409,
      /29999 is reserved by Reservation vpn \(WireGuard\)/,
    ],
    ["GET", "/v1/findings?namespace=a", undefined, 400, /namespace: unknown field/],
    ["GET", `${web}?watch=true`, undefined, 400, /watch: unknown field/],
    ["GET", "/v1/claims?limit=0", undefined, 400, /limit/],
    ["GET", "/v1/claims?continue=zzz", undefined, 400, /continue/],
    ["GET", "/v1/holders?value=010.0.0.1", undefined, 400, /010\.0\.0\.1/],
    ["GET", "/v2/nothing", undefined, 404, /no call GET \/v2\/nothing/],
  ])("answer a problem document to %s %s (%#)", async (method, url, payload, status, words) => {
    const reply = await (await serve()).call(method, url, payload);
    expect(reply.headers["content-type"]).toMatch(/^application\/problem\+json/);
    expect(reply).toMatchObject({
      status,
      body: { status, code: expect.any(String), detail: expect.stringMatching(words) },
    });
  });

  it("answer any request with values from its pool or a refusal, and never fail", async () => {
    const { call } = await serve();
    const often = <T>(usual: fc.Arbitrary<T>) =>
      fc.oneof({ weight: 9, arbitrary: usual }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) });
    const value = fc.oneof(
      fc.integer({ min: 19_990, max: 20_020 }),
      fc.ipV6(),
      fc
        .tuple(
          fc.constantFrom("10.200.0.", "10.208.0.", "fd00:200::", "fd00:208::"),
          fc.nat(3),
          fc.option(fc.nat(130)),
        )
        .map(([start, last, length]) => `${start}${last}${length === null ? "" : `/${length}`}`),
    );
    const rarely = <T>(field: fc.Arbitrary<T>) =>
      fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: often(field) });
    const request = fc.record({
      pool: often(fc.constantFrom("ports", "addresses", "subnets", "teams", "constructor")),
      count: rarely(fc.nat(40)),
      contiguous: rarely(fc.boolean()),
      value: rarely(value),
      family: rarely(fc.constantFrom("IPv4", "IPv6")),
      prefixLength: rarely(fc.nat(130)),
    });
    const spec = fc.record({
      requests: often(fc.array(request, { minLength: 1, maxLength: 2 })),
      ttlSeconds: rarely(fc.nat()),
    });
    const query = fc.dictionary(
      fc.constantFrom("value", "within", "at", "family", "fit", "rows", "limit", "continue", "__proto__"),
      often(
        fc.oneof(
          value,
          fc.tuple(value, value).map((ends) => ends.join("-")),
        ),
      ).map((one) => JSON.stringify(one).replaceAll('"', "")),
      { maxKeys: 2 },
    );
    const path = fc.constantFrom(
      "holders",
      "claims",
      "pools/ports/map",
      "pools/addresses/map",
      "pools/subnets/map",
    );
    const statuses = new Set<number>();
    const property = fc.asyncProperty(spec, path, query, async (body, read, search) => {
      const put = await call("PUT", web, JSON.stringify(body));
      const got = await call("GET", `/v1/${read}?${new URLSearchParams(search).toString()}`);
      expect(Math.max(put.status, got.status)).toBeLessThan(500);
      statuses.add(put.status).add(got.status);
      for (const [index, { pool, values }] of (put.body.allocations ?? []).entries()) {
        expect(values).toHaveLength((body.requests as any)[index].count ?? 1);
        expect((await call("GET", `/v1/holders?value=${values[0]}`)).body).toMatchObject({
          pools: [pool],
          items: expect.arrayContaining([expect.objectContaining({ name: "web" })]),
        });
      }
      await call("DELETE", web);
    });
    await fc.assert(property, { seed: 7370, numRuns: 600 });
    expect([...statuses]).toEqual(expect.arrayContaining([200, 201, 400, 404, 409, 422]));
  });

  it("list by page, and only what the caller may see", async () => {
    const { call, put } = await serve();
    for (const path of ["c/1", "a/2", "b/1", "a/1", "b/2", "c/2", "d/1"]) await put(path);
    await put("a/3", { pool: "addresses" });
    const names = async (query: string, token?: string) => {
      const pages: string[][] = [];
      for (let next = ""; next !== undefined;) {
        const { body } = await call("GET", `/v1/claims?${query}&continue=${next}`, undefined, token);
        pages.push(body.items.map((item: any) => `${item.namespace}/${item.name}`));
        next = body.continue;
      }
      return pages;
    };
    expect(await names("limit=4")).toEqual([
      ["a/1", "a/2", "a/3", "b/1"],
      ["b/2", "c/1", "c/2", "d/1"],
    ]);
    expect(await names("limit=2&pool=ports", tokens.ac)).toEqual([
      ["a/1", "a/2"],
      ["c/1", "c/2"],
    ]);
    expect(await names("namespace=b&limit=1")).toEqual([["b/1"], ["b/2"]]);
    expect((await call("GET", "/v1/claims?namespace=b", undefined, tokens.a)).status).toBe(403);
  });

  it("name a holder only to those who may see it", async () => {
    const { call, put } = await serve();
    await put("b/secret", { value: 20_500 });
    expect((await put("a/web", { value: 20_500 })).body.detail).toContain("b/secret");
    const refused = await put("a/web", { value: 20_500 }, tokens.a);
    const holders = await call("GET", "/v1/holders?value=20500", undefined, tokens.a);
    expect(refused.body).toMatchObject({ code: "taken", value: 20_500 });
    expect(holders.body.items).toEqual([
      { kind: "Claim", by: "claim", type: "Port", value: 20_500, pool: "ports" },
    ]);
    expect(refused.text + holders.text).not.toContain("secret");
    expect((await call("GET", "/v1/pools/teams", undefined, tokens.a)).body.namespaces).toEqual(["a"]);
  });
});

describe("the other calls", () => {
  it("give usage as decimal strings, and the subnet that an address lies in", async () => {
    const { call, put } = await serve();
    await put("a/net", { pool: "subnets" });
    await put("a/web");
    const { items } = (await call("GET", "/v1/pools")).body;
    expect(items.find((pool: any) => pool.name === "ports")).toMatchObject({
      size: "10000",
      used: "1",
      reserved: "1",
      free: "9998",
    });
    expect(items.find((pool: any) => pool.name === "addresses").size).toBe(String(2n ** 64n - 1n + 65_534n));
    expect((await call("GET", "/v1/holders?value=10.208.0.9")).body).toMatchObject({
      pools: ["subnets"],
      items: [{ name: "net", value: "10.208.0.0/24" }],
    });
    expect((await call("GET", "/v1/holders?value=20001")).body).toEqual({
      value: 20_001,
      pools: ["ports"],
      items: [],
    });
  });

  it("describe the API and count its work, with no credentials", async () => {
    const { call, put } = await serve();
    await put("a/web");
    const open = (url: string) => call("GET", url, undefined, "");
    const { paths } = (await open("/openapi.json")).body;
    expect(Object.keys(paths["/v1/namespaces/{namespace}/claims/{name}"])).toEqual(["put", "get", "delete"]);
    const { text } = await open("/metrics");
    expect(text).toContain('berth_pool_values{pool="ports",state="used"} 1');
    expect(text).toContain('berth_http_request_duration_seconds_count{operation="putClaim",status="201"} 1');
    expect([(await open("/healthz")).status, (await open("/readyz")).status]).toEqual([200, 200]);
  });
});
