import { Ledger } from "@berth/core/ledger";
import { SqliteStore } from "@berth/sqlite";
import type { Site } from "./site.ts";

/** A damaged file is never replaced: its owner can move it away, and may yet save something from it. */
export function fileSite(path: string): Site {
  return {
    name: path,
    open: async (purpose) =>
      Ledger.open(SqliteStore.open(path, { create: purpose === "write" }), { readOnly: purpose === "read" }),
  };
}
