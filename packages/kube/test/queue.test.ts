import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { type Handler, Queue } from "../src/queue/index.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start(handle: Handler, concurrency = 1) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const handled: string[] = [];
  const queue = new Queue((key) => (handled.push(key), handle(key)), {
    name: "test",
    signal: stop.signal,
    concurrency,
  });
  return { queue, handled, stop };
}

const taking = (ms: number) => () => new Promise<void>((resolve) => setTimeout(resolve, ms));

it("handles keys oldest first, and once however often they were added", async () => {
  const { queue, handled } = start(async () => {});
  for (const key of ["a", "b", "a", "c", "b"]) queue.add(key);
  await vi.runAllTimersAsync();
  expect(handled).toEqual(["a", "b", "c"]);
});

it("handles a key added during its turn again, but never twice at once", async () => {
  const { queue, handled } = start(taking(100), 2);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(10);
  for (const key of ["a", "b", "c"]) queue.add(key);
  await vi.advanceTimersByTimeAsync(10);
  expect(handled).toEqual(["a", "b"]);
  await vi.runAllTimersAsync();
  expect(handled).toEqual(["a", "b", "c", "a"]);
});

it("retries a key whose handler throws, ever more slowly, until it succeeds", async () => {
  const times: number[] = [];
  const { queue } = start(async () => {
    if (times.push(Date.now()) < 7) throw new Error("not yet");
  });
  queue.add("a");
  await vi.runAllTimersAsync();
  expect(times).toHaveLength(7);
  expect(times[6]! - times[5]!).toBeGreaterThan((times[1]! - times[0]!) * 8);
});

it("comes back when asked, even a year later, and not after it has ended", async () => {
  const day = 86_400_000;
  const { queue, handled, stop } = start(async (key) => ({ afterMs: key === "soon" ? day : 365 * day }));
  queue.add("soon");
  queue.add("late");
  await vi.advanceTimersByTimeAsync(day * 1.5);
  stop.abort();
  queue.add("more");
  await vi.runAllTimersAsync();
  expect(handled).toEqual(["soon", "late", "soon"]);
});
