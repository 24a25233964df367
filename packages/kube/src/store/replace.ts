import { BerthError } from "@berth/core/errors";
import type { Change } from "@berth/core/ledger";
import { type Connection, hasStatus } from "../connection/index.ts";
import { type ConfigMap, configMaps, type Metadata } from "../objects/index.ts";
import { headObject, noNamespace } from "./head-object.ts";
import { emptyHead, type Head, headName, nextHead, nonce, type Segment } from "./head.ts";
import { journalOf } from "./journal.ts";
import { type Marker, readMarker, writeMarker } from "./marker.ts";
import { Segments } from "./segments.ts";

/**
 * Puts a new ledger with these contents, at sequence 1, in place of whatever the namespace has, in one step.
 * It is for a ledger that is lost or damaged. Running stores take the new one up by themselves.
 */
export async function replaceLedger(
  connection: Connection,
  namespace: string,
  changes: Iterable<Change>,
): Promise<void> {
  const segments: Segments = new Segments(connection, namespace);
  const marker: Marker | undefined = await readMarker(connection, namespace);
  const before: ConfigMap | undefined = await connection.get(configMaps, { namespace, name: headName });
  const leftovers: Metadata[] = await segments.list();
  const empty: Head = emptyHead();
  const raced = (): BerthError =>
    new BerthError("unavailable", "Someone else changed the ledger during the import. Try again.");
  try {
    const segment: Segment = await segments.write(empty.id, `1-${nonce()}`, 1, journalOf(1, changes));
    const object: ConfigMap = headObject(
      namespace,
      nextHead(empty, { sequence: 1, segments: [segment] }),
      before?.metadata,
    );
    await (before ? connection.replace(configMaps, object) : connection.create(configMaps, object));
  } catch (error) {
    if (hasStatus(error, 404)) throw noNamespace(namespace, error);
    throw hasStatus(error, 409) ? raced() : error;
  }
  const spec: Marker["spec"] = { namespace, id: empty.id };
  // Where there was no marker, a running store may have made this one already.
  if (
    !(await writeMarker(connection, spec, marker)) &&
    (await readMarker(connection, namespace))?.spec.id !== spec.id
  )
    throw raced();
  await segments.remove(leftovers);
}
