import type { Labels } from "../resources/index.ts";
import { asIs, fields, flag, integer, listOf, oneOf, type Shape, text, textMap, word } from "./shape.ts";

/** A port that a Pod opens on its node. */
export interface HostPort {
  readonly role: "hostPort" | "hostNetworkPort";
  readonly port: number;
  readonly protocol: string;
  /** Absent: every address of the node. */
  readonly address?: string;
  readonly field: string;
}

/** What the audit keeps of a Pod, or of anything that has a Pod template. */
export interface Workload {
  readonly hostPorts: readonly HostPort[];
  /** The kind and name of what controls it, in its own namespace. */
  readonly owner?: { readonly kind: string; readonly name: string };
  readonly nodeName?: string;
  readonly nodeSelector: Labels;
  /** As JSON: it is only compared. */
  readonly nodeAffinity?: string;
  readonly tolerations: readonly Toleration[];
  readonly podAddresses: readonly string[];
  /** The ConfigMaps that it names, if it is an ingress-nginx controller. */
  readonly portMaps: readonly { readonly protocol: string; readonly key: string }[];
  /** If it is kube-apiserver: its node port range, or "" for the default. */
  readonly nodePortRange?: string;
}

export const protocol: Shape<string> = oneOf("TCP", "UDP", "SCTP");

const toleration = fields({ key: text, operator: word("Exists", "Equal"), value: text, effect: text });
export type Toleration = ReturnType<typeof toleration>;

const containers = listOf(
  fields({
    command: asIs<unknown>(),
    args: asIs<unknown>(),
    restartPolicy: word("Always"),
    ports: listOf(fields({ containerPort: integer, hostPort: integer, hostIP: text, protocol })),
  }),
);

const podSpec = fields({
  containers,
  initContainers: containers,
  hostNetwork: flag,
  nodeName: text,
  nodeSelector: textMap,
  affinity: fields({
    nodeAffinity: fields({ requiredDuringSchedulingIgnoredDuringExecution: asIs<object>() }),
  }),
  tolerations: listOf(toleration),
});
type PodSpec = ReturnType<typeof podSpec>;

const template = fields({ spec: podSpec });
const metadata = fields({ ownerReferences: listOf(fields({ kind: text, name: text, controller: flag })) });
const status = fields({
  phase: text,
  podIPs: listOf(fields({ ip: text })),
  conditions: listOf(fields({ type: text, status: text })),
});
const pod = fields({ metadata, spec: podSpec, status });
const controller = fields({
  metadata,
  spec: fields({ replicas: asIs<unknown>(), template, jobTemplate: fields({ spec: fields({ template }) }) }),
  status,
});

/** Whether an object of a kind unknown to Berth, such as an Argo Rollout, has a Pod template where Deployments do. */
export function hasPodTemplate(object: object): boolean {
  const { spec } = object as { spec?: { template?: { spec?: { containers?: unknown } } } };
  return Array.isArray(spec?.template?.spec?.containers);
}

/** Undefined for one that has finished or been replaced, and so runs nothing. */
export function readWorkload(kind: string, namespace: string, input: object): Workload | undefined {
  const object = kind === "Pod" ? pod(input) : controller(input);
  const outer = (object.spec ?? {}) as NonNullable<ReturnType<typeof controller>["spec"]>;
  const [root, spec = {}]: [string, PodSpec | undefined] =
    kind === "Pod"
      ? ["spec", outer as PodSpec]
      : outer.jobTemplate
        ? ["spec.jobTemplate.spec.template.spec", outer.jobTemplate.spec?.template?.spec]
        : ["spec.template.spec", outer.template?.spec];
  // A static Pod's owner is its Node, which does not stand for it as a Deployment does.
  const owner = object.metadata?.ownerReferences?.find((one) => one.controller && one.kind !== "Node");
  const { phase, podIPs = [], conditions = [] } = object.status ?? {};
  const finished: boolean =
    kind === "Job"
      ? conditions.some((one) => (one.type === "Complete" || one.type === "Failed") && one.status === "True")
      : kind === "Pod" && (phase === "Succeeded" || phase === "Failed");
  if (finished || (owner && outer.replicas === 0)) return undefined;

  const commands: string[] = (spec.containers ?? []).map(({ command, args }) =>
    [command, args].flat().join(" "),
  );
  const apiServer: string | undefined = commands.find((line) =>
    /kube-apiserver\s.*--etcd-servers/s.test(line),
  );
  return {
    hostPorts: hostPortsOf(root, spec),
    owner: owner && { kind: owner.kind ?? "", name: owner.name ?? "" },
    nodeName: spec.nodeName || undefined,
    nodeSelector: spec.nodeSelector ?? {},
    nodeAffinity: JSON.stringify(spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution),
    tolerations: spec.tolerations ?? [],
    podAddresses: spec.hostNetwork ? [] : podIPs.flatMap(({ ip }) => ip || []),
    portMaps: Array.from(
      commands.join(" ").matchAll(/--(tcp|udp)-services-configmap[= ](\S+)/g),
      (match) => ({
        protocol: match[1]!.toUpperCase(),
        key: match[2]!.replace("$(POD_NAMESPACE)", namespace),
      }),
    ),
    // A kube-apiserver outside kube-system, or off the host's network, serves some other cluster.
    nodePortRange:
      apiServer && kind === "Pod" && namespace === "kube-system" && spec.hostNetwork
        ? /--service-node-port-range[= ]/.test(apiServer)
          ? /--service-node-port-range[= ](\d+-\d+)/.exec(apiServer)?.[1]
          : ""
        : undefined,
  };
}

function hostPortsOf(root: string, spec: PodSpec): HostPort[] {
  const found: HostPort[] = [];
  for (const list of ["containers", "initContainers"] as const) {
    spec[list]?.forEach(({ ports, restartPolicy }, container) => {
      // Only a sidecar runs for the Pod's life. The scheduler keeps no port for any other init container.
      if (list === "initContainers" && restartPolicy !== "Always") return;
      ports?.forEach(({ containerPort, hostPort, hostIP, protocol: named }, index) => {
        // On the host's network the API server copies containerPort to hostPort, and it is the former that counts.
        const key = spec.hostNetwork && containerPort ? "containerPort" : "hostPort";
        const port: number | undefined = key === "hostPort" ? hostPort : containerPort;
        if (!port) return;
        found.push({
          role: key === "hostPort" ? "hostPort" : "hostNetworkPort",
          port,
          protocol: named || "TCP",
          address: hostIP && hostIP !== "0.0.0.0" ? hostIP : undefined,
          field: `${root}.${list}[${container}].ports[${index}].${key}`,
        });
      });
    });
  }
  return found;
}
