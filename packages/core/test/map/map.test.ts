import { Ledger, MemoryStore } from "@berth/core/ledger";
import { drawMap } from "@berth/core/map";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

async function open(spec: any, rest: object = {}) {
  const ledger = await Ledger.open(new MemoryStore());
  await ledger.configure({ pools: [{ name: "p", spec }], ...rest });
  let claims = 0;
  return {
    ledger,
    claim: async (request: object) =>
      (await ledger.claim({ namespace: "a", name: `c${claims++}`, requests: [{ pool: "p", ...request }] }))
        .claim,
    draw: (query = {}) => drawMap(ledger.view.survey("p")!, query),
  };
}

const cellsOf = (map: ReturnType<typeof drawMap>) => map.rows.flatMap((row) => row.cells);
const countsOf = (cell: object) => ({ ...cell, column: undefined, range: undefined });

describe("a pool's map", () => {
  it("gives each of the default node ports a cell, in rows of a hundred", async () => {
    const map = (await open({ type: "NodePort", ranges: ["30000-32767"] })).draw();
    expect(map).toMatchObject({
      cellSize: "1",
      columns: 100,
      counts: { free: "2768" },
      range: "30000-32767",
    });
    expect(map.rows.map(({ start }) => start).slice(0, 2)).toEqual(["30000", "30100"]);
    expect(cellsOf(map)).toHaveLength(2768);
  });

  it("agrees with each port's holders, at any cell size", async () => {
    const ports = (maxLength: number) => fc.uniqueArray(fc.integer({ min: 95, max: 420 }), { maxLength });
    const world = fc.record({
      exclude: ports(9),
      reserved: ports(30),
      pinned: ports(5),
      claimed: ports(60),
      used: ports(40),
      rows: fc.integer({ min: 2, max: 40 }),
    });
    const property = fc.asyncProperty(world, async ({ exclude, reserved, pinned, claimed, used, rows }) => {
      const spec = { type: "NodePort" as const, ranges: ["103-199", "333-415"], reuseAfterSeconds: 600 };
      const inPool = (port: number) => (port >= 103 && port <= 199) || (port >= 333 && port <= 415);
      const { ledger, claim, draw } = await open(spec);
      const cooling = claimed.filter((port) => port % 3 === 0);
      for (const value of claimed.filter(inPool)) {
        const made = await claim({ value });
        if (cooling.includes(value)) await ledger.release(made);
      }
      await ledger.configure({
        pools: [{ name: "p", spec: { ...spec, exclude } }],
        reservations: [{ name: "r", spec: { type: "NodePort", values: [1, ...reserved] } }],
        pins: pinned.map((port) => ({
          name: `pin-${port}`,
          spec: { service: { namespace: "a", name: `s${port}` }, nodePorts: { http: port } },
        })),
      });
      ledger.setUses(
        "services",
        used.map((value) => ({ type: "NodePort", value, kind: "Service", name: "s" })),
      );

      const live = claimed.filter((port) => !cooling.includes(port));
      const ranked = Object.entries({ pinned, claimed: live, used, cooling, excluded: exclude, reserved });
      const seen: number[] = [];
      const map = draw({ columns: 20, rows });
      for (const cell of cellsOf(map)) {
        const [first, last = first] = cell.range.split("-").map(Number) as [number, number?];
        const expected: Record<string, string> = {};
        for (let port = first; port <= last; port++) {
          if (!inPool(port)) continue;
          const state = ranked.find(([, list]) => list.includes(port))?.[0] ?? "free";
          expected[state] = String(Number(expected[state] ?? 0) + 1);
          seen.push(port);
        }
        expect(countsOf(cell)).toEqual(expected);
      }
      expect(seen).toEqual(Array.from({ length: 500 }, (_, port) => port).filter(inPool));
      expect(map.rows.length).toBeLessThanOrEqual(rows);
      expect(map.counts.free).toBe(String(ledger.view.usage("p")!.free));
    });
    await fc.assert(property, { seed: 8, numRuns: 40 });
  });

  it("counts a /64 exactly, and fits itself to the part in use", async () => {
    const { claim, draw } = await open({ type: "Address", ranges: ["192.0.2.0/27", "2001:db8::/64"] });
    await claim({ family: "IPv6", count: 300 });
    expect(draw()).toMatchObject({
      family: "IPv4",
      families: ["IPv4", "IPv6"],
      counts: { excluded: "2", free: "30" },
    });

    const whole = draw({ family: "IPv6" });
    expect(whole.counts).toEqual({ claimed: "300", excluded: "1", free: String(2n ** 64n - 301n) });
    expect(cellsOf(whole)).toHaveLength(2048);
    expect(cellsOf(whole)[0]).toMatchObject({ range: "2001:db8::/75", claimed: "300" });
    expect(draw({ family: "IPv6", fit: true })).toMatchObject({
      range: "2001:db8::/118",
      fitted: true,
      cellSize: "1",
    });

    await claim({ value: "2001:db8::ffff:0:0:1" });
    expect(draw({ family: "IPv6", fit: true })).toMatchObject({ fitted: false, counts: { claimed: "301" } });
    const marked = cellsOf(draw({ at: "2001:DB8::FFFF:0:0:1" })).filter((cell) => cell.marked);
    expect(marked).toMatchObject([{ range: "2001:db8::ffff:0:0:1", claimed: "1" }]);
  });

  it("counts subnets of the pool's length, and one that is partly held as held", async () => {
    const { claim, draw } = await open({
      type: "Subnet",
      ranges: ["10.0.0.0/16"],
      prefixLength: { ipv4: 24 },
    });
    await claim({ value: "10.0.4.0/23" });
    await claim({ value: "10.0.9.64/26" });
    const held = cellsOf(draw()).filter((cell) => cell.claimed);
    expect(held.map(({ range }) => range)).toEqual(["10.0.4.0/24", "10.0.5.0/24", "10.0.9.0/24"]);
    expect(draw({ within: "10.0.8.0/21" }).counts).toEqual({ claimed: "1", free: "7" });
  });

  it("leaves out the gaps between ranges, and stays bounded however many there are", async () => {
    const apart = await open({ type: "Address", ranges: ["10.0.0.0/28", "192.168.7.16/28"] });
    expect(apart.draw().rows.map(({ start }) => start)).toEqual(["10.0.0.0", "192.168.7.16"]);

    const scattered = await open({
      type: "Port",
      ranges: Array.from({ length: 4096 }, (_, index) => 1 + 16 * index),
    });
    const map = scattered.draw({ columns: 16, rows: 2 });
    expect(cellsOf(map).length).toBeLessThanOrEqual(32);
    expect(map.counts).toEqual({ free: "4096" });
  });

  it("is empty where the pool has nothing, and refuses what it cannot read", async () => {
    const { draw } = await open({ type: "Address", ranges: ["10.0.0.0/8"] });
    expect(draw({ within: "11.0.0.0/8", fit: true }).rows).toEqual([]);
    expect(draw({ family: "IPv6" }).rows).toEqual([]);
    expect((await open({ type: "Subnet", nodes: { kopsHosts: true } })).draw({ fit: true }).rows).toEqual([]);
    expect(() => draw({ within: "80-90" })).toThrow(/80/);
    expect(() => draw({ within: "10.0.0.0/9", at: "::1" })).toThrow("different families");
  });
});
