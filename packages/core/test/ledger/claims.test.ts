import { describe, expect, it } from "vitest";
import { ports, setting } from "./setting.ts";

const p = { pool: "p" };
const refusal = (code: string, words: string | RegExp = "") => ({
  code,
  message: expect.stringMatching(words),
});

describe("a claim", () => {
  it("gives the same values on a repeat, however the request is spelled", async () => {
    const { claim } = await setting({ p: ports("100-199"), a: { type: "Address", ranges: ["fd00::/64"] } });
    const first = await claim("web", [p, { pool: "p", value: 150 }, { pool: "a", value: "fd00::a" }]);
    const again = [
      { count: 1, pool: "p" },
      { value: "150", pool: "p" },
      { pool: "a", value: "FD00:0::000A" },
    ];
    expect(await claim("web", again)).toEqual(first);
    await expect(claim("web", p)).rejects.toMatchObject(refusal("name-in-use", "default/web"));
  });

  it("refuses a rival by naming the holder, until the holder releases", async () => {
    const { claim, release } = await setting({ p: ports("100-199") });
    await claim("a/web", { pool: "p", value: 150 });
    const error = await claim("b/rival", { pool: "p", value: 150 }).catch((thrown) => thrown);
    expect(error).toMatchObject(refusal("taken", "150 is held by Claim a/web"));
    expect(error.messageFor((namespace: string) => namespace === "b")).toMatch(
      /^150 is held by a Claim in another namespace\./,
    );
    await release("a/web");
    expect(await claim("b/rival", { pool: "p", value: 150 })).toEqual([150]);
  });

  it("takes nothing from one pool when another cannot serve it", async () => {
    const { claim, ledger } = await setting({ p: ports("100-199"), q: ports("200-201") });
    await expect(claim("big", [p, { pool: "q", count: 3 }])).rejects.toMatchObject(refusal("exhausted", "q"));
    expect(ledger.view.usage("p")!.used).toBe(0n);
  });

  it("serves its exact values and runs before its loose ones", async () => {
    const { claim } = await setting({ p: ports("100-103") });
    const requests = [p, { pool: "p", count: 2, contiguous: true }, { pool: "p", value: 100 }];
    expect(await claim("all", requests)).toEqual([103, 101, 102, 100]);
  });

  it.each([
    [[{ pool: "p", value: 99 }], "out-of-range", "99"],
    [[{ pool: "p", value: 101 }], "out-of-range", "101"],
    [[{ pool: "nope" }], "unknown-pool", "The pools are: p"],
    [
      [
        { pool: "p", value: 150 },
        { pool: "p", value: "150" },
      ],
      "invalid",
      "asked for twice",
    ],
    [[{ pool: "p", value: "ten" }], "invalid", /requests\[0\]\.value.*ten/],
    [[{ pool: "p", family: "IPv6" }], "invalid", /requests\[0\]\.family/],
    [[{ pool: "p", for: { service: "web" } }], "invalid", "NodePort pools"],
    [[{ pool: "p", count: 4097 }], "invalid", /count.*4096/],
    [[{ pool: "p", count: 4096 }, p], "invalid", "at most 4096"],
    [[{ pool: "p", colour: "red" }], "invalid", /requests\[0\]\.colour: unknown field/],
    [[], "invalid", "requests"],
  ])("refuses %j as %s", async (requests, code, words) => {
    const { claim, ledger } = await setting({ p: ports("100-199", { exclude: [101] }) });
    const { sequence } = ledger.view;
    await expect(claim("web", requests)).rejects.toMatchObject(refusal(code, words));
    expect(ledger.view.sequence).toBe(sequence);
  });

  it("is refused when the ledger is full, while repeats and releases go on", async () => {
    const { claim, release } = await setting({ p: { type: "Address", ranges: ["10.0.0.0/8"] } });
    const many = { pool: "p", count: 4096 };
    for (let n = 0; n < 256; n++) await claim(`c${n}`, many);
    await expect(claim("over", p)).rejects.toMatchObject(refusal("ledger-full", "1048576"));
    expect(await claim("c0", many)).toHaveLength(4096);
    await release("c0");
    expect(await claim("over", p)).toHaveLength(1);
  });

  it("stores nothing in a dry run, and foretells the real one", async () => {
    const { claim, get } = await setting({ p: ports("100-199") });
    const foretold = await claim("web", p, { dryRun: true });
    expect(await get("web")).toBeUndefined();
    expect(await claim("web", p)).toEqual(foretold);
  });

  it("expires unless it is repeated in time", async () => {
    const { claim, get, clock } = await setting({ p: ports("100") });
    await claim("web", p, { ttlSeconds: 10 });
    clock.now += 9000;
    await claim("web", p, { ttlSeconds: 10 });
    clock.now += 9999;
    await expect(claim("next", p)).rejects.toMatchObject(refusal("exhausted"));
    clock.now += 1;
    expect(await claim("next", p)).toEqual([100]);
    expect(await get("web")).toBeUndefined();
  });

  it("does not get a value that was just released, even after a restart", async () => {
    const { claim, release, open } = await setting({ p: ports("100-199") });
    const [first] = await claim("one", p);
    await release("one");
    expect(await (await open()).claim("two", p)).not.toEqual([first]);
  });

  it("gets subnets of mixed lengths from one pool, and names the subnet in the way", async () => {
    const { claim } = await setting({
      s: { type: "Subnet", ranges: ["10.0.0.0/16"], prefixLength: { ipv4: 24 } },
    });
    await claim("small", { pool: "s", value: "10.0.4.16/28" });
    await expect(claim("big", { pool: "s", value: "10.0.4.0/22" })).rejects.toMatchObject(
      refusal("taken", "10.0.4.0/22 overlaps 10.0.4.16/28, which is held by Claim default/small"),
    );
    expect(await claim("half", { pool: "s", prefixLength: 17 })).toEqual(["10.0.128.0/17"]);
  });
});

describe("a pool", () => {
  it("serves its own namespaces, by name or by label, up to its quota", async () => {
    const namespaceSelector = { matchLabels: { team: "b" } };
    const { claim, release } = await setting({
      p: ports("100-199", { namespaces: ["a"], namespaceSelector, quota: 2 }),
    });
    await expect(claim("c/x", p)).rejects.toMatchObject(refusal("namespace-not-allowed", "namespace c"));
    await claim("a/x", { pool: "p", count: 2 });
    await expect(claim("a/y", p)).rejects.toMatchObject(refusal("quota-exceeded", "quota is 2"));
    expect(await claim("b/x", p, { namespaceLabels: { team: "b" } })).toHaveLength(1);
    await release("a/x");
    expect(await claim("a/y", p)).toHaveLength(1);
  });

  it("can demand that claims expire", async () => {
    const { claim } = await setting({ p: ports("100-199", { maxTtlSeconds: 60 }) });
    await expect(claim("x", p)).rejects.toMatchObject(refusal("ttl-required", "60"));
    await claim("x", p, { ttlSeconds: 60 });
    await expect(claim("x", p, { ttlSeconds: 61 })).rejects.toMatchObject(refusal("ttl-required"));
  });

  it("keeps a released value for its last holder's name until the delay is over", async () => {
    const { claim, release, clock } = await setting({ p: ports("100-101", { reuseAfterSeconds: 60 }) });
    const [held] = await claim("web", p);
    await release("web");
    expect(await claim("web", p)).toEqual([held]);
    await release("web");
    await expect(claim("rival", { pool: "p", value: held })).rejects.toMatchObject(
      refusal("taken", "free from 2030"),
    );
    await expect(claim("rival", { pool: "p", count: 2 })).rejects.toMatchObject(refusal("exhausted"));
    clock.now += 60_000;
    expect(await claim("rival", { pool: "p", count: 2 })).toContain(held);
  });

  it("moves no holder when it drains, shrinks, splits or goes", async () => {
    const { claim, configure } = await setting({ p: ports("100-101") });
    const held = await claim("web", p);
    await configure({ p: ports("100-101", { draining: true }) });
    await expect(claim("new", p)).rejects.toMatchObject(refusal("draining", "p"));
    expect(await claim("web", p)).toEqual(held);
    await configure({ q: ports("100-101") });
    expect(await claim("web", p)).toEqual(held);
    await expect(claim("new", { pool: "q", count: 2 })).rejects.toMatchObject(refusal("exhausted"));
  });

  it("may overlap another only on a different back end", async () => {
    const gateway = (name: string) => ports("100-100", { forward: { gateway: { namespace: "edge", name } } });
    const { claim, configure } = await setting({ a: gateway("a"), b: gateway("b") });
    expect([await claim("x", { pool: "a" }), await claim("y", { pool: "b" })]).toEqual([[100], [100]]);
    await expect(configure({ a: gateway("a"), b: gateway("a") })).rejects.toMatchObject(
      refusal("overlap", /b overlaps pool a in 100/),
    );
    await expect(configure({ a: gateway("a"), b: ports("1-100") })).rejects.toMatchObject(refusal("overlap"));
  });

  it("loses a port to an entry on its own back end only", async () => {
    const backEnd = { gateway: { namespace: "edge", name: "public" } };
    const { claim, ledger } = await setting({ p: ports("80"), q: ports("81", { forward: backEnd }) });
    const entry = { type: "Port" as const, backEnd, kind: "Gateway", name: "public" };
    ledger.setUses("gateway", [
      { ...entry, value: 80 },
      { ...entry, value: 81 },
    ]);
    expect(ledger.view.survey("p")!.used).toEqual([]);
    expect(await claim("x", { pool: "p", value: 80 })).toEqual([80]);
    await expect(claim("y", { pool: "q" })).rejects.toMatchObject(refusal("exhausted"));
  });

  it("refuses an order with a misspelt field", async () => {
    const { ledger } = await setting({ p: ports("100") });
    await expect(
      ledger.claim({ namespace: "a", name: "x", requests: [p], ttl: 5 } as any),
    ).rejects.toMatchObject(refusal("invalid", /order.ttl: unknown field/));
  });

  it("frees nothing by gaining a back end", async () => {
    const { claim, configure } = await setting({ p: ports("100") });
    await claim("x", p);
    await configure({ p: ports("100", { forward: { gateway: { namespace: "edge", name: "public" } } }) });
    await expect(claim("y", p)).rejects.toMatchObject(refusal("exhausted"));
  });

  it("gives out nothing that is reserved, pinned or in use", async () => {
    const pools = { p: { type: "NodePort" as const, ranges: ["30000-30003"] } };
    const { claim, configure, ledger } = await setting(pools);
    await configure(pools, {
      reservations: [{ name: "vpn", spec: { type: "NodePort", values: [30000], reason: "WireGuard" } }],
      pins: [{ name: "gw", spec: { service: { namespace: "edge", name: "gw" }, nodePorts: { tcp: 30001 } } }],
    });
    ledger.setUses("web", [
      { type: "NodePort", value: 30002, kind: "Service", namespace: "default", name: "web" },
    ]);
    expect(await claim("x", p)).toEqual([30003]);
    await expect(claim("y", { pool: "p", value: 30000 })).rejects.toMatchObject(
      refusal("reserved", /Reservation vpn \(WireGuard\)/),
    );
    await expect(claim("y", { pool: "p", value: 30001 })).rejects.toMatchObject(
      refusal("reserved", "Pin gw"),
    );
    await expect(claim("y", { pool: "p", value: 30002 })).rejects.toMatchObject(
      refusal("taken", "used by Service default/web"),
    );
    expect(await claim("y", { pool: "p", value: 30002, for: { service: "web" } })).toEqual([30002]);
  });
});

describe("a claim that belongs to an object", () => {
  it("and one made through the API never take each other over", async () => {
    const { claim, release, get } = await setting({ p: ports("100-199") });
    await claim("owned", p, { owner: "uid" });
    await claim("called", p);
    await expect(claim("owned", p)).rejects.toMatchObject(refusal("name-in-use", "resource"));
    await expect(release("owned")).rejects.toMatchObject(refusal("name-in-use", "resource"));
    await expect(claim("called", p, { owner: "uid" })).rejects.toMatchObject(refusal("name-in-use", "API"));
    await release("called", { owner: "uid" });
    expect(await get("called")).toBeDefined();
  });

  it("passes to a recreated owner, and survives the old one's deletion", async () => {
    const { claim, release, get } = await setting({ p: ports("100-199") });
    const held = await claim("web", p, { owner: "old" });
    const { revision } = (await get("web"))!;
    expect(await claim("web", p, { owner: "new" })).toEqual(held);
    await release("web", { owner: "old" });
    await release("web", { revision });
    expect((await get("web"))!.owner).toBe("new");
  });

  it("keeps its address when it gains a family", async () => {
    const { claim } = await setting({ p: { type: "Address", ranges: ["10.0.0.0/24", "fd00::/64"] } });
    const order = { kind: "Service", owner: "uid", replace: true };
    const [first] = await claim("web", p, order);
    expect(
      await claim(
        "web",
        [
          { pool: "p", family: "IPv6" },
          { pool: "p", family: "IPv4" },
        ],
        order,
      ),
    ).toEqual([expect.stringContaining("fd00::"), first]);
  });

  it("shares a value only under one key with no slot in common, and counts it once", async () => {
    const { claim, release, ledger } = await setting({ p: ports("53") });
    const ask = (name: string, key: string, slot: string) =>
      claim(name, { pool: "p", value: 53 }, { share: { key, slots: [slot] } });
    await ask("tcp", "dns", "TCP");
    await expect(ask("rival", "dns", "TCP")).rejects.toMatchObject(refusal("taken"));
    await expect(ask("rival", "other", "UDP")).rejects.toMatchObject(refusal("taken"));
    await ask("udp", "dns", "UDP");
    expect(ledger.view.heldBy("p", "default")).toBe(1);
    await release("tcp");
    await expect(claim("rival", p)).rejects.toMatchObject(refusal("exhausted"));
  });

  it("may be adopted over another, and each keeps its part taken", async () => {
    const { claim, release } = await setting({
      p: { type: "Subnet", ranges: ["10.0.0.0/23"], prefixLength: { ipv4: 24 } },
    });
    const node = { kind: "Node", owner: "uid", mode: "adopt" };
    await claim("/one", { pool: "", type: "Subnet", value: "10.0.0.0/24" }, node);
    await claim("/two", { pool: "", type: "Subnet", value: "10.0.0.0/16" }, node);
    await release("/two", node);
    expect(await claim("x", p)).toEqual(["10.0.1.0/24"]);
    await expect(claim("y", p)).rejects.toMatchObject(refusal("exhausted"));
  });
});

describe("a restore", () => {
  it("brings back claims and pools, and may be repeated", async () => {
    const source = await setting({ p: ports("100-199") });
    const held = await source.claim("web", p);
    const target = await setting({});
    expect(await target.ledger.restore(source.ledger.view.records())).toEqual({
      clashes: [],
      restored: 1,
      unchanged: 0,
    });
    expect(await target.ledger.restore(source.ledger.view.records())).toEqual({
      clashes: [],
      restored: 0,
      unchanged: 1,
    });
    expect(await target.claim("web", p)).toEqual(held);
    expect(await target.claim("next", p)).not.toEqual(held);
  });

  it("reports every clash and writes nothing", async () => {
    const [source, target] = [await setting({ p: ports("100-199") }), await setting({ p: ports("100-199") })];
    for (const [name, value] of [
      ["a", 100],
      ["b", 101],
      ["c", 102],
    ] as const)
      await source.claim(name, { pool: "p", value });
    await target.claim("a", { pool: "p", value: 110 });
    await target.claim("other", { pool: "p", value: 101 });
    const { clashes } = await target.ledger.restore(source.ledger.view.records());
    expect(clashes).toEqual([expect.stringContaining("110"), expect.stringContaining("default/other")]);
    expect(await target.get("c")).toBeUndefined();
  });
});
