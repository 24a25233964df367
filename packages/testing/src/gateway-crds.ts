import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { ControlPlane } from "./control-plane.ts";
import { eventually } from "./eventually.ts";

const group = "gateway.networking.k8s.io";

/** The releases that are tested, as folders of BERTH_TEST_CRDS, with the version at which each serves TCP and UDP routes. */
export const gatewayReleases = {
  "gateway-api-1.5.1-experimental": "v1alpha2",
  "gateway-api-1.6.1-standard": "v1",
} as const;

export type GatewayRelease = keyof typeof gatewayReleases;

const anything = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

/** Takes any object, but for more than 64 listeners or none. */
function standIn(kind: string, version: string, scope = "Namespaced"): object {
  const plural: string = `${kind.toLowerCase()}s`.replace(/sss$/, "sses").replace(/cys$/, "cies");
  const listeners = { type: "array", minItems: 1, maxItems: 64, items: anything };
  const openAPIV3Schema = {
    type: "object",
    properties: { spec: { ...anything, properties: { listeners } }, status: anything },
  };
  return {
    metadata: {
      name: `${plural}.${group}`,
      annotations: { "api-approved.kubernetes.io": "unapproved, a stand-in" },
    },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
}

/** Installs a release's real CRDs if BERTH_TEST_CRDS names a folder of them, and stand-ins otherwise. */
export async function installGatewayApi(plane: ControlPlane, release: GatewayRelease): Promise<void> {
  const folder: string | undefined = process.env.BERTH_TEST_CRDS;
  const version: string = gatewayReleases[release];
  if (folder) {
    // The real TLSRoute has a CEL rule that Kubernetes 1.30 cannot compile. Berth writes none, but Traefik lists them.
    const files: string[] = readdirSync(join(folder, release)).filter((file) => file !== "tlsroutes.yaml");
    await plane.kubectl([
      "apply",
      "--server-side",
      ...files.flatMap((file) => ["-f", join(folder, release, file)]),
    ]);
    await plane.installCrds([standIn("TLSRoute", "v1")]);
  } else {
    const parents: object[] = ["Gateway", "ListenerSet"].map((kind) => standIn(kind, "v1"));
    const routes: object[] = ["TCPRoute", "UDPRoute"].map((kind) => standIn(kind, version));
    const more: object[] = [
      standIn("GatewayClass", "v1", "Cluster"),
      ...["HTTPRoute", "GRPCRoute", "TLSRoute", "BackendTLSPolicy"].map((kind) => standIn(kind, "v1")),
      standIn("ReferenceGrant", "v1beta1"),
    ];
    await plane.installCrds([...parents, ...routes, ...more]);
  }
  for (const [at, kind] of [
    ["v1", "Gateway"],
    ["v1", "ListenerSet"],
    [version, "TCPRoute"],
    [version, "UDPRoute"],
  ] as const) {
    await eventually(`${kind} to be served`, async () => {
      const { resources } = await plane.connection.read<{ resources: { kind: string }[] }>(
        `/apis/${group}/${at}`,
      );
      return resources.some((resource) => resource.kind === kind);
    });
  }
}

export async function removeGatewayApi(plane: ControlPlane): Promise<void> {
  const names: string[] = (await plane.kubectl(["get", "crds", "-o", "name"])).split("\n");
  await plane.kubectl(["delete", ...names.filter((name) => name.endsWith(group))]);
}
