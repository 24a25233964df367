import { connect } from "@berth/kube/connection";
import { startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { startProxy } from "@berth/testing/proxy";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import type { Cluster } from "./cluster.ts";
import { gatewaySuite } from "./gateway.suite.ts";
import { ingressNginxSuite } from "./ingress-nginx.suite.ts";
import { refusal, startReplica } from "./replica.ts";

const read = ["get", "list", "watch"];
const write = [...read, "create", "patch", "delete"];
const rules = [
  { apiGroups: [""], resources: ["configmaps"], verbs: write },
  { apiGroups: [""], resources: ["services"], verbs: [...read, "patch"] },
  { apiGroups: [""], resources: ["namespaces"], verbs: ["get"] },
  { apiGroups: ["gateway.networking.k8s.io"], resources: ["gateways"], verbs: [...read, "patch"] },
  {
    apiGroups: ["gateway.networking.k8s.io"],
    resources: ["listenersets", "tcproutes", "udproutes"],
    verbs: write,
  },
];

describeCluster(
  "forwards in a cluster",
  () => {
    const cluster = {} as Cluster;

    beforeAll(async () => {
      const plane = (cluster.plane = await startControlPlane({ berth: false, users: { berth: [] } }));
      const role = {
        apiVersion: "rbac.authorization.k8s.io/v1",
        kind: "ClusterRole",
        metadata: { name: "berth" },
        rules,
      };
      await plane.kubectl(["create", "-f", "-"], JSON.stringify(role));
      await plane.kubectl(["create", "clusterrolebinding", "berth", "--clusterrole=berth", "--user=berth"]);
      cluster.proxy = await startProxy(plane);
      cluster.connection = await connect({
        kubeconfig: plane.kubeconfigFor({ user: "berth", server: cluster.proxy.url }),
      });
      await eventually("the role to hold", () => cluster.connection.read("/api/v1/services"));
    });
    afterEach(() => cluster.proxy.heal());
    afterAll(async () => {
      cluster.connection?.close();
      await cluster.proxy?.stop();
      await cluster.plane?.stop();
    });

    it("refuses a Gateway pool in a cluster with no Gateway API", async () => {
      const berth = await startReplica(
        { gateway: { namespace: "edge", name: "public" } },
        { connection: cluster.connection },
      );
      await expect(berth.add("db")).rejects.toMatchObject(
        refusal("back-end-refused", /no Gateway edge\/public/),
      );
      expect(berth.claims()).toEqual([]);
    });

    ingressNginxSuite(cluster);
    gatewaySuite(cluster, "gateway-api-1.5.1-experimental");
    gatewaySuite(cluster, "gateway-api-1.6.1-standard");
  },
  ["helm"],
);
