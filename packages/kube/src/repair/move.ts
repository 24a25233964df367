// The writes that make one move.
import {
  isHealthCheck,
  moveAnnotation,
  movedFrom,
  type MoveRecord,
  type MoveStep,
  type PortChange,
  readMoveRecord,
  repairManager,
  writeMoveRecord,
} from "@berth/core/nodeports";
import { type Connection, hasStatus } from "../connection/index.ts";
import { type Service, services } from "../objects/index.ts";

interface SpecPatch {
  readonly ports?: Service["spec"]["ports"];
  readonly externalTrafficPolicy?: string;
  readonly healthCheckNodePort?: number | null;
}

/** A merge patch replaces `spec.ports` whole. A strategic one would merge on `port` alone, and corrupt twins. */
function patch(
  connection: Connection,
  service: Service,
  spec: SpecPatch,
  record: MoveRecord,
  checked = true,
): Promise<Service> {
  const { uid, resourceVersion } = service.metadata;
  const metadata = {
    uid,
    ...(checked && { resourceVersion }),
    annotations: { [moveAnnotation]: writeMoveRecord(record) },
  };
  return connection.mergePatch(
    services,
    service.metadata,
    { metadata, spec },
    { fieldManager: repairManager },
  );
}

/**
 * The second half of a health check port's move. It has no version check, and settles for any port, because
 * above all the Service must not stay on policy Cluster.
 */
export async function resume(connection: Connection, service: Service, port: number): Promise<Service> {
  const record: MoveRecord = { from: readMoveRecord(service.metadata)?.from ?? {} };
  try {
    return await patch(
      connection,
      service,
      { externalTrafficPolicy: "Local", healthCheckNodePort: port },
      record,
      false,
    );
  } catch (error) {
    if (!hasStatus(error, 422, 500)) throw error;
    return patch(connection, service, { externalTrafficPolicy: "Local" }, record, false);
  }
}

/** Drops the note of a half-made move that somebody else's write has overtaken. */
export function forgetResume(connection: Connection, service: Service): Promise<Service> {
  const record: MoveRecord | undefined = readMoveRecord(service.metadata);
  return record?.resume === undefined
    ? Promise.resolve(service)
    : patch(connection, service, {}, { from: record.from });
}

/** Applies a move to the Service as just read. Fails with 409 if it has changed since. */
export async function move(connection: Connection, service: Service, step: MoveStep): Promise<Service> {
  const record: MoveRecord = { from: { ...readMoveRecord(service.metadata)?.from, ...movedFrom(step) } };
  const ports = service.spec.ports?.map((entry, at) => {
    const change: PortChange | undefined = step.changes.find(({ index }) => index === at);
    return change ? { ...entry, nodePort: change.to } : entry;
  });
  const toCluster: SpecPatch = { ports, externalTrafficPolicy: "Cluster", healthCheckNodePort: null };
  if (step.policy?.to === "Cluster") return patch(connection, service, toCluster, record);

  const healthCheck: PortChange | undefined = step.changes.find(isHealthCheck);
  // A health check port cannot be changed, only made anew; nor made from a port given up in the same write.
  if (
    healthCheck &&
    (healthCheck.from !== undefined || step.changes.some(({ from }) => from === healthCheck.to))
  ) {
    const halfWay: Service = await patch(connection, service, toCluster, {
      ...record,
      resume: healthCheck.to,
    });
    return resume(connection, halfWay, healthCheck.to);
  }
  return patch(
    connection,
    service,
    { ports, externalTrafficPolicy: step.policy?.to, healthCheckNodePort: healthCheck?.to },
    record,
  );
}
