import { claimKey, type ClaimRecord } from "../ledger/index.ts";
import type { Resource } from "../resources/index.ts";
import { isHold, readHold } from "./hold.ts";
import { claimKeepers, type Keeper, pinKeeper, poolKeeper, reservationKeeper } from "./keeper.ts";
import { editedAt } from "./managed-fields.ts";
import type { ObjectMetadata, ServiceObject } from "./service-object.ts";
import { readService, type ServicePorts } from "./service.ts";
import { NodePortState, type StateOptions } from "./state.ts";

export interface Observation extends StateOptions {
  /** Of two with one name, the later counts. */
  readonly services: Iterable<ServiceObject>;
  /** Pools, Reservations and Pins count; other kinds are passed over. */
  readonly resources?: Iterable<Resource>;
  readonly claims?: Iterable<ClaimRecord>;
  readonly namespaces?: Iterable<{ readonly metadata: ObjectMetadata }>;
  readonly holdNamespace?: string | undefined;
}

/** The keeper that a resource makes, if it bears on node ports. */
export function keeperFrom(resource: Resource): Keeper | undefined {
  const { name, creationTimestamp } = resource.metadata;
  if (resource.kind === "Reservation") return reservationKeeper({ name, spec: resource.spec });
  if (resource.kind === "Pool") return poolKeeper({ name, spec: resource.spec }, editedAt(resource.metadata));
  if (resource.kind !== "Pin") return undefined;
  return pinKeeper(
    { name, spec: resource.spec },
    creationTimestamp ? Date.parse(creationTimestamp) : undefined,
  );
}

/** The state of a cluster, or a set of manifests, read once. */
export function observeNodePorts(observation: Observation): NodePortState {
  const { services, resources = [], claims = [], namespaces = [], holdNamespace } = observation;
  const state = new NodePortState(observation);
  for (const object of services) {
    if (isHold(object, holdNamespace)) state.setHold(object.metadata.name, readHold(object));
    else {
      const service: ServicePorts = readService(object);
      state.setService(service.key, service);
    }
  }
  for (const resource of resources) {
    const keeper: Keeper | undefined = keeperFrom(resource);
    state.setKeepers(`${resource.kind}/${resource.metadata.name}`, keeper ? [keeper] : []);
  }
  for (const claim of claims) state.setKeepers(claimKey(claim), claimKeepers(claim));
  for (const { metadata } of namespaces) {
    state.setNamespace(metadata.name, { labels: metadata.labels, editedAt: editedAt(metadata) });
  }
  return state;
}
