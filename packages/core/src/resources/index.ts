export { backEndId, type BackEndSpec, type GitSpec } from "./back-end.ts";
export { allocations, type Claim, type ClaimRequest, type ClaimSpec } from "./claim.ts";
export { type CustomResourceDefinition, customResourceDefinitions } from "./crds.ts";
export { apiVersion, type Definition, group, type Metadata, version } from "./definition.ts";
export { type Component, componentsOf, type Discovery, type DiscoverySpec } from "./discovery.ts";
export {
  type Condition,
  dnsLabel,
  type Evict,
  intOrString,
  objectName,
  oneOf,
  strict,
  valueType,
} from "./fields.ts";
export {
  type Forward,
  forwardReport,
  type ForwardReport,
  type ForwardSpec,
  type Protocol,
  protocols,
} from "./forward.ts";
export { definitions, isBerthObject, type Kind, parseResource, parseSpec, type Resource } from "./kinds.ts";
export { limits } from "./limits.ts";
export { type Pin, pinnedNodePorts, type PinSpec } from "./pin.ts";
export { type Pool, type PoolSpec, poolValues, servesNamespace } from "./pool.ts";
export { presets } from "./presets.ts";
export { invalid, parse, type Problem } from "./problems.ts";
export { type Reservation, type ReservationSpec, reservedValues } from "./reservation.ts";
export { type Labels, type LabelSelector, matchesSelector } from "./selector.ts";
