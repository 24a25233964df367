import { Ledger, MemoryStore } from "@berth/core/ledger";
import { Queue } from "@berth/kube/queue";
import { expect, it, onTestFinished } from "vitest";
import { waitFor, Waiting } from "../src/waiting.ts";

/** `count` keys ask for one port each, from a pool whose two ports are held. */
async function crowd(count: number) {
  const ledger = await Ledger.open(new MemoryStore());
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const configure = (ports: string) =>
    ledger.configure({
      pools: [
        { name: "ports", spec: { type: "Port", ranges: [ports] } },
        { name: "addresses", spec: { type: "Address", ranges: ["192.0.2.1"] } },
      ],
    });
  const claim = (name: string, pool = "ports") =>
    ledger.claim({ namespace: "a", name, requests: [{ pool }] });
  const tries: string[] = [];
  const served: string[] = [];
  const queue = new Queue(
    async (key) => {
      tries.push(key);
      if (!(await claim(key).catch(() => undefined)))
        return void waiting.join(key, waitFor(ledger.view, "a", [{ pool: "ports" }], "exhausted"));
      served.push(key);
      waiting.leave(key);
    },
    { name: "test", signal: stop.signal, concurrency: 32 },
  );
  const waiting = new Waiting(ledger, queue, stop.signal);
  await configure("1000-1001");
  await Promise.all([claim("first"), claim("second"), claim("address", "addresses")]);
  for (let n = 0; n < count; n++) queue.add(`waiter-${n}`);
  await queue.idle();
  tries.length = 0;
  const release = (name: string) => ledger.release({ namespace: "a", name });
  return { tries, served, queue, configure, release };
}

it("gives a released value to the oldest waiter, in as many tries for 2,000 waiters as for 100", async () => {
  const counts: number[] = [];
  for (const count of [100, 2000]) {
    const { tries, served, queue, release } = await crowd(count);
    await release("address");
    await release("first");
    await expect.poll(() => served).toEqual(["waiter-0"]);
    await queue.idle();
    counts.push(new Set(tries).size);
  }
  expect(counts).toEqual([17, 17]);
});

it("serves a whole line once there is room", async () => {
  const { served, configure } = await crowd(500);
  await configure("1000-1501");
  await expect.poll(() => new Set(served).size, { timeout: 30_000 }).toBe(500);
});
