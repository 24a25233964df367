import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` returns something other than undefined or false, and does not throw. */
export async function eventually<T>(
  what: string,
  probe: () => T | undefined | false | Promise<T | undefined | false>,
  timeoutMs: number = 45_000,
): Promise<T> {
  const deadline: number = performance.now() + timeoutMs;
  for (let waitMs = 5; ; waitMs = Math.min(100, waitMs * 2)) {
    let cause: unknown;
    try {
      const result: T | undefined | false = await probe();
      if (result !== undefined && result !== false) return result;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`, { cause });
    await sleep(waitMs);
  }
}
