import { BerthError } from "@berth/core/errors";
import { MemoryStore, type RelayedBatch, type Store } from "@berth/core/ledger";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { ports, setting } from "./setting.ts";

const p = { pool: "p" };
const overWire = <T>(value: T): T => JSON.parse(JSON.stringify(value));

describe("ledgers that share a store", () => {
  it("grant a value that another has just released", async () => {
    const one = await setting({ p: ports("100-199") });
    const two = await one.open();
    const [value] = await one.claim("first", p);
    await two.release("first");
    expect(await one.claim("second", { pool: "p", value })).toEqual([value]);
  });

  it("commit the claims that arrive together as one batch", async () => {
    const { claim, ledger } = await setting({ p: ports("100-199") });
    const { sequence } = ledger.view;
    await Promise.all(Array.from({ length: 64 }, (_, n) => claim(`c${n}`, p)));
    expect(ledger.view.sequence).toBe(sequence + 1);
  });

  it("show nothing of a commit that is under way or that failed", async () => {
    const store: Store = new MemoryStore();
    const { claim, ledger } = await setting({ p: ports("100") }, {}, store);
    vi.spyOn(store, "commit").mockImplementationOnce(async () => {
      expect(ledger.view.holders("Port", 100)).toEqual([]);
      throw new BerthError("unavailable", "The disk is full.");
    });
    await expect(claim("first", p)).rejects.toMatchObject({ code: "unavailable" });
    expect(await claim("second", p)).toEqual([100]);
  });

  it("stop at a record that they cannot read", async () => {
    const { store, ledger, open } = await setting({ p: ports("100") });
    await store.commit(ledger.view.sequence, [["Claim/default/web", "{"]]);
    await expect(open()).rejects.toMatchObject({
      code: "damaged",
      message: expect.stringContaining("Claim/default/web"),
    });
  });

  it("relay claims and refusals to a writer, and void a batch that comes late", async () => {
    const writer = await setting({ p: ports("100") });
    let late!: RelayedBatch;
    const send = vi.fn(async (batch: RelayedBatch) => overWire(await writer.ledger.serve(overWire(batch))));
    const follower = await writer.open({ relay: { send } });
    expect(await follower.claim("web", p)).toEqual([100]);
    expect(follower.ledger.view.holders("Port", 100)).toHaveLength(1);
    await expect(follower.claim("rival", p)).rejects.toMatchObject({ code: "exhausted" });

    send.mockImplementationOnce(async (batch) => {
      late = batch;
      throw new Error("timed out");
    });
    await follower.release("web");
    await follower.claim("web", p);
    await expect(writer.ledger.serve(late)).rejects.toMatchObject({ code: "unavailable" });
    expect(await writer.get("web")).toBeDefined();
  });

  it("void both batches under way, whichever fails first", async () => {
    const writer = await setting({ p: ports("100-101") });
    const lost: { batch: RelayedBatch; fail: (error: Error) => void }[] = [];
    const send = (batch: RelayedBatch) => new Promise<never>((_, fail) => lost.push({ batch, fail }));
    const follower = await writer.open({ relay: { send } });
    const releases = [];
    for (const [at, name] of ["a", "b"].entries()) {
      releases.push(follower.release(name));
      await vi.waitUntil(() => lost[at], { interval: 1 });
    }
    for (const at of [1, 0]) {
      lost[at]!.fail(new Error("timed out"));
      await releases[at];
    }
    for (const { batch } of lost)
      await expect(writer.ledger.serve(batch)).rejects.toMatchObject({ code: "unavailable" });
  });

  it("agree with a naive model, whichever of them is asked", async () => {
    const name = fc.constantFrom("a/w", "a/x", "a/y", "b/x", "b/y", "b/z");
    const request = fc.oneof(
      fc.record({ pool: fc.constant("p"), count: fc.integer({ min: 1, max: 3 }) }),
      fc.record({ pool: fc.constant("p"), value: fc.integer({ min: 99, max: 108 }) }),
    );
    const step = fc.record({
      replica: fc.nat(1),
      name,
      request: fc.option(request, { freq: 3 }),
      ttl: fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined }),
      pause: fc.nat(2),
    });
    const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
      const first = await setting({ p: ports("100-107", { quota: 5, reuseAfterSeconds: 3 }) });
      const replicas = [first, await first.open()];
      const held = new Map<string, { asked: string; values: any[]; until: number }>();
      const cooling = new Map<number, { name: string; until: number }>();
      let now = 0;
      const drop = (who: string) => {
        for (const value of held.get(who)?.values ?? []) cooling.set(value, { name: who, until: now + 3 });
        held.delete(who);
      };

      for (const { replica, name: who, request: asked, ttl, pause } of steps) {
        now += pause;
        first.clock.now += pause * 1000;
        for (const [other, { until }] of held) if (until <= now) drop(other);
        const { claim, release } = replicas[replica]!;
        if (!asked) {
          await release(who);
          drop(who);
          continue;
        }
        const outcome = await claim(who, asked, { ttlSeconds: ttl }).catch((error) => error.code);
        const until = now + (ttl ?? Infinity);
        const existing = held.get(who);
        if (existing) {
          const same = existing.asked === JSON.stringify(asked);
          expect(outcome).toEqual(same ? existing.values : "name-in-use");
          if (same) existing.until = until;
          continue;
        }
        const taken = [...held.values()].flatMap(({ values }) => values);
        const free = Array.from({ length: 8 }, (_, n) => 100 + n).filter((value) => {
          const cool = cooling.get(value);
          return !taken.includes(value) && (!cool || cool.until <= now || cool.name === who);
        });
        const count = "count" in asked ? asked.count : 1;
        const mine = [...held]
          .filter(([other]) => other[0] === who[0])
          .flatMap(([, { values }]) => values).length;
        const possible =
          ("value" in asked ? free.includes(asked.value) : free.length >= count) && mine + count <= 5;
        expect(Array.isArray(outcome)).toBe(possible);
        if (!possible) continue;
        expect(new Set(outcome).size).toBe(count);
        expect(free).toEqual(expect.arrayContaining(outcome));
        for (const value of outcome) cooling.delete(value);
        held.set(who, { asked: JSON.stringify(asked), values: outcome, until });
      }
      const listed = [...(await first.open()).ledger.view.claims({ kind: "Claim" })];
      expect(listed.map((claim) => `${claim.namespace}/${claim.name}`)).toEqual([...held.keys()].toSorted());
    });
    await fc.assert(property, { seed: 20_300_101, numRuns: 150 });
  });
});
