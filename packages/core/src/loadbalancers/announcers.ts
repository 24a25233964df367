import type { PoolSpec } from "../resources/index.ts";

export type Announcer = NonNullable<NonNullable<PoolSpec["loadBalancer"]>["announcer"]>;

/** The annotations that one program reads. In each list the current spelling comes first. */
interface Dialect {
  readonly addresses: readonly [string, ...string[]];
  readonly sharingKey: readonly string[];
  readonly pool: readonly string[];
}

/** Berth reads them all, whichever announcer a pool names. A new announcer is added here. */
export const dialects: Readonly<Record<Announcer, Dialect>> = {
  None: {
    addresses: ["berth.dev/addresses"],
    sharingKey: ["berth.dev/sharing-key"],
    pool: ["berth.dev/pool"],
  },
  MetalLB: {
    addresses: ["metallb.io/loadBalancerIPs", "metallb.universe.tf/loadBalancerIPs"],
    sharingKey: ["metallb.io/allow-shared-ip", "metallb.universe.tf/allow-shared-ip"],
    pool: ["metallb.io/address-pool", "metallb.universe.tf/address-pool"],
  },
  Cilium: {
    addresses: ["lbipam.cilium.io/ips", "io.cilium/lb-ipam-ips"],
    sharingKey: ["lbipam.cilium.io/sharing-key", "io.cilium/lb-ipam-sharing-key"],
    pool: [],
  },
  KubeVIP: { addresses: ["kube-vip.io/loadbalancerIPs"], sharingKey: [], pool: [] },
};

/** Repeats what Berth wrote in an announcer's annotation, which tells it from a request that a user made. */
export const assignedAnnotation = "berth.dev/assigned-addresses";

export function annotationsFor(purpose: keyof Dialect): string[] {
  return Object.values(dialects).flatMap((dialect) => dialect[purpose]);
}
