// The schema of charts/berth/values.yaml.
import { dnsLabel, oneOf, strict } from "@berth/core/resources";
import { load } from "js-yaml";
import { type TProperties, type TSchema, Type } from "typebox";
import { code, fieldsOf, prose, table } from "./tables.ts";

const text = (description: string): TSchema => Type.String({ description });
const flag = (description: string): TSchema => Type.Boolean({ description });
const port = (description: string): TSchema => Type.Integer({ minimum: 1024, maximum: 65_535, description });
const list = (items: TSchema, description: string): TSchema => Type.Array(items, { description });
const free = (description?: string): TSchema => Type.Unsafe({ type: "object", description });
const group = (properties: TProperties): TSchema => ({ ...strict(properties), required: undefined });
const namespaces = (description: string): TSchema => list(dnsLabel("A namespace."), description);

const pods: TProperties = {
  replicas: Type.Integer({ minimum: 0, description: "With two or more, there is also a disruption budget." }),
  resources: free("Memory follows the number of Services, Nodes and claims, so there is no default limit."),
  extraArgs: list(Type.String(), "More [flags](cli.md)."),
  extraEnv: list(free(), "More environment variables, as in a container's `env`."),
  podLabels: free(),
  podAnnotations: free(),
  nodeSelector: free(),
  tolerations: Type.Array(free()),
  affinity: free(),
  priorityClassName: Type.String(),
};

export const chartValues: TSchema = group({
  image: group({
    repository: text("Where you pushed the image."),
    tag: text("Default: the chart's version."),
    digest: text("Pins the image, as `sha256:...`."),
    pullPolicy: oneOf(["Always", "IfNotPresent", "Never"], "As in a container."),
  }),
  imagePullSecrets: list(free(), "As in a pod."),
  observeOnly: flag(
    "One controller that logs what it would write, with rights only to read. No API and no webhook.",
  ),
  bootstrap: group({
    apiServer: Type.String({
      pattern: String.raw`^((\[[0-9a-fA-F:.]+\]|[^:/ ]+):[0-9]+)?$`,
      description:
        "The API server's own `HOST:PORT`. The controller then starts before there is a pod network.",
    }),
  }),
  addressPools: group({
    enabled: flag("Rights for Address and Subnet pools: read Nodes and ServiceCIDRs. The next two imply it."),
  }),
  loadBalancers: group({
    enabled: flag("Rights for load-balancer addresses: write Services' status, read Nodes."),
  }),
  podCIDRs: group({
    enabled: flag("Rights for pod CIDRs: read and patch Nodes."),
    kopsHosts: flag("Also read the Hosts in `kops-system`, which must exist."),
  }),
  discovery: group({
    enabled: flag("Rights for Discoveries: write Services and ConfigMaps, read EndpointSlices."),
    namespaces: namespaces("Where it has them."),
  }),
  forwards: group({
    ingressNginx: group({
      namespaces: namespaces("Where Berth may write ingress-nginx's ConfigMaps and Service."),
    }),
    gateway: group({ enabled: flag("Rights to write Gateways, ListenerSets, TCPRoutes and UDPRoutes.") }),
    git: group({
      secretName: text("A Secret with the git back end's credentials."),
      sshKey: text("Its key for `--ssh-key`."),
      knownHosts: text("Its key for `--git-known-hosts`."),
      credentials: text("Its key for `--git-credentials`."),
    }),
  }),
  webhook: group({
    enabled: flag("Hand held node ports to their Services as they are written."),
    port: port("Where the controller serves it. The API server must be able to reach this port."),
    url: text("Where the API server finds it, if not through the Service `berth-webhook`."),
  }),
  controller: group({ port: port("Probes and metrics."), ...pods }),
  api: group({
    enabled: flag("The HTTP API and the web page. Resources work without them."),
    port: port("The API, its probes and its metrics."),
    relayPort: port("Where the other API and controller pods send it their commits."),
    listenHost: text("Default: `0.0.0.0`, or `::` where the Service `kubernetes` has an IPv6 address."),
    service: group({
      type: oneOf(["ClusterIP", "NodePort", "LoadBalancer"], "Of the Service `berth-api`."),
      annotations: free("Of the same."),
    }),
    tls: group({
      enabled: flag("Serve HTTPS."),
      secretName: text("A TLS Secret of your own. It is read again when it changes."),
      issuerRef: free("A cert-manager issuer to get the certificate from."),
      dnsNames: list(Type.String(), "Names for the certificate, beside the Service's and `localhost`."),
    }),
    tokensSecretName: text(
      "A Secret whose `tokens.yaml` is a [token file](access.md), accepted beside cluster tokens.",
    ),
    tokenAudience: text("Accept only cluster tokens made for this audience."),
    pcloudPool: text("Serve pcloud's protocol on this pool."),
    ...pods,
  }),
  monitoring: group({
    serviceMonitor: flag("ServiceMonitors for the Prometheus Operator."),
    alerts: flag("A PrometheusRule with Berth's alerts."),
    labels: free("For both, so that your Prometheus selects them."),
  }),
  crds: group({ install: flag("Install and upgrade the CRDs.") }),
  userRoles: group({
    aggregate: flag("Add claims and forwards to the built-in roles `view`, `edit` and `admin`."),
  }),
  podSecurityContext: free(
    "The image's user is 1000. For git over ssh, the user must be in its `/etc/passwd`.",
  ),
  clusterDomain: text("For the API's certificate."),
  logLevel: oneOf(["debug", "info", "warn", "error"], "The least to log."),
  // Helm gives this to a chart that is part of another.
  global: free(),
});

/** Values with no description are a pod's usual fields, which the page mentions once. */
export function valueTable(valuesYaml: string): string {
  const defaults: unknown = load(valuesYaml);
  const rows: string[][] = fieldsOf(chartValues).flatMap(({ path, schema: { description } }) => {
    const value: unknown = path
      .split(".")
      .reduce((within, key) => (within as Record<string, unknown>)[key], defaults);
    const shown: string = JSON.stringify(value) ?? "";
    const name: string = path.replace(/^controller\.(?=(\w+)$)/, (all, key: string) =>
      key in pods ? "{controller,api}." : all,
    );
    if (!description || (path.startsWith("api.") && path.slice(4) in pods)) return [];
    return [
      [
        code(name),
        /^(""|\[\]|\{\})$/.test(shown) ? "" : shown.length > 24 ? "see values.yaml" : code(shown),
        prose(description),
      ],
    ];
  });
  return table(["Value", "Default", "Meaning"], rows);
}
