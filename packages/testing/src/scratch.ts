import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that lasts for one test. The function returns a path in it, after writing `content` there if given. */
export function scratch(): (name: string, content?: string | Uint8Array) => string {
  const folder: string = mkdtempSync(join(tmpdir(), "berth-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name, content) => {
    const path: string = join(folder, name);
    if (content !== undefined) writeFileSync(path, content);
    return path;
  };
}
