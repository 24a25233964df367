import { expect, it } from "vitest";
import { Rewrites } from "../../src/owners/rewrites.ts";

it.each([
  [1000, 300_000],
  [40_000, 0],
])("after four writes of one thing %i ms apart, holds off for %i ms", (gapMs, pauseMs) => {
  let now = 0;
  const rewrites = new Rewrites(() => now);
  for (let write = 0; write < 4; write++) {
    now += gapMs;
    expect(rewrites.pauseMs("web", "a")).toBe(0);
    rewrites.wrote("web", "a");
  }
  expect([rewrites.pauseMs("web", "a"), rewrites.pauseMs("web", "b")]).toEqual([pauseMs, 0]);
  now += pauseMs;
  rewrites.wrote("web", "a");
  expect(rewrites.pauseMs("web", "a")).toBe(0);
});
