// A hold as it is kept in the API server. This is a stored format.
import type { PortRange } from "./range.ts";
import { annotationFields, type ServiceObject } from "./service-object.ts";

export const holdLabel = "berth.dev/hold";
export const holdAnnotation = "berth.dev/hold";
export const holdVersion = 1;
export const holdPrefix = "berth-hold-";

/**
 * Each port has one possible hold, that of its block. So any two writers of a port meet on one object's
 * version check, and no hold grows past the size at which writing it gets slow.
 */
const blockSize = 64;

/** A port that was let out of its hold for one Service. */
export interface HandOver {
  readonly port: number;
  /** `namespace/name`. For a name yet to be generated: its prefix, `*` and the ID of the request. */
  readonly owner: string;
  /** Milliseconds since 1970. Until then nobody holds the port again, or hands it to another. */
  readonly until: number;
  /** Whether the hold had the port. If so, any other Service found on it took it in the gap. */
  readonly wasHeld: boolean;
}

export interface Hold {
  readonly version: number;
  /** The ledger sequence that its last writer had seen. */
  readonly sequence: number;
  readonly ports: ReadonlySet<number>;
  readonly handOvers: ReadonlyMap<number, HandOver>;
}

export function blockOf(port: number): PortRange {
  const first: number = port - (port % blockSize);
  return { first, last: first + blockSize - 1 };
}

export function holdNameOf(port: number): string {
  return `${holdPrefix}${blockOf(port).first}`;
}

/** The block that a hold of this name covers. */
export function blockNamed(name: string): PortRange | undefined {
  if (!name.startsWith(holdPrefix)) return undefined;
  const first = Number(name.slice(holdPrefix.length));
  return first >= 0 && first <= 65_535 && holdNameOf(first) === name ? blockOf(first) : undefined;
}

/** Give Berth's namespace where it is known: anyone can put the label on a Service of their own. */
export function isHold({ metadata }: ServiceObject, holdNamespace?: string): boolean {
  const placed: boolean = holdNamespace
    ? metadata.namespace === holdNamespace
    : metadata.labels?.[holdLabel] === "true";
  return placed && blockNamed(metadata.name) !== undefined;
}

function isHandOver(record: Partial<HandOver> | null): record is HandOver {
  return Number.isInteger(record?.port) && typeof record?.owner === "string" && Number.isFinite(record.until);
}

export function readHold({ metadata, spec }: ServiceObject): Hold {
  const { version, sequence, handOvers } = annotationFields(metadata, holdAnnotation);
  const records: HandOver[] = Array.isArray(handOvers) ? handOvers.filter(isHandOver) : [];
  return {
    version: typeof version === "number" ? version : holdVersion,
    sequence: typeof sequence === "number" ? sequence : 0,
    ports: new Set(spec?.ports?.flatMap(({ nodePort }) => nodePort || [])),
    handOvers: new Map(records.map((record) => [record.port, record])),
  };
}

export function writeHoldAnnotation({ sequence, handOvers }: Omit<Hold, "version">): string {
  return JSON.stringify({ version: holdVersion, sequence, handOvers: [...handOvers.values()] });
}

/** Whether a hand-over is meant for the Service with this key. */
export function isHandedTo({ owner }: HandOver, key: string): boolean {
  const star: number = owner.indexOf("*");
  return star < 0 ? key === owner : key.startsWith(owner.slice(0, star));
}
