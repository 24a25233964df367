// The annotation in which Berth notes its entries on an object that it shares with others. It is a stored format,
// and is written in the same request as the entries, so that no crash can part them.
import type { KubeObject } from "@berth/kube/objects";
import { Type } from "typebox";
import { Check } from "typebox/value";

export interface Mark {
  /** The forward, as `namespace/name`. */
  readonly forward: string;
  readonly nodePort?: number | undefined;
  /** See `Entry`. The next write for the forward confirms it. */
  readonly provisional?: boolean;
}

/** By port and protocol, such as `5432/TCP`. */
export type Marks = Map<string, Mark>;

export const marksAnnotation = "berth.dev/forwards";

const stored = Type.Object({
  version: Type.Literal(1),
  ports: Type.Record(
    Type.String(),
    Type.Object({
      forward: Type.String(),
      nodePort: Type.Optional(Type.Integer()),
      provisional: Type.Optional(Type.Boolean()),
    }),
  ),
});

/** Marks that cannot be read count as none. That is safe: entries that say what the ledger says are marked again. */
export function marksOf(object: KubeObject | undefined): Marks {
  try {
    const parsed: unknown = JSON.parse(object?.metadata.annotations?.[marksAnnotation] ?? "null");
    return new Map(Check(stored, parsed) ? Object.entries(parsed.ports) : []);
  } catch {
    return new Map();
  }
}

/** Undefined when there are none, so that nothing is left behind. */
export function marksText(marks: Marks): string | undefined {
  const ports: [string, Mark][] = [...marks].toSorted(([a], [b]) => (a < b ? -1 : 1));
  return marks.size > 0 ? JSON.stringify({ version: 1, ports: Object.fromEntries(ports) }) : undefined;
}
