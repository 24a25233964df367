import { constants, deflateRawSync, inflateRawSync } from "node:zlib";

/** The journal after the last segment, kept in the head. */
export interface Tail {
  readonly journal: Buffer;
  /** A raw deflate stream with no final block, so that more can be added to it. */
  readonly packed: Buffer;
}

export const emptyTail: Tail = { journal: Buffer.alloc(0), packed: Buffer.alloc(0) };

/** etcd keeps every version of the head for minutes, so it must stay small. */
const limit = { packedBytes: 4096, journalBytes: 96 * 1024 } as const;
const open = { finishFlush: constants.Z_SYNC_FLUSH } as const;

/** Packs only the new entry, against the end of the journal. Undefined if the result is too large for the head. */
export function extendTail(tail: Tail, entry: Buffer): Tail | undefined {
  if (tail.journal.length + entry.length > limit.journalBytes) return undefined;
  const dictionary: Buffer = tail.journal.subarray(-1024);
  const more: Buffer = deflateRawSync(entry, {
    ...open,
    dictionary,
    windowBits: 12,
    memLevel: 5,
    chunkSize: 2048,
  });
  if (tail.packed.length + more.length > limit.packedBytes) return undefined;
  return { journal: Buffer.concat([tail.journal, entry]), packed: Buffer.concat([tail.packed, more]) };
}

export function unpackTail(packed: Buffer): Tail {
  return { journal: inflateRawSync(packed, open), packed };
}
