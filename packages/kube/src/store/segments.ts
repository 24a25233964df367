import { promisify } from "node:util";
import { deflateRaw, inflateRaw } from "node:zlib";
import type { BerthError } from "@berth/core/errors";
import { LRUCache } from "lru-cache";
import type { Connection } from "../connection/index.ts";
import { type ConfigMap, configMaps, type Metadata } from "../objects/index.ts";
import { damaged, hashOf, type Head, headName, type Segment } from "./head.ts";

/** Half of what a ConfigMap may hold. */
const partBytes = 512 * 1024;
const call = { timeoutMs: 10_000 } as const;

export const partLabel = "berth.dev/ledger";

function partNames(id: string, { name, parts }: Pick<Segment, "name" | "parts">): string[] {
  return Array.from({ length: parts }, (_, part) => `${headName}-${id}-${name}-${part}`);
}

/** The immutable ConfigMaps that hold a ledger's segments. */
export class Segments {
  readonly #connection: Connection;
  readonly #namespace: string;
  /** By hash. Spares a compaction from reading back what this process has just written. */
  readonly #recent: LRUCache<string, string> = new LRUCache({
    maxSize: 2 ** 21,
    sizeCalculation: ({ length }) => length + 1,
  });
  /** The UID of each part that was seen whole. Its contents can change only with its UID. */
  #sound: Map<string, string | undefined> = new Map();

  constructor(connection: Connection, namespace: string) {
    this.#connection = connection;
    this.#namespace = namespace;
  }

  async write(id: string, name: string, to: number, journal: string): Promise<Segment> {
    const packed: Buffer = await promisify(deflateRaw)(journal, { level: 3 });
    const parts: number = Math.ceil(packed.length / partBytes);
    for (const [at, part] of partNames(id, { name, parts }).entries()) {
      const object: ConfigMap = {
        metadata: { namespace: this.#namespace, name: part, labels: { [partLabel]: "segment" } },
        immutable: true,
        binaryData: { journal: packed.toString("base64", at * partBytes, (at + 1) * partBytes) },
      };
      const { metadata } = await this.#connection.create(configMaps, object, {
        timeoutMs: packed.length < 65_536 ? 3000 : call.timeoutMs,
        metadataOnly: true,
      });
      this.#sound.set(part, metadata.uid);
    }
    const hash: string = hashOf(packed);
    this.#recent.set(hash, journal);
    return { name, to, size: journal.length, parts, hash };
  }

  /** Throws `damaged` for a missing part too. That is true only if a fresh head still names the segment. */
  async read(id: string, segment: Segment): Promise<string> {
    return (
      this.#recent.get(segment.hash) ??
      (await promisify(inflateRaw)(await this.#fetch(id, segment))).toString()
    );
  }

  /** The parts of every ledger that was ever in the namespace. */
  async list(): Promise<Metadata[]> {
    const selection = {
      namespace: this.#namespace,
      labelSelector: `${partLabel}=segment`,
      metadataOnly: true,
    };
    return (await this.#connection.list(configMaps, { ...selection, ...call })).map(
      ({ metadata }) => metadata,
    );
  }

  /** Throws like `read` unless all the head's segments are whole. It reads only those that `listed` casts doubt on. */
  async verify(head: Head, listed: readonly Metadata[]): Promise<void> {
    const uids: Map<string, string | undefined> = new Map(listed.map(({ name, uid }) => [name, uid]));
    const sound = (part: string): boolean => uids.has(part) && uids.get(part) === this.#sound.get(part);
    for (const segment of head.segments)
      if (!partNames(head.id, segment).every(sound)) await this.#fetch(head.id, segment);
    const named: string[] = head.segments.flatMap((segment) => partNames(head.id, segment));
    this.#sound = new Map(named.map((part) => [part, this.#sound.get(part)]));
  }

  /**
   * The parts that no head can still come to name. A later head adds only segments of a later turn,
   * or the one registered as a compaction, so this holds however old `head` is.
   */
  unused(head: Head, listed: readonly Metadata[]): Metadata[] {
    const needed: Set<string | undefined> = new Set([
      head.compaction?.name,
      ...head.segments.map(({ name }) => name),
    ]);
    return listed.filter(({ name }) => {
      const [id, turn, nonce] = name.slice(headName.length + 1).split("-");
      return id === head.id && Number(turn) <= head.turn && !needed.has(`${turn}-${nonce}`);
    });
  }

  async remove(parts: readonly Metadata[]): Promise<void> {
    for (const part of parts) await this.#connection.delete(configMaps, part, call);
  }

  async #fetch(id: string, segment: Segment): Promise<Buffer> {
    const names: string[] = partNames(id, segment);
    const fault = (text: string): BerthError => damaged(this.#namespace, `the ConfigMap ${text}`);
    const objects: ConfigMap[] = [];
    for (const name of names) {
      const object: ConfigMap | undefined = await this.#connection.get(
        configMaps,
        { namespace: this.#namespace, name },
        call,
      );
      if (!object) throw fault(`${name} is missing`);
      objects.push(object);
    }
    const packed: Buffer = Buffer.concat(
      objects.map(({ binaryData }) => Buffer.from(binaryData?.journal ?? "", "base64")),
    );
    if (hashOf(packed) !== segment.hash) throw fault(`${names.join(" or ")} does not match its hash`);
    for (const { metadata } of objects) this.#sound.set(metadata.name, metadata.uid);
    return packed;
  }
}
