import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { Ledger } from "@berth/core/ledger";
import { SqliteStore } from "@berth/sqlite";
import { output } from "@berth/testing/child";
import { berth } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { expect, test } from "vitest";
import { formatBackup, parseBackup } from "../src/backup/file.ts";

async function dataFile(path: string, claims: Record<string, number>) {
  const ledger = await Ledger.open(SqliteStore.open(path));
  await ledger.configure({ pools: [{ name: "p", spec: { type: "Port", ranges: ["1-99"] } }] });
  for (const [name, value] of Object.entries(claims))
    await ledger.claim({ namespace: "a", name, requests: [{ pool: "p", value }] });
  await ledger.close();
  return path;
}

async function claimsIn(path: string) {
  const ledger = await Ledger.open(SqliteStore.open(path, { create: false }));
  await ledger.close();
  return Object.fromEntries(
    [...ledger.view.claims({ kind: "Claim" })].map(({ name, allocations }) => [
      name,
      allocations[0]!.values[0],
    ]),
  );
}

test("a ledger moves through a pipe, and importing it again changes nothing", async () => {
  const file = scratch();
  const { stdout: input } = await berth([
    "export",
    "--data",
    await dataFile(file("from.db"), { x: 1, y: 2 }),
  ]);
  const args = ["import", "--data", file("to.db"), "-o", "json"];
  expect(JSON.parse((await berth([...args, "--dry-run"], { input })).stdout)).toMatchObject({ restored: 2 });
  expect(existsSync(file("to.db"))).toBe(false);
  await berth(args, { input });
  expect(JSON.parse((await berth(args, { input })).stdout)).toEqual({
    clashes: [],
    restored: 0,
    unchanged: 2,
  });
  expect(await claimsIn(file("to.db"))).toEqual({ x: 1, y: 2 });
});

test("an import reports every clash, and writes nothing", async () => {
  const file = scratch();
  await berth([
    "export",
    file("backup.json"),
    "--data",
    await dataFile(file("from.db"), { x: 1, y: 2, z: 3 }),
  ]);
  const { code, stdout } = await berth([
    "import",
    "-f",
    file("backup.json"),
    "--data",
    await dataFile(file("to.db"), { other: 1, y: 9 }),
  ]);
  expect([code, stdout]).toEqual([
    1,
    "Claim/a/x: 1 is held by Claim a/other.\nClaim/a/y: holds 9 in the ledger and 2 in the backup.\n",
  ]);
  expect(await berth(["import", file("backup.json"), "--data", file("to.db"), "--dry-run"])).toMatchObject({
    code,
    stdout,
  });
  expect(await claimsIn(file("to.db"))).toEqual({ other: 1, y: 9 });
  expect(statSync(file("backup.json")).mode & 0o077).toBe(0);
});

test("an export replaces an earlier backup, but no other file, and never with nothing", async () => {
  const file = scratch();
  const data = await dataFile(file("berth.db"), { x: 1 });
  const run = async (to: string, from = data) => (await berth(["export", to, "--data", from])).code;
  expect([
    await run(file("backup.json")),
    await run(file("backup.json")),
    await run(data),
    await run(file("backup.json"), file("typo.db")),
  ]).toEqual([0, 0, 2, 2]);
  expect(await claimsIn(data)).toEqual({ x: 1 });
  expect(readFileSync(file("backup.json"), "utf8")).toContain("Claim/a/x");
  expect(existsSync(file("typo.db"))).toBe(false);
});

test("an export to a pipe's name is refused, and does not wait on it", async () => {
  const file = scratch();
  await output("mkfifo", [file("pipe")]);
  expect(await berth(["export", file("pipe"), "--data", await dataFile(file("berth.db"), {})])).toMatchObject(
    {
      code: 2,
      stderr: expect.stringContaining("not a file"),
    },
  );
});

test.each(["export", "import", "audit", "who 80", "repair", "uninstall"])(
  "berth %s does not take the kubeconfig's cluster for the one of --server",
  async (words) => {
    const input = formatBackup([], new Date(0));
    expect(await berth([...words.split(" "), "--server", "http://127.0.0.1:1"], { input })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("does not call"),
    });
  },
);

test("a backup survives a byte-order mark, other line ends and indenting; a damaged data file is left alone", async () => {
  const file = scratch();
  const { stdout } = await berth(["export", "--data", await dataFile(file("from.db"), { x: 1 })]);
  writeFileSync(
    file("backup.json"),
    `\uFEFF${JSON.stringify(JSON.parse(stdout), null, 2).replaceAll("\n", "\r\n")}`,
  );
  await berth(["import", file("backup.json"), "--data", file("to.db")]);
  expect(await claimsIn(file("to.db"))).toEqual({ x: 1 });

  const { code, stderr } = await berth([
    "import",
    file("backup.json"),
    "--data",
    file("bad.db", "x".repeat(8192)),
  ]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Move it away")]);
});

const good = formatBackup([["Cursor/p/Port/", 7]], new Date(0));

test.each([
  ["", "is empty"],
  [good.slice(0, -5), "cut short"],
  ["null", "was not written by"],
  [good.replace('"version":1', '"version":2'), "has format 2"],
  [good.replace(",7]", ",8]"), "checksum"],
])("a bad backup is refused (%#)", (text, cause) => {
  expect(() => parseBackup("backup.json", text)).toThrow(cause);
});
