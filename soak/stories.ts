// Things that happen once in each round, in the midst of its faults, and whose outcome is known beforehand.
import { unless } from "@berth/kube/connection";
import {
  configMaps,
  keyOf,
  type KubeObject,
  namespacedKind,
  nodes,
  pins,
  refOf,
  services,
} from "@berth/kube/objects";
import { nodePortsOf, resource, service } from "@berth/testing/builders";
import { removeNamespace } from "@berth/testing/deployment";
import { eventually } from "@berth/testing/eventually";
import type { Breach } from "./breaches.ts";
import { tenantNamespace } from "./sorts.ts";
import { hostsConfigMap, type Stage } from "./stage.ts";
import type { Tenants } from "./tenants.ts";

export interface Story {
  /** Repeated until it does not throw. */
  act(): Promise<unknown>;
  check(): Promise<Breach[]>;
  clearAway(): Promise<unknown>;
}

/** Sets a story up, while all is calm. */
export type Teller = (stage: Stage, tenants: Tenants, round: number) => Promise<Story>;

/** The Services are named `owner<label>` and `squatter<label>`, and the pin `pin-<label>`. */
export async function pinTakesAPort(stage: Stage, tenants: Tenants, label: number | string): Promise<Story> {
  const { connection } = stage.plane;
  const [owner, squatter, name] = [
    `${tenantNamespace}/owner${label}`,
    `${tenantNamespace}/squatter${label}`,
    `pin-${label}`,
  ];
  const portOf = async (key: string): Promise<number> =>
    nodePortsOf(await connection.get(services, refOf(key)))[0]!;
  for (const key of [owner, squatter]) await connection.create(services, service(key));
  const port: number = await portOf(squatter);
  tenants.pinned.add(port);
  const spec = {
    service: { namespace: tenantNamespace, name: refOf(owner).name },
    nodePorts: { http: port },
  };
  return {
    act: () => unless(connection.create(pins, resource("Pin", name, spec)), 409),
    check: async () =>
      (await portOf(owner)) === port || (await stage.isStranded(port))
        ? []
        : [{ promise: 5, message: `Service ${owner} did not get its pinned port ${port}.` }],
    async clearAway() {
      await connection.delete(pins, { name });
      for (const key of [owner, squatter]) await connection.delete(services, refOf(key));
      tenants.pinned.delete(port);
    },
  };
}

/** Nodes come and go meanwhile, and the Service must list those that are left. */
const pinGivesAddresses: Teller = async ({ plane: { connection } }, _, round) => {
  const ref = { namespace: tenantNamespace, name: `front${round}` };
  const [name, address] = [`front-${round}`, `192.0.2.${1 + (round % 200)}`];
  await connection.create(
    services,
    service(keyOf(ref), { type: "LoadBalancer", allocateLoadBalancerNodePorts: false }),
  );
  const spec = { service: ref, loadBalancer: { addresses: [address], nodeAddresses: true } };
  return {
    act: () => unless(connection.create(pins, resource("Pin", name, spec)), 409),
    async check() {
      const wanted: string = [
        ...(await connection.list(nodes)).map(({ status }) => status!.addresses![0]!.address),
        address,
      ].join(", ");
      const shown: string | undefined = (await connection.get(services, ref))!.status?.loadBalancer?.ingress
        ?.map(({ ip }) => ip)
        .join(", ");
      return shown === wanted
        ? []
        : [{ promise: 0, message: `Service ${keyOf(ref)} lists ${shown}, and its pin gives it ${wanted}.` }];
    },
    async clearAway() {
      await connection.delete(pins, { name });
      await connection.delete(services, ref);
    },
  };
};

const endpointSlices = namespacedKind<KubeObject & { addressType: string; endpoints: object[] }>(
  "discovery.k8s.io/v1",
  "EndpointSlice",
  "endpointslices",
);

/** The API server gets a new address, beside one that is not ready, and its Service is deleted. */
const controlPlaneMoves: Teller = async ({ plane: { connection } }, _, round) => {
  const ref = { namespace: "kube-system", name: "api-internal" };
  const { metadata } = await eventually("the Discovery's Service", () => connection.get(services, ref));
  const address = `10.1.0.${1 + (round % 200)}`;
  return {
    async act() {
      await connection.apply(endpointSlices, {
        metadata: { ...ref, labels: { "kubernetes.io/service-name": ref.name } },
        addressType: "IPv4",
        endpoints: [{ addresses: [address] }, { addresses: ["10.1.1.1"], conditions: { ready: false } }],
      });
      await unless(connection.delete(services, ref, { uid: metadata.uid }), 409);
    },
    async check() {
      const hosts: string | undefined = (await connection.get(configMaps, hostsConfigMap))?.data?.hosts;
      if ((await connection.get(services, ref))?.spec.clusterIP !== "None")
        return [{ promise: 0, message: `The headless Service ${keyOf(ref)} did not come back.` }];
      return hosts === `${address}\tapi.internal.soak.k8s.local`
        ? []
        : [
            {
              promise: 0,
              message: `The API server is at ${address}, and the hosts are ${JSON.stringify(hosts)}.`,
            },
          ];
    },
    clearAway: () => Promise.resolve(),
  };
};

const namespaceGoes: Teller = async (stage, _, round) => {
  const [doomed, unborn] = [`doomed-${round}`, `unborn-${round}`];
  await stage.plane.createNamespaces(doomed);
  for (const namespace of [doomed, unborn]) {
    await eventually(
      `a claim in ${namespace}`,
      async () => (await stage.claim(`${namespace}/port`, { pool: "node-ports" })).status < 300,
    );
  }
  await eventually(
    "the claim to be tied to its namespace",
    async () => (await stage.ledger()).claim({ namespace: doomed, name: "port" })?.incarnation,
  );
  return {
    act: () => removeNamespace(stage.plane, doomed),
    async check() {
      const statuses: number[] = [
        (await stage.get(`${doomed}/port`)).status,
        (await stage.get(`${unborn}/port`)).status,
      ];
      const message = `The claims of a deleted and of a future namespace answer ${statuses.join(" and ")}.`;
      return String(statuses) === "404,200" ? [] : [{ promise: 6, message }];
    },
    clearAway: () => stage.release(`${unborn}/port`),
  };
};

export const tellers: readonly Teller[] = [
  pinTakesAPort,
  pinGivesAddresses,
  controlPlaneMoves,
  namespaceGoes,
];
