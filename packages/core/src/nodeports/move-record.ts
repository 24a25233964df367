// What Berth notes on a Service that it has changed. This is a stored format.
import { annotationFields, type ObjectMetadata } from "./service-object.ts";

export const moveAnnotation = "berth.dev/moved";

export interface MoveRecord {
  /** What each field held before Berth last changed it, by slot ID or `externalTrafficPolicy`. */
  readonly from: Readonly<Record<string, unknown>>;
  /** Set while a health check port is half moved: the Service must go back to policy Local, with this port. */
  readonly resume?: number;
}

export function readMoveRecord(metadata: ObjectMetadata): MoveRecord | undefined {
  if (!metadata.annotations?.[moveAnnotation]) return undefined;
  const { version, from, resume } = annotationFields(metadata, moveAnnotation);
  if (version !== 1) return undefined;
  return { from: { ...(from as object) }, ...(Number.isInteger(resume) && { resume: resume as number }) };
}

export function writeMoveRecord(record: MoveRecord): string {
  return JSON.stringify({ version: 1, ...record });
}
