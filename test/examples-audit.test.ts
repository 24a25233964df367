import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { berth } from "@berth/testing/programs";
import { expect, it } from "vitest";

const cwd = fileURLToPath(new URL("../examples", import.meta.url));

const files = readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".yaml"),
);

// Each is audited alone, since some are alternatives to others.
it.each(files)("examples/%s passes a strict audit", async (name) => {
  const { code, stdout } = await berth(["audit", "-f", name, "--strict", "-o", "json"], { cwd });
  const { findings, gaps } = JSON.parse(stdout);
  expect({ code, findings, gaps }).toEqual({ code: 0, findings: [], gaps: [] });
});
