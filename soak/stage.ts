import { repairManager } from "@berth/core/nodeports";
import type { PoolSpec } from "@berth/core/resources";
import { unless } from "@berth/kube/connection";
import { discoveries, pools, reservations, services } from "@berth/kube/objects";
import { nodePortService, nodePortsOf, resource } from "@berth/testing/builders";
import { scratchFolder } from "@berth/testing/child";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { Deployment } from "@berth/testing/deployment";
import { GitRepository } from "@berth/testing/git-repository";
import { mixedPools } from "@berth/testing/mixed-claims";
import { reservePort } from "@berth/testing/ports";
import type { Server, ServerOptions } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { type BackEnd, type BackEndPool, gateway, git, ingressNginx } from "./back-ends.ts";

export const reservedPort = 30_150;
export const hostsConfigMap = { namespace: "kube-system", name: "coredns" } as const;
/** The namespace with an exclusive pool, and that pool's ports. */
export const teamNamespace = "team";
export const teamPorts: readonly number[] = Array.from({ length: 24 }, (_, n) => 30_310 + n);

/** HTTP claims, Claim resources, LoadBalancers, Nodes and plain Services all compete for these. */
const sharedPools: Readonly<Record<string, PoolSpec>> = {
  ports: mixedPools.ports!,
  addresses: { ...mixedPools.addresses!, loadBalancer: {} },
  subnets: { ...mixedPools.subnets!, nodes: {} },
  "node-ports": { type: "NodePort", ranges: ["30100-30299"] },
};

const teamPool: PoolSpec = {
  type: "NodePort",
  ranges: [...teamPorts],
  exclusive: true,
  namespaces: [teamNamespace],
  evict: "AutoAssigned",
};

/** A control plane with two controllers and three API replicas, each behind a fault proxy of its own. */
export class Stage extends Deployment {
  readonly proxies: FaultProxy[] = [];
  /** Odd while the API server or etcd is being restarted. A call that saw it change proves nothing. */
  outages = 0;
  readonly stranded = new Set<number>();
  repository!: GitRepository;
  backEnds!: Readonly<Record<BackEndPool, BackEnd>>;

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

  /** The pools whose holders stay as they are, whatever is done to the pool. */
  get pools(): Record<string, PoolSpec> {
    const forwarding = Object.entries(this.backEnds).map(([name, { pool }]) => [name, pool] as const);
    return { ...sharedPools, ...Object.fromEntries(forwarding) };
  }

  /** These are paused but never killed, so that a leak has the whole run to show. */
  isSurvivor(server: Server): boolean {
    return server === this.apis.at(-1) || server === this.controllers.at(-1);
  }

  /** Whether the API server would give the node port to any Service. The webhook lets this field manager pass. */
  async isFree(port: number): Promise<boolean> {
    const asking = nodePortService("red/outsider", { http: port });
    const options = { dryRun: true, fieldManager: repairManager };
    return (await unless(this.plane.connection.create(services, asking, options), 422)) !== undefined;
  }

  /** After a write that is cut short, the API server can keep a port for nobody for minutes. Berth can only wait. */
  async isStranded(port: number): Promise<boolean> {
    const isUsed = async (): Promise<boolean> =>
      (await this.plane.connection.list(services)).flatMap(nodePortsOf).includes(port);
    if ((await isUsed()) || (await this.isFree(port)) || (await isUsed())) return false;
    this.stranded.add(port);
    return true;
  }

  async stop(): Promise<void> {
    await this.kill();
    await Promise.all(this.proxies.map((proxy) => proxy.stop()));
    await this.plane.stop();
  }

  async #setUp(): Promise<void> {
    const { connection } = this.plane;
    await this.plane.createNamespaces("ingress", "tenants", "red", teamNamespace);
    this.repository = await GitRepository.create();
    this.backEnds = {
      nginx: await ingressNginx(this.plane),
      gateway: await gateway(this.plane),
      git: git(this.repository),
    };
    await connection.create(
      reservations,
      resource("Reservation", "daemon", { type: "NodePort", values: [reservedPort] }),
    );
    await connection.create(
      discoveries,
      resource("Discovery", "control-plane", { clusterName: "soak.k8s.local", kops: {}, hostsConfigMap }),
    );

    const behindProxy = async (): Promise<string> => {
      const proxy: FaultProxy = await startProxy(this.plane);
      this.proxies.push(proxy);
      return proxy.kubeconfig;
    };
    const address = async (): Promise<string> => `127.0.0.1:${await reservePort()}`;
    // A killed program cannot delete its copy of the repository.
    const options: ServerOptions = { env: { TMPDIR: scratchFolder() } };
    const webhook: string = await address();
    for (const listen of [webhook, await address()]) {
      await this.addController(
        await behindProxy(),
        ["--webhook-listen", listen, "--webhook-url", `https://${webhook}`],
        options,
      );
    }
    for (let replica = 0; replica < 3; replica++) {
      await this.addApi(
        await behindProxy(),
        ["--listen", await address(), "--relay-listen", await address()],
        options,
      );
    }
    await connection.create(pools, resource("Pool", "team", teamPool));
    await this.applyPools(this.pools);
    await this.reason(pools, "team", "Held");
  }
}
