import { type Head, nonce, type Segment } from "./head.ts";
import { compact } from "./journal.ts";
import type { Segments } from "./segments.ts";

export type Compaction = NonNullable<Head["compaction"]>;

const fewestJoined = 8;

/**
 * The compaction that a head should register, if any. A segment is joined with the newer ones once they
 * outweigh it, so both the number of segments and the times a record is rewritten grow with the logarithm of the size.
 */
export function planCompaction({ segments, compaction, turn }: Head): Compaction | undefined {
  // Another's is taken over only when the list has doubled, so that a slow one is not restarted for ever.
  if (compaction && segments.length < compaction.until * 2) return undefined;
  let from: number = segments.length;
  let newer = 0;
  for (const [at, { size }] of [...segments.entries()].reverse()) {
    if (size <= newer) from = at;
    newer += size;
  }
  return segments.length - from < fewestJoined
    ? undefined
    : { name: `${turn}-${nonce()}`, from, until: segments.length };
}

/** Writes the segment that `head` registered. Returns the edit that puts it in a later head, unless taken over. */
export async function runCompaction(
  store: Segments,
  head: Head,
): Promise<(later: Head) => Partial<Head> | undefined> {
  const { name, from, until } = head.compaction!;
  const joined: Segment[] = head.segments.slice(from, until);
  // Recent removals are kept even in the oldest segment, so that a reader just behind need not start afresh.
  const floor: number = from === 0 ? joined[0]!.to : head.floor;
  const journals: string[] = await Promise.all(joined.map((segment) => store.read(head.id, segment)));
  const segment: Segment = await store.write(
    head.id,
    name,
    joined.at(-1)!.to,
    await compact(journals, floor),
  );
  return ({ compaction, segments }) =>
    compaction?.name === name
      ? { segments: segments.toSpliced(from, until - from, segment), floor, compaction: undefined }
      : undefined;
}
