import {
  type Application,
  nodePortsOf,
  type NodePortState,
  readService,
  type ServicePorts,
} from "@berth/core/nodeports";
import type { ReviewRequest } from "./review.ts";

/** No Service has a longer name, but validation comes after admission, and the name goes on a hold. */
const nameLength = 63;
/** The API server keeps this much of a `generateName`. */
const prefixLength = 58;

/** A Service whose name is yet to be generated is known by its prefix and the ID of the first review of it. */
export function applicationOf(
  state: NodePortState,
  { uid, namespace, object, oldObject }: ReviewRequest,
): Application {
  const { name, generateName = "", annotations } = object.metadata;
  const previous: ServicePorts | undefined = oldObject ? readService(oldObject) : undefined;
  const called = (as: string): ServicePorts =>
    readService({ ...object, metadata: { name: as, namespace, annotations } });
  if (name) return { service: called(name.slice(0, nameLength + 1)), previous };

  // A second review of one write has another ID, and names the ports that the first handed over.
  const prefix = `${generateName.slice(0, prefixLength)}*`;
  const earlier: string | undefined = nodePortsOf(called(prefix))
    .map((port) => state.openHandOver(port)?.owner)
    .find((owner) => owner?.startsWith(`${namespace}/${prefix}`));
  return { service: called(earlier?.slice(namespace.length + 1) ?? prefix + uid), previous };
}
