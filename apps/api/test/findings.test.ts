import { BerthClient } from "@berth/client";
import { Ledger, MemoryStore } from "@berth/core/ledger";
import { nodePortService } from "@berth/testing/builders";
import { scratch } from "@berth/testing/scratch";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadAccess } from "../src/access/index.ts";
import type { Backing } from "../src/context.ts";
import { createServer } from "../src/server.ts";

const pool = (...ranges: string[]) => ({ name: "ports", spec: { type: "NodePort" as const, ranges } });
const tokenOf = (namespace: string) => `token-${namespace}-`.repeat(6);

async function serve(watched?: Backing["watched"]) {
  const ledger = await Ledger.open(new MemoryStore());
  await ledger.configure({ pools: [pool("31000-31099")] });
  const entries = ["*", "red", "blue", "green"].map((name) => ({
    token: tokenOf(name.replace("*", "all")),
    namespaces: [name],
  }));
  const access = await loadAccess({ tokens: scratch()("tokens.json", JSON.stringify(entries)) }, "127.0.0.1");
  const app = await createServer(
    { ledger, backing: { ledger, watched, close: () => ledger.close() }, flags: {} },
    { access },
  );
  const server = await app.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => app.close());
  const claim = (namespace: string, value: number) =>
    ledger.claim({ namespace, name: "c", requests: [{ pool: "ports", value }] });
  async function findings(who: string) {
    const client = new BerthClient({ server, token: tokenOf(who) });
    return client.findings().finally(() => client.close());
  }
  return { ledger, claim, findings };
}

describe("GET /v1/findings", () => {
  it("shows what a change of configuration did to claims, to each namespace its own", async () => {
    const { ledger, claim, findings } = await serve();
    await Promise.all([claim("red", 31000), claim("blue", 31050)]);
    expect(await findings("all")).toEqual([]);

    await ledger.configure({
      pools: [pool("31000")],
      reservations: [{ name: "vpn", spec: { type: "NodePort", values: [31050] } }],
    });
    expect(await findings("all")).toMatchObject([
      { code: "reserved-in-use", value: 31050, holders: [{ namespace: "blue", name: "c" }, { name: "vpn" }] },
      { code: "outside-pool", value: 31050 },
      { code: "pool-nearly-full" },
    ]);
    expect(await findings("blue")).toEqual(await findings("all"));
    expect(await findings("red")).toMatchObject([{ code: "pool-nearly-full" }]);
  });

  it("does not say whose pin a value is to a caller who may not see it", async () => {
    const { ledger, claim, findings } = await serve();
    await claim("red", 31000);
    const spec = { service: { namespace: "blue", name: "secret" }, nodePorts: { http: 31000 } };
    await ledger.configure({ pools: [pool("31000-31099")], pins: [{ name: "secret", spec }] });
    expect(await findings("red")).toMatchObject([
      { code: "pinned-in-use", value: 31000, holders: [{ namespace: "red" }] },
    ]);
    expect(JSON.stringify(await findings("red"))).not.toMatch(/blue|secret/);
    expect(await findings("green")).toEqual([]);
  });

  it("judges a cluster's Services too", async () => {
    const services = [nodePortService("blue/secret", { http: 31000 })];
    const { claim, findings } = await serve(async () => ({
      services,
      namespaces: [],
      holdNamespace: "berth-system",
    }));
    await claim("red", 31000);
    expect(await findings("all")).toMatchObject([
      { code: "claimed-in-use", holders: [{ name: "secret" }, { name: "c" }] },
    ]);
    expect(await findings("red")).toMatchObject([{ code: "claimed-in-use", holders: [{ name: "c" }] }]);
    expect(JSON.stringify(await findings("red"))).not.toMatch(/blue|secret/);
    services.length = 0;
    expect(await findings("all")).toEqual([]);
  });
});
