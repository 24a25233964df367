import { BerthError } from "@berth/core/errors";
import { claimKey, type Effect } from "@berth/core/ledger";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ports, setting } from "./setting.ts";

const p = { pool: "p" };

/** A back end in memory, with strangers on some ports. */
function backEnd() {
  const world = {
    published: new Map<unknown, unknown>(),
    strangers: new Set<unknown>(),
    down: false,
    syncs: 0,
  };
  const effect: Effect = {
    lane: () => "only",
    async sync(claims) {
      world.syncs++;
      if (world.down) throw new BerthError("publish-failed", "The back end is down.");
      const refusals = new Map<string, BerthError>();
      for (const claim of claims) {
        const value = claim.allocations[0]!.values[0]!;
        if (claim.state === "removing") world.published.delete(value);
        else if (world.strangers.has(value))
          refusals.set(claimKey(claim), new BerthError("taken", "A stranger.", { value }));
        else if (claim.route?.target.service === "bad")
          refusals.set(claimKey(claim), new BerthError("back-end-refused", "No."));
        else world.published.set(value, claim.route?.target.service ?? claim.name);
      }
      return refusals;
    },
  };
  return { world, effects: [effect] };
}

describe("a claim with an outside effect", () => {
  it("is in place before it is acknowledged, and undone before it is released", async () => {
    const { world, effects } = backEnd();
    const { claim, release } = await setting({ p: ports("100") }, { effects });
    await claim("web", p);
    expect([...world.published]).toEqual([[100, "web"]]);
    await release("web");
    expect(world.published.size).toBe(0);
  });

  it("shares one sync with those that arrive beside it", async () => {
    const { world, effects } = backEnd();
    const { claim } = await setting({ p: ports("100-199") }, { effects });
    await Promise.all(Array.from({ length: 50 }, (_, n) => claim(`c${n}`, p)));
    expect([world.published.size, world.syncs]).toEqual([50, 1]);
  });

  it("gets another value if a stranger wins the race, unless it asked for that one", async () => {
    const { world, effects } = backEnd();
    const { claim, ledger } = await setting({ p: ports("100-102") }, { effects });
    world.strangers.add(100).add(101);
    expect(await claim("auto", p)).toEqual([102]);
    await expect(claim("exact", { pool: "p", value: 100 })).rejects.toMatchObject({ code: "taken" });
    expect(ledger.view.usage("p")!.used).toBe(1n);
  });

  it("keeps its value while the back end is down, and any replica finishes it", async () => {
    const { world, effects } = backEnd();
    const { claim, release, open } = await setting({ p: ports("100") }, { effects });
    world.down = true;
    await expect(claim("web", p)).rejects.toMatchObject({ code: "publish-failed" });
    world.down = false;
    expect(await (await open({ effects })).get("web")).toMatchObject({ state: "live" });

    world.down = true;
    await expect(release("web")).rejects.toMatchObject({ code: "publish-failed" });
    await expect(claim("rival", p)).rejects.toMatchObject({ code: "exhausted" });
    world.down = false;
    expect(await claim("web", p)).toEqual([100]);
  });

  it("is finished, and undone on expiry, with no caller", async () => {
    const { world, effects } = backEnd();
    const { claim, ledger, clock } = await setting({ p: ports("100") }, { effects });
    world.down = true;
    await expect(claim("web", p, { ttlSeconds: 5 })).rejects.toThrow("down");
    world.down = false;
    ledger.maintain(1);
    onTestFinished(() => ledger.close());
    await vi.waitFor(() => expect(world.published.size).toBe(1), 10_000);
    clock.now += 5000;
    await vi.waitFor(
      () => expect([world.published.size, ledger.view.usage("p")!.used]).toEqual([0, 0n]),
      10_000,
    );
  });

  it("goes back to what was acknowledged when an edit is refused", async () => {
    const { world, effects } = backEnd();
    const { claim, ledger } = await setting({ p: ports("100-101") }, { effects });
    const to = (service: string) => ({
      kind: "Forward",
      replace: true,
      route: { target: { service, port: 80 } },
    });
    await claim("web", p, to("one"));
    await claim("web", p, to("two"));
    await expect(claim("web", p, to("bad"))).rejects.toMatchObject({ code: "back-end-refused" });
    await expect(claim("web", { pool: "p", value: 101 }, to("two"))).rejects.toMatchObject({
      code: "name-in-use",
    });
    expect([...world.published]).toEqual([[100, "two"]]);
    expect(ledger.view.claim({ kind: "Forward", namespace: "default", name: "web" })).toMatchObject({
      state: "live",
      route: to("two").route,
    });
  });
});
