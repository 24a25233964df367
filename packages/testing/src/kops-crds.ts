import { join } from "node:path";
import type { ControlPlane } from "./control-plane.ts";
import { eventually } from "./eventually.ts";

const openAPIV3Schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const standIn = {
  metadata: {
    name: "hosts.kops.k8s.io",
    annotations: { "api-approved.kubernetes.io": "unapproved, a stand-in" },
  },
  spec: {
    group: "kops.k8s.io",
    scope: "Namespaced",
    names: { kind: "Host", plural: "hosts" },
    versions: [{ name: "v1alpha2", served: true, storage: true, schema: { openAPIV3Schema } }],
  },
};

/** Installs kOps' real Host CRD if BERTH_TEST_CRDS names a folder with it, and a stand-in otherwise. */
export async function installKopsHosts(plane: ControlPlane): Promise<void> {
  const folder: string | undefined = process.env.BERTH_TEST_CRDS;
  if (folder) await plane.kubectl(["apply", "-f", join(folder, "kops")]);
  else await plane.installCrds([standIn]);
  await eventually("Hosts to be served", () => plane.kubectl(["get", "hosts.kops.k8s.io"]));
}
