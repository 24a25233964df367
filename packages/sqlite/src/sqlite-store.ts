import { mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { crc32 } from "node:zlib";
import { BerthError } from "@berth/core/errors";
import {
  type Change,
  decodeChanges,
  type Delta,
  encodeChanges,
  foldChanges,
  type Store,
} from "@berth/core/ledger";
import { connect, type Connection, damaged, explain, transaction } from "./database.ts";

/** `snapshot` is the sequence of the first row, which holds the whole contents at that point; 0 if there is none. */
type Head = [sequence: number, snapshot: number, snapshotSize: number, logSize: number];
type Row = [sequence: number, checksum: number, changes: string];
type Statement = ReturnType<Connection["prepare"]>;

/** The log is folded into a snapshot when it outgrows both this and twice the last snapshot. */
const leastLogSize = 2 ** 21;
const pageSize = 4096;

/**
 * The embedded Store: a log of checksummed batches in one SQLite file, which several processes may share.
 * A row for each batch, not for each claim, makes a commit cost two pages however many claims it holds.
 */
export class SqliteStore implements Store {
  readonly #file: string;
  readonly #connection: Connection;
  readonly #head: Statement;
  readonly #setHead: Statement;
  readonly #since: Statement;
  readonly #append: Statement;
  #closed = false;

  private constructor(file: string) {
    this.#file = file;
    const connection: Connection = (this.#connection = connect(file));
    this.#head = connection.prepare("SELECT sequence, snapshot, snapshot_size, log_size FROM head").raw();
    this.#setHead = connection.prepare(
      "UPDATE head SET sequence = ?, snapshot = ?, snapshot_size = ?, log_size = ?",
    );
    this.#since = connection
      .prepare("SELECT sequence, checksum, changes FROM batches WHERE sequence > ? ORDER BY sequence")
      .raw();
    this.#append = connection.prepare("INSERT INTO batches VALUES (?, ?, ?)");
  }

  /** Opens the file at `path`. Unless `create` is false, a missing one is made, with its folder. */
  static open(path: string, { create = true }: { create?: boolean } = {}): SqliteStore {
    // An absolute path, so that SQLite never reads it as ":memory:" or a URL.
    const file: string = resolve(path);
    try {
      const size = (name: string): number | undefined => statSync(name, { throwIfNoEntry: false })?.size;
      // A journal with a page in it is of a file that had contents, and was not closed.
      if ((size(`${file}-journal`) ?? 0) > pageSize && !size(file))
        throw damaged(file, `it is missing or empty, but ${file}-journal is there`);
      if (!create && size(file) === undefined)
        throw new BerthError("not-found", `There is no data file at ${file}.`);
      if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
        throw new BerthError("invalid", `${file} is a folder. Give --data the path of a file in it.`);
      mkdirSync(dirname(file), { recursive: true });
      return new SqliteStore(file);
    } catch (error) {
      throw explain(file, error);
    }
  }

  read(since: number): Promise<Delta> {
    return this.#in("DEFERRED", (head) => {
      const [sequence, snapshot] = head;
      if (sequence < since) throw damaged(this.#file, `it went back from sequence ${since} to ${sequence}`);
      return {
        sequence,
        whole: since < snapshot,
        changes: sequence === since ? [] : this.#changes(head, since),
      };
    });
  }

  commit(base: number, changes: readonly Change[]): Promise<boolean> {
    return this.#in("IMMEDIATE", (head) => {
      const [sequence, snapshot, snapshotSize, logSize] = head;
      if (sequence !== base) return false;
      let text: string = encodeChanges(changes);
      if (logSize > Math.max(leastLogSize, 2 * snapshotSize)) {
        text = encodeChanges(foldChanges(changes, foldChanges(this.#changes(head, 0))));
        this.#connection.exec("DELETE FROM batches");
        this.#setHead.run([base + 1, base + 1, text.length, 0]);
      } else {
        this.#setHead.run([base + 1, snapshot, snapshotSize, logSize + text.length]);
      }
      this.#append.run([base + 1, crc32(text), text]);
      return true;
    });
  }

  close(): Promise<void> {
    if (!this.#closed) {
      this.#closed = true;
      // Deletes the journal, unless another process is writing.
      this.#connection.exec("PRAGMA journal_mode = DELETE");
      this.#connection.close();
    }
    return Promise.resolve();
  }

  #changes([sequence, snapshot]: Head, since: number): Change[] {
    const first: number = Math.max(since + 1, snapshot);
    const rows = this.#since.all([first - 1]) as Row[];
    if (rows.length !== sequence - first + 1) throw damaged(this.#file, "some of its batches are missing");
    for (const [at, checksum, text] of rows) {
      if (crc32(text) !== checksum) throw damaged(this.#file, `batch ${at} does not match its checksum`);
    }
    return decodeChanges(rows.map(([, , text]) => text).join(""));
  }

  #in<T>(mode: "DEFERRED" | "IMMEDIATE", work: (head: Head) => T): Promise<T> {
    try {
      return Promise.resolve(
        transaction(this.#connection, mode, () => {
          const head = this.#head.get([]) as Head | undefined;
          if (!head) throw damaged(this.#file, "its head is missing");
          return work(head);
        }),
      );
    } catch (error) {
      return Promise.reject(explain(this.#file, error));
    }
  }
}
