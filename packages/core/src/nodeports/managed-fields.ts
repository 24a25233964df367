// Tells a node port that a manifest asked for from one that was chosen for it: only the first has an owner.
import {
  annotationFields,
  type ManagedFieldsEntry,
  type ObjectMetadata,
  type PortEntry,
  type ServiceObject,
} from "./service-object.ts";

/** The field manager of Berth's moves. Its entry is removed after each, and the webhook passes its writes by. */
export const repairManager = "berth-repair";

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";

type SpecFields = { "f:healthCheckNodePort"?: object; "f:ports"?: Record<string, { "f:nodePort"?: object }> };

const nothingRequested: ManagedFieldsEntry[] = [{}];

function specFields({ manager, fieldsV1 }: ManagedFieldsEntry): SpecFields | undefined {
  return manager === repairManager ? undefined : (fieldsV1?.["f:spec"] as SpecFields | undefined);
}

function entryKey({ port, protocol }: PortEntry): string {
  return `k:{"port":${port},"protocol":"${protocol ?? "TCP"}"}`;
}

/** Client-side apply of the number that a Service already has changes nothing, so it leaves no owner. */
function lastAppliedSpec(metadata: ObjectMetadata): ServiceObject["spec"] {
  if (!/[nN]odePort":\d/.test(metadata.annotations?.[lastApplied] ?? "")) return undefined;
  return annotationFields(metadata, lastApplied).spec as ServiceObject["spec"];
}

/** Whether a manifest asked for the node port of `entry` or, without one, for the health check port. */
export function isRequested({ metadata }: ServiceObject, entry?: PortEntry): boolean {
  if (!metadata.managedFields?.length) return true;
  const applied: ServiceObject["spec"] = lastAppliedSpec(metadata);
  if (!entry) {
    if (applied?.healthCheckNodePort) return true;
    return metadata.managedFields.some((each) => specFields(each)?.["f:healthCheckNodePort"]);
  }
  const names = (each: PortEntry | null): boolean => each?.nodePort === entry.nodePort;
  if (entry.nodePort && Array.isArray(applied?.ports) && applied.ports.some(names)) return true;
  return metadata.managedFields.some(
    (each) => specFields(each)?.["f:ports"]?.[entryKey(entry)]?.["f:nodePort"],
  );
}

/** Whether a move left its entry behind, which would make the next server-side apply conflict. */
export function isUntidy({ metadata }: ServiceObject): boolean {
  return metadata.managedFields?.some(({ manager }) => manager === repairManager) ?? false;
}

/** The least `managedFields` that give the same answers here, even once the last applied manifest is dropped. */
export function slimManagedFields(service: ServiceObject): ManagedFieldsEntry[] | undefined {
  const { metadata, spec } = service;
  if (!metadata.managedFields?.length) return undefined;
  const fields: SpecFields = {};
  for (const entry of spec?.ports ?? []) {
    if (entry.nodePort && isRequested(service, entry))
      (fields["f:ports"] ??= {})[entryKey(entry)] = { "f:nodePort": {} };
  }
  if (spec?.healthCheckNodePort && isRequested(service)) fields["f:healthCheckNodePort"] = {};
  const kept: ManagedFieldsEntry[] =
    Object.keys(fields).length > 0 ? [{ fieldsV1: { "f:spec": fields } }] : nothingRequested;
  return isUntidy(service) ? [...kept, { manager: repairManager }] : kept;
}

/** When an object was last written, other than in its status, in milliseconds. Infinity if that cannot be told. */
export function editedAt({ managedFields = [], creationTimestamp, generation }: ObjectMetadata): number {
  const times: number[] = managedFields.flatMap(({ subresource, time }) =>
    time && !subresource ? Date.parse(time) : [],
  );
  if (times.length > 0) return Math.max(...times);
  return creationTimestamp && generation === 1 ? Date.parse(creationTimestamp) : Infinity;
}
