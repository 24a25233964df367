import { existsSync } from "node:fs";
import { describe } from "vitest";
import { onPath } from "./tools.ts";

/** Also looks among the system's own programs, which are not on every user's PATH. */
export function systemProgram(name: string): string | undefined {
  return onPath(name) ?? [`/usr/sbin/${name}`, `/sbin/${name}`].find((path) => existsSync(path));
}

/** A suite that needs programs which come with the operating system. Without them it is skipped, unless `CI=true`. */
export function describeWithPrograms(name: string, programs: readonly string[], suite: () => void): void {
  const missing: string[] = process.env.CI === "true" ? [] : programs.filter((one) => !systemProgram(one));
  if (missing.length > 0) console.warn(`Skipping "${name}". Install ${missing.join(", ")}.`);
  describe.skipIf(missing.length > 0)(name, suite);
}
