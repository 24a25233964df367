import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["@berth/source", "node"] } },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: "packages/testing/src/global-setup.ts",
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true },
    maxWorkers: 2,
  },
});
