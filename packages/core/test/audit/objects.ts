import { audit, Audited, type AuditOptions, Inventory } from "../../src/audit/index.ts";
import { describeObject } from "../../src/uses/index.ts";

export function object(apiVersion: string, kind: string, key: string, rest: any = {}) {
  const [name, namespace] = key.split("/").toReversed();
  return { apiVersion, kind, ...rest, metadata: { name, namespace, ...rest.metadata } };
}

export const service = (key: string, spec: object, rest: object = {}) =>
  object("v1", "Service", key, { spec, ...rest });

export const nodePorts = (key: string, ...ports: unknown[]) =>
  service(key, {
    type: "NodePort",
    ports: ports.map((nodePort, at) => ({ name: `p${at}`, port: 80 + at, nodePort })),
  });

export function balancer(key: string, { asks, has, port = 80, sharing }: any) {
  const annotations = { "metallb.io/loadBalancerIPs": asks, "metallb.io/allow-shared-ip": sharing };
  return service(
    key,
    { type: "LoadBalancer", ports: [{ port }] },
    { metadata: { annotations }, status: { loadBalancer: { ingress: has ? [{ ip: has }] : [] } } },
  );
}

export const resource = (kind: string, key: string, spec: object) =>
  object("berth.dev/v1alpha1", kind, key, { spec });

export const node = (name: string, podCIDR?: string, address?: string) =>
  object("v1", "Node", name, {
    spec: { podCIDR },
    status: { addresses: address && [{ type: "InternalIP", address }] },
  });

export function workload(
  kind: string,
  key: string,
  port: object,
  more: object = {},
  owner?: [string, string],
) {
  const pod = { containers: [{ name: "main", ports: [{ containerPort: 80, ...port }] }], ...more };
  const template = { template: { spec: pod } };
  const spec = kind === "Pod" ? pod : kind === "CronJob" ? { jobTemplate: { spec: template } } : template;
  const group = /Job/.test(kind) ? "batch/v1" : /Pod|Controller/.test(kind) ? "v1" : "apps/v1";
  const ownerReferences = owner && [{ kind: owner[0], name: owner[1], controller: true }];
  return object(group, kind, key, { spec, metadata: { ownerReferences } });
}

export interface Given extends AuditOptions {
  live?: any[];
  files?: any[];
}

/** The nth of `files` is written in n.yaml. With `live`, the cluster counts as wholly read. */
export function audited({ live, files = [], ...options }: Given) {
  const inventory = new Inventory();
  for (const one of live ?? []) {
    inventory.addLive(one.kind, { ...one, metadata: { uid: "u", resourceVersion: "1", ...one.metadata } });
  }
  for (const kind of live ? ["Service", "Node", "ServiceCIDR", "Claim"] : []) inventory.wholeKinds.add(kind);
  files.forEach((one, n) => inventory.addManifest(one, { file: `${n}.yaml`, lineOf: () => 1 }, "default"));
  return new Audited(inventory, options);
}

/** Each finding in a line: severity, code, value and holders. */
export function found(given: Given) {
  const { findings, gaps } = audit(audited(given));
  return [
    ...findings.map(({ severity, code, value = "-", holders }) =>
      [severity, code, value, holders.map(describeObject).join(", ")].join(" ").trim(),
    ),
    ...gaps.map(({ message }) => `gap ${message}`),
  ];
}
