export { assignedAnnotation } from "./announcers.ts";
export { observeService, type Situation, situationOf, type Surroundings } from "./observe.ts";
export { whyPinIsIdle, whyPinIsNotKept } from "./pins.ts";
export { foreignAddresses, planService, type ServicePlan } from "./plan.ts";
export { planPublication, planWithdrawal, type Publication } from "./publication.ts";
export { isForKubeVip, withFixedRequests } from "./kube-vip.ts";
export { addressUses, requestedAddresses, statusAddresses } from "./requests.ts";
export { loadBalancerClass, type Service } from "./service.ts";
export { commonPort, sharingKey, whyNotShared } from "./sharing.ts";
