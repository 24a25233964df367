// The head is the one object of a ledger that changes. docs/storage.md describes this stored format.
import { createHash, randomBytes } from "node:crypto";

import { BerthError } from "@berth/core/errors";
import type { ConfigMap } from "../objects/index.ts";
import { emptyTail, type Tail, unpackTail } from "./tail.ts";

export const headName = "berth-ledger";
const format = "1";

/** A stretch of the journal, kept outside the head. */
export interface Segment {
  /** The turn of the head that first named or registered it, and a nonce. */
  readonly name: string;
  /** The last sequence that it covers. */
  readonly to: number;
  /** The length of its journal. */
  readonly size: number;
  /** How many objects it is cut into. */
  readonly parts: number;
  readonly hash: string;
}

export interface Head {
  readonly id: string;
  /** Counts the head's writes: commits and upkeep alike. */
  readonly turn: number;
  readonly sequence: number;
  /** Removals up to this sequence are forgotten, so a reader from before it must start afresh. */
  readonly floor: number;
  /** Nonces of the latest writes, newest first, by which a writer that got no answer finds out. */
  readonly writes: readonly string[];
  readonly segments: readonly Segment[];
  /** A segment being made to replace `segments[from..until)`. Registered here, it is safe from removal. */
  readonly compaction?: { readonly name: string; readonly from: number; readonly until: number } | undefined;
  /** The relay address of the preferred writer. */
  readonly writer?: string | undefined;
  readonly tail: Tail;
}

export const nonce = (): string => randomBytes(4).toString("hex");

export function hashOf(...pieces: (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("base64url").slice(0, 16);
}

export function damaged(namespace: string, fault: string): BerthError {
  const wayOut = 'Put the object back, or restore a backup with "berth import".';
  return new BerthError(
    "damaged",
    `The ledger in the namespace ${namespace} is damaged: ${fault}. ${wayOut}`,
  );
}

export function emptyHead(): Head {
  return { id: nonce(), turn: 0, sequence: 0, floor: 0, writes: [], segments: [], tail: emptyTail };
}

export function nextHead(head: Head, edits: Partial<Head>): Head {
  return { ...head, ...edits, turn: head.turn + 1, writes: [nonce(), ...head.writes.slice(0, 7)] };
}

export function encodeHead({ tail: { packed }, segments, ...rest }: Head): Omit<ConfigMap, "metadata"> {
  const rows = segments.map(({ name, to, size, parts, hash }) => [name, to, size, parts, hash]);
  const head: string = JSON.stringify({ ...rest, segments: rows });
  return {
    data: { format, head, hash: hashOf(head, packed) },
    binaryData: { tail: packed.toString("base64") },
  };
}

export function decodeHead({ metadata, data = {}, binaryData }: ConfigMap): Head {
  const packed: Buffer = Buffer.from(binaryData?.tail ?? "", "base64");
  if (Number(data.format) > Number(format)) {
    const message = `The ledger in the namespace ${metadata.namespace} has format ${data.format}, and this Berth reads format ${format}. Upgrade Berth.`;
    throw new BerthError("unavailable", message);
  }
  if (data.format !== format || !data.head || data.hash !== hashOf(data.head, packed)) {
    throw damaged(metadata.namespace!, `the ConfigMap ${headName} does not match its hash`);
  }
  const stored = JSON.parse(data.head) as Omit<Head, "segments"> & {
    segments: [string, number, number, number, string][];
  };
  return {
    ...stored,
    segments: stored.segments.map(([name, to, size, parts, hash]) => ({ name, to, size, parts, hash })),
    tail: unpackTail(packed),
  };
}
