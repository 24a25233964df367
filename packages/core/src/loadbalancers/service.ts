import type { Metadata } from "../resources/index.ts";
import type { Place } from "../uses/index.ts";

/** The parts of a Service that its addresses depend on. */
export interface Service {
  readonly metadata: Metadata;
  readonly spec?: {
    readonly type?: string;
    readonly ports?: readonly { readonly port: number; readonly protocol?: string }[];
    readonly selector?: Readonly<Record<string, string>>;
    readonly externalIPs?: readonly string[];
    readonly externalTrafficPolicy?: string;
    readonly ipFamilies?: readonly string[];
    readonly ipFamilyPolicy?: string;
    readonly loadBalancerClass?: string;
    readonly loadBalancerIP?: string;
  };
  readonly status?: {
    readonly loadBalancer?: {
      readonly ingress?: readonly { readonly ip?: string; readonly hostname?: string }[];
    };
  };
}

export const loadBalancerClass = "berth.dev/berth";

/** Whether Berth may serve it at all: a LoadBalancer of Berth's class or of none. */
export function isEligible({ spec }: Service): boolean {
  return spec?.type === "LoadBalancer" && (spec.loadBalancerClass ?? loadBalancerClass) === loadBalancerClass;
}

export function placeOfService({ metadata: { namespace, name } }: Service, field?: string): Place {
  return { kind: "Service", namespace, name, ...(field && { field }) };
}
