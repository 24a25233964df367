// What kube-vip allows and Berth's own allocator does not. An audit must not call these mistakes.
import { dialects } from "./announcers.ts";
import type { Service } from "./service.ts";

const [annotation] = dialects.KubeVIP.addresses;
const askingDhcp = /^(0\.0\.0\.0|::)$/;
const hostName = /^([\w-]+\.)*[a-z][\w-]*\.?$/i;

/** kube-vip has no sharing key: any Services whose ports differ may have one address. */
export function isForKubeVip({ metadata, spec }: Service): boolean {
  return !!metadata.annotations?.[annotation] || spec?.loadBalancerClass === "kube-vip.io/kube-vip-class";
}

/** The Service without the requests that name no address, but leave it to DHCP or DNS. */
export function withFixedRequests(service: Service): Service {
  const { metadata, spec } = service;
  const entries: string[] = metadata.annotations?.[annotation]?.split(/[\s,]+/) ?? [];
  const fixed: string[] = entries.filter((entry) => !askingDhcp.test(entry) && !hostName.test(entry));
  const byDhcp: boolean = askingDhcp.test(spec?.loadBalancerIP ?? "");
  if (fixed.length === entries.length && !byDhcp) return service;
  return {
    ...service,
    metadata: { ...metadata, annotations: { ...metadata.annotations, [annotation]: fixed.join(",") } },
    spec: byDhcp ? { ...spec, loadBalancerIP: undefined } : spec,
  };
}
