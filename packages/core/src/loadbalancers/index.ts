export { type AddressRequest, addressUses, requestedAddresses, statusAddresses } from "./requests.ts";
export { isEligible, loadBalancerClass, type Service } from "./service.ts";
export { sharingKey, whyNotShared } from "./sharing.ts";
