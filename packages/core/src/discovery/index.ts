export { type EndpointSlice, hostsText, readyAddresses, serviceNameLabel } from "./hosts.ts";
export { type DiscoveryPlan, planDiscovery, type ServiceStep, type Upkeep } from "./plan.ts";
export { makerOf, namespaceOf } from "./services.ts";
