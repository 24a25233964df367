import { isDeepStrictEqual } from "node:util";
import { type Connection, type PatchOperation, unless } from "../connection/index.ts";
import type { Condition, Kind, KubeObject } from "../objects/index.ts";

export interface Readiness {
  readonly ready: boolean;
  /** One word in CamelCase. */
  readonly reason: string;
  readonly message: string;
}

type WithStatus = KubeObject & { readonly status?: { readonly conditions?: readonly Condition[] } };

export function readyCondition({ status }: WithStatus): Condition | undefined {
  return status?.conditions?.find(({ type }) => type === "Ready");
}

function readyFields(object: WithStatus, { ready, reason, message }: Readiness): object {
  const before: Condition | undefined = readyCondition(object);
  const status: string = ready ? "True" : "False";
  const observedGeneration: number | undefined = object.metadata.generation;
  const lastTransitionTime: string =
    (before?.status === status && before.lastTransitionTime) || new Date().toISOString().replace(/\.\d+/, "");
  const others: Condition[] = object.status?.conditions?.filter((condition) => condition !== before) ?? [];
  const condition: Condition = {
    type: "Ready",
    status,
    reason,
    message,
    observedGeneration,
    lastTransitionTime,
  };
  return { observedGeneration, conditions: [condition, ...others] };
}

/**
 * Sets the Ready condition, when given, and the named fields of `status`; an undefined field is removed and
 * the rest are left alone. Writes nothing when nothing differs or the object is gone. Says whether it wrote.
 */
export async function writeStatus<T extends WithStatus>(
  connection: Connection,
  kind: Kind<T>,
  object: T,
  readiness: Readiness | undefined,
  fields: object = {},
): Promise<boolean> {
  const wanted: object = { ...fields, ...(readiness && readyFields(object, readiness)) };
  const stored = JSON.parse(JSON.stringify(wanted)) as Record<string, unknown>;
  const before: Record<string, unknown> = object.status ?? {};
  const changes: PatchOperation[] = Object.keys(wanted)
    .filter((field) => !isDeepStrictEqual(stored[field], before[field]))
    .map((field) =>
      field in stored
        ? { op: "add", path: `/status/${field}`, value: stored[field] }
        : { op: "remove", path: `/status/${field}` },
    );
  if (changes.length === 0) return false;
  const patch: PatchOperation[] = [
    // An object recreated under the same name must not get its predecessor's status.
    { op: "test", path: "/metadata/uid", value: object.metadata.uid },
    ...(object.status ? changes : [{ op: "add", path: "/status", value: stored } as const]),
  ];
  return (
    (await unless(connection.jsonPatch(kind, object.metadata, patch, { subresource: "status" }), 404)) !==
    undefined
  );
}
