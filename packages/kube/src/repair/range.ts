import { BerthError, messageOf } from "@berth/core/errors";
import { parseNodePortRange, type PortRange, repairManager } from "@berth/core/nodeports";
import { type Connection, hasStatus } from "../connection/index.ts";
import { type Service, services } from "../objects/index.ts";

/** The range, if this is the API server refusing a port for lying outside it. */
export function rangeNamedBy(error: unknown): PortRange | undefined {
  const text: string | undefined = /range of valid ports is (\d+-\d+)/.exec(messageOf(error))?.[1];
  return text === undefined ? undefined : parseNodePortRange(text);
}

/**
 * No API serves the node port range, but the refusal of an impossible port names it. Nothing is stored, and
 * being headless the Service takes no cluster IP on its way to being refused. A server dry run would not do.
 */
export async function learnNodePortRange(connection: Connection, namespace: string): Promise<PortRange> {
  const probe: Service = {
    metadata: { namespace, name: "berth-range-probe" },
    spec: { type: "NodePort", clusterIP: "None", ports: [{ port: 9, nodePort: 70_000 }] },
  };
  const cause: unknown = await connection.create(services, probe, { fieldManager: repairManager }).then(
    () => "writes are switched off",
    (error: unknown) => error,
  );
  if (hasStatus(cause, 404) && namespace !== "default") return learnNodePortRange(connection, "default");
  const range: PortRange | undefined = rangeNamedBy(cause);
  if (range) return range;
  const message = `Cannot learn the cluster's node port range: ${messageOf(cause)}. Give it with --node-port-range.`;
  throw new BerthError("unavailable", message, { cause });
}
