import { type Change, type Delta, foldChanges, Ledger, type Store } from "@berth/core/ledger";
import { describe, expect, it, onTestFinished } from "vitest";

/** Makes a new, empty ledger, and returns a function that opens one more Store on it. */
export type StoreFactory = () => Promise<() => Promise<Store>>;

/** A store's contents as a ledger would come to know them. */
class Reader {
  sequence = 0;
  contents = new Map<string, string>();
  readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  async catchUp(): Promise<Map<string, string>> {
    const { sequence, whole, changes }: Delta = await this.store.read(this.sequence);
    expect(sequence).toBeGreaterThanOrEqual(this.sequence);
    this.sequence = sequence;
    return (this.contents = foldChanges(changes, whole ? new Map() : this.contents));
  }

  /** Commits on the newest sequence, which a store's own upkeep may move. */
  async write(changes: readonly Change[]): Promise<void> {
    while (!(await this.store.commit(this.sequence, changes))) await this.catchUp();
    this.sequence++;
    foldChanges(changes, this.contents);
  }
}

/** What every Store must do. Call it at the top level of a test file, or inside a `describe`. */
export function storeConformance(name: string, create: StoreFactory): void {
  async function start(): Promise<() => Promise<Reader>> {
    const open = await create();
    return async () => {
      const reader = new Reader(await open());
      onTestFinished(() => reader.store.close());
      await reader.catchUp();
      return reader;
    };
  }

  describe(`the ${name} store`, () => {
    it("starts empty", async () => {
      const reader: Reader = await (await start())();
      expect(reader.contents.size).toBe(0);
    });

    it("shows a commit to a store opened before it and to one opened after", async () => {
      const open = await start();
      const [writer, early] = [await open(), await open()];
      await writer.write([
        ["a", "1"],
        ["b", "2"],
      ]);
      await writer.write([
        ["a", null],
        ["b", "3"],
        ["c", ""],
      ]);
      const expected = new Map([
        ["b", "3"],
        ["c", ""],
      ]);
      expect(await early.catchUp()).toEqual(expected);
      expect((await open()).contents).toEqual(expected);
    });

    it("reports nothing to a reader that is up to date", async () => {
      const writer: Reader = await (await start())();
      await writer.write([["a", "1"]]);
      expect(await writer.store.read(writer.sequence)).toMatchObject({ whole: false, changes: [] });
    });

    it("refuses a commit on an old sequence, and writes none of it", async () => {
      const open = await start();
      const [first, second] = [await open(), await open()];
      await first.write([["a", "first"]]);
      expect(
        await second.store.commit(second.sequence, [
          ["a", "second"],
          ["b", "second"],
        ]),
      ).toBe(false);
      expect(await second.catchUp()).toEqual(new Map([["a", "first"]]));
    });

    it("lets one of several racing commits win", async () => {
      const open = await start();
      const racers: Reader[] = [await open(), await open(), await open(), await open()];
      for (let round = 0; round < 5; round++) {
        for (const racer of racers) await racer.catchUp();
        const won: boolean[] = await Promise.all(
          racers.map(({ store, sequence }, index) => store.commit(sequence, [[`${round}/${index}`, "won"]])),
        );
        expect(won.filter(Boolean)).toHaveLength(1);
        const keys: string[] = [...(await racers[0]!.catchUp()).keys()].filter((key) =>
          key.startsWith(`${round}/`),
        );
        expect(keys).toEqual([`${round}/${won.indexOf(true)}`]);
      }
    });

    it("keeps any text as it is", async () => {
      const open = await start();
      const text: string = JSON.stringify("é 🚢 \u2028 \0 \n '\"; DROP TABLE --").repeat(20_000);
      await (await open()).write([["k'é\"y/🚢", text]]);
      expect((await open()).contents.get("k'é\"y/🚢")).toBe(text);
    });

    it("takes a batch of several megabytes whole", async () => {
      const open = await start();
      const changes: Change[] = Array.from({ length: 20_000 }, (_, n) => [
        `key/${n}`,
        crypto.randomUUID().repeat(4),
      ]);
      await (await open()).write(changes);
      expect([...(await open()).contents]).toEqual(changes);
    });

    it("brings a reader up to date however far behind it is, removals included", async () => {
      const open = await start();
      const [writer, sleeper, follower] = [await open(), await open(), await open()];
      await writer.write([
        ["gone", "1"],
        ["kept", "1"],
      ]);
      await sleeper.catchUp();
      await writer.write([["gone", null]]);
      for (let round = 0; round < 150; round++) {
        const padding: string = "x".repeat(round % 3 === 0 ? 4000 : 10);
        await writer.write(
          Array.from({ length: 16 }, (_, n) => [
            `key/${(round * 7 + n) % 50}`,
            n % 5 ? `${round}${padding}` : null,
          ]),
        );
        if (round % 10 === 0) expect(await follower.catchUp()).toEqual(writer.contents);
      }
      expect(await sleeper.catchUp()).toEqual(writer.contents);
      expect((await open()).contents).toEqual(writer.contents);
    });

    it("gives no value twice to ledgers that share it", async () => {
      const open = await create();
      const ledgers: Ledger[] = [await Ledger.open(await open()), await Ledger.open(await open())];
      for (const ledger of ledgers) onTestFinished(() => ledger.close());
      await ledgers[0]!.configure({
        pools: [{ name: "ports", spec: { type: "Port", ranges: ["1000-1119"] } }],
      });

      const granted = await Promise.all(
        Array.from({ length: 24 }, async (_, client) => {
          const values: unknown[] = [];
          for (let n = 0; n < 5; n++) {
            const order = { namespace: "default", name: `c${client}-${n}`, requests: [{ pool: "ports" }] };
            values.push((await ledgers[(client + n) % 2]!.claim(order)).claim.allocations[0]!.values[0]);
          }
          return values;
        }),
      );
      expect(new Set(granted.flat()).size).toBe(120);
    });
  });
}
