import { readFileSync } from "node:fs";
import { findingCodes } from "@berth/core/findings";
import { expect, it } from "vitest";

it("documents each finding code, with its severity, and no other", () => {
  const page = readFileSync(new URL("../docs/findings.md", import.meta.url), "utf8");
  const documented = Array.from(page.matchAll(/^## (.+)\n\n(\w+)\./gm), ([, code, severity]) => [
    code,
    severity!.toLowerCase(),
  ]);
  expect(Object.fromEntries(documented)).toEqual(
    Object.fromEntries(Object.entries(findingCodes).map(([code, { severity }]) => [code, severity])),
  );
});
