import type { PoolSpec } from "@berth/core/resources";
import { configMaps, discoveries, reservations, services } from "@berth/kube/objects";
import { configMap, resource, service } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { Deployment } from "@berth/testing/deployment";
import { mixedPools } from "@berth/testing/mixed-claims";
import { reservePort } from "@berth/testing/ports";
import type { Server } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";

export const reservedPort = 30_150;
export const handWritten = { "52000": "legacy/database:5432" } as const;

/** HTTP claims, Claim resources, LoadBalancers, Nodes and plain Services all compete for these. */
export const poolSpecs: Readonly<Record<string, PoolSpec>> = {
  ports: mixedPools.ports!,
  addresses: { ...mixedPools.addresses!, loadBalancer: {} },
  subnets: { ...mixedPools.subnets!, nodes: {} },
  "node-ports": { type: "NodePort", ranges: ["30100-30299"] },
  edge: {
    type: "Port",
    ranges: ["52000-52031"],
    forward: { ingressNginx: { namespace: "ingress", service: "nginx", tcpConfigMap: "tcp" } },
  },
};

/** A control plane with two controllers and three API replicas, each behind a fault proxy of its own. */
export class Stage extends Deployment {
  readonly proxies: FaultProxy[] = [];
  /** Odd while the API server or etcd is being restarted. A call that saw it change proves nothing. */
  outages = 0;

  static async start(): Promise<Stage> {
    const plane: ControlPlane = await startControlPlane({ nodePortRange: "30000-30399" });
    const stage = new Stage(plane);
    await stage.#setUp().catch(async (error: unknown) => {
      await stage.stop();
      throw error;
    });
    return stage;
  }

  get servers(): Map<string, Server> {
    return new Map([
      ...this.apis.map((api, at) => [`api-${at}`, api] as const),
      ...this.controllers.map((controller, at) => [`controller-${at}`, controller] as const),
    ]);
  }

  /** These are paused but never killed, so that a leak has the whole run to show. */
  isSurvivor(server: Server): boolean {
    return server === this.apis.at(-1) || server === this.controllers.at(-1);
  }

  async stop(): Promise<void> {
    await this.kill();
    await Promise.all(this.proxies.map((proxy) => proxy.stop()));
    await this.plane.stop();
  }

  async #setUp(): Promise<void> {
    const { connection } = this.plane;
    await this.plane.createNamespaces("ingress", "tenants", "red");
    await connection.create(configMaps, configMap("ingress/tcp", handWritten));
    await connection.create(services, service("ingress/nginx", { type: "ClusterIP" }));
    await connection.create(
      reservations,
      resource("Reservation", "daemon", { type: "NodePort", values: [reservedPort] }),
    );
    await connection.create(
      discoveries,
      resource("Discovery", "control-plane", { clusterName: "soak.k8s.local", kops: {} }),
    );

    const behindProxy = async (): Promise<string> => {
      const proxy: FaultProxy = await startProxy(this.plane);
      this.proxies.push(proxy);
      return proxy.kubeconfig;
    };
    const address = async (): Promise<string> => `127.0.0.1:${await reservePort()}`;
    const webhook: string = await address();
    for (const listen of [webhook, await address()]) {
      await this.addController(await behindProxy(), [
        "--webhook-listen",
        listen,
        "--webhook-url",
        `https://${webhook}`,
      ]);
    }
    for (let replica = 0; replica < 3; replica++) {
      await this.addApi(await behindProxy(), [
        "--listen",
        await address(),
        "--relay-listen",
        await address(),
      ]);
    }
    await this.applyPools(poolSpecs);
  }
}
