import { BerthError, messageOf } from "@berth/core/errors";
import Database from "libsql";

export type Connection = Database.Database;

/** "Brth", so that Berth never writes into another program's database. */
const applicationId = 0x42_72_74_68;
const formatVersion = 1;
const busyTimeoutMs = 5000;
/** Bytes. A journal that is kept between commits saves making it anew for each. */
const journalKept = 2 ** 18;

export function damaged(file: string, cause: string): BerthError {
  const wayOut = 'Berth has not changed it. Move it away and restore a backup with "berth import".';
  return new BerthError("damaged", `The data file ${file} is damaged: ${cause}. ${wayOut}`);
}

/** SQLite's error as Berth's. */
export function explain(file: string, error: unknown): BerthError {
  if (error instanceof BerthError) return error;
  const cause: string = messageOf(error);
  if (/malformed|not a database|no such (table|column)/.test(cause)) return damaged(file, cause);
  if (/^SQLITE_(READONLY_DBMOVED|IOERR_FSTAT)$/.test(String((error as { code?: unknown }).code)))
    return damaged(file, "it was moved, replaced or deleted while in use");
  return new BerthError("unavailable", `Cannot use the data file ${file}: ${cause}.`, {
    cause: error,
    retryAfterSeconds: 1,
  });
}

/** Runs `work` in a transaction. One that writes takes the file's write lock first. */
export function transaction<T>(connection: Connection, mode: "DEFERRED" | "IMMEDIATE", work: () => T): T {
  connection.exec(`BEGIN ${mode}`);
  try {
    const result: T = work();
    connection.exec("COMMIT");
    return result;
  } catch (error) {
    // SQLite rolls back by itself on some errors, such as a full disk.
    if (connection.inTransaction) connection.exec("ROLLBACK");
    throw error;
  }
}

/** Checks whose file this is and its format, and returns whether it is still blank. */
function isBlank(connection: Connection, file: string): boolean {
  const [id, version, tables] = connection
    .prepare(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version",
    )
    .raw()
    .all()[0] as [number, number, number];
  if (id === 0 && tables === 0) return true;
  if (id !== applicationId) {
    throw new BerthError(
      "damaged",
      `The data file ${file} is another program's database. Give --data another path.`,
    );
  }
  if (version !== formatVersion) {
    const message = `The data file ${file} has format ${version}, and this Berth reads format ${formatVersion}. Use the release that wrote it, or a newer one.`;
    throw new BerthError("damaged", message);
  }
  return false;
}

/**
 * Opens a data file, and makes its tables if it is new. Every commit is in the file itself, and synced, before it
 * returns. With a write-ahead log, the file alone would pass for a whole ledger that lacks the newest claims.
 */
export function connect(file: string): Connection {
  const connection: Connection = new Database(file);
  try {
    connection.exec(
      `PRAGMA busy_timeout = ${busyTimeoutMs}; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON`,
    );
    if (isBlank(connection, file)) {
      transaction(connection, "IMMEDIATE", () => {
        if (!isBlank(connection, file)) return;
        connection.exec(`
          CREATE TABLE head (sequence INTEGER NOT NULL, snapshot INTEGER NOT NULL, snapshot_size INTEGER NOT NULL, log_size INTEGER NOT NULL) STRICT;
          CREATE TABLE batches (sequence INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, changes TEXT NOT NULL) STRICT;
          INSERT INTO head VALUES (0, 0, 0, 0);
          PRAGMA application_id = ${applicationId};
          PRAGMA user_version = ${formatVersion};`);
      });
    }
    connection.exec(`PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = ${journalKept}`);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}
