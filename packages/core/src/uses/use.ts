import type { Value, ValueType } from "../values/index.ts";
import type { Place } from "./place.ts";

/** What a value is used as. A new kind of use is added here. */
export const roles = {
  nodePort: { type: "NodePort", noun: "node port" },
  healthCheckNodePort: { type: "NodePort", noun: "health check port" },
  hostPort: { type: "Port", noun: "host port" },
  hostNetworkPort: { type: "Port", noun: "host network port" },
  ingressPort: { type: "Port", noun: "ingress-nginx port" },
  listener: { type: "Port", noun: "listener port" },
  loadBalancerAddress: { type: "Address", noun: "load-balancer address" },
  externalAddress: { type: "Address", noun: "external IP" },
  clusterAddress: { type: "Address", noun: "cluster IP" },
  nodeAddress: { type: "Address", noun: "node address" },
  podAddress: { type: "Address", noun: "Pod address" },
  podCidr: { type: "Subnet", noun: "pod CIDR" },
  serviceRange: { type: "Subnet", noun: "Service range" },
} as const satisfies Record<string, { type: ValueType; noun: string }>;

export type Role = keyof typeof roles;

/** A value seen on a real object, in a cluster or in a manifest. */
export interface Use<V extends Value = Value> {
  readonly role: Role;
  /** Canonical. */
  readonly value: V;
  readonly place: Place;
  /** For a port: TCP, UDP or SCTP. */
  readonly protocol?: string;
}
