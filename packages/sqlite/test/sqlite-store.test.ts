import {
  copyFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { Ledger } from "@berth/core/ledger";
import { SqliteStore } from "@berth/sqlite";
import { scratch } from "@berth/testing/scratch";
import { storeConformance } from "@berth/testing/store-conformance";
import Database from "libsql";
import { describe, expect, it } from "vitest";

storeConformance("SQLite", async () => {
  const file = scratch()("nested/folder/berth.db");
  return async () => SqliteStore.open(file);
});

async function filled() {
  const file = scratch()("berth.db");
  const store = SqliteStore.open(file);
  for (let n = 0; n < 20; n++)
    await store.commit(n, [[`Cursor/${n}`, JSON.stringify(`value-${n}-`.repeat(100))]]);
  await store.close();
  return file;
}

function sql(file: string, statement: string) {
  const database = new Database(file);
  database.exec(statement);
  database.close();
}

const open = async (file: string) => Ledger.open(SqliteStore.open(file));

describe("a data file", () => {
  it.each<[string, (file: string) => void, RegExp]>([
    [
      "is not a database",
      (file) => writeFileSync(file, "hello, ".repeat(1000)),
      /is damaged: file is not a database/,
    ],
    ["was cut short", (file) => truncateSync(file, 16_384), /is damaged/],
    [
      "has a flipped byte",
      (file) => writeFileSync(file, readFileSync(file, "latin1").replace("value-7-", "value-8-"), "latin1"),
      /batch 8 does not match/,
    ],
    ["lost a batch", (file) => sql(file, "DELETE FROM batches WHERE sequence = 5"), /batches are missing/],
    [
      "lost its last batch",
      (file) => sql(file, "DELETE FROM batches WHERE sequence = 20"),
      /batches are missing/,
    ],
    ["lost a table", (file) => sql(file, "DROP TABLE head"), /is damaged: no such table/],
    [
      "has a newer format",
      (file) => sql(file, "PRAGMA user_version = 2"),
      /has format 2, and this Berth reads format 1/,
    ],
    ["is another program's", (file) => sql(file, "PRAGMA application_id = 0"), /another program's database/],
  ])("that %s is refused by name, and left as it is", async (_, harm, words) => {
    const file = scratch()("copy.db");
    copyFileSync(await filled(), file);
    harm(file);
    const before = readFileSync(file);
    const error = await open(file).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "damaged", message: expect.stringMatching(words) });
    expect(error.message).toContain(file);
    expect(readFileSync(file).equals(before)).toBe(true);
  });

  it("that is gone, while its journal is not, does not start empty", async () => {
    const file = scratch()("berth.db");
    await SqliteStore.open(file).commit(0, [["Cursor/a", "1"]]);
    rmSync(file);
    await expect(open(file)).rejects.toMatchObject({ code: "damaged" });
  });

  it("has every commit while it is open, so that a copy of it alone lacks nothing", async () => {
    const file = scratch();
    await SqliteStore.open(file("live.db")).commit(0, [["Cursor/a", "1"]]);
    copyFileSync(file("live.db"), file("copy.db"));
    expect(await SqliteStore.open(file("copy.db")).read(0)).toMatchObject({ changes: [["Cursor/a", "1"]] });
  });

  it("that is deleted while it is open takes no more commits", async () => {
    const file = scratch()("berth.db");
    const store = SqliteStore.open(file);
    await store.commit(0, [["Cursor/a", "1"]]);
    rmSync(file);
    await expect(store.commit(1, [["Cursor/a", "2"]])).rejects.toThrow(/deleted while in use/);
    await store.close();
  });

  it("is the only file after a close, and is told from a folder", async () => {
    const folder = dirname(await filled());
    expect(readdirSync(folder)).toEqual(["berth.db"]);
    expect(() => SqliteStore.open(folder)).toThrow(/is a folder/);
  });

  it("stays in proportion to its contents, however much was written", async () => {
    const file = scratch()("berth.db");
    const store = SqliteStore.open(file);
    for (let n = 0; n < 400; n++) await store.commit(n, [["key", `${n}`.repeat(20_000)]]);
    await store.close();
    expect(statSync(file).size).toBeLessThan(3_000_000);
  });

  it("is not made by a reader", () => {
    expect(() => SqliteStore.open(scratch()("none.db"), { create: false })).toThrow(/no data file/);
  });
});
