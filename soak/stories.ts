// Things that happen once in each round, in the midst of its faults, and whose outcome is known beforehand.
import { unless } from "@berth/kube/connection";
import { pins, refOf, services } from "@berth/kube/objects";
import { nodePortsOf, resource, service } from "@berth/testing/builders";
import { removeNamespace } from "@berth/testing/deployment";
import { eventually } from "@berth/testing/eventually";
import type { Breach } from "./breaches.ts";
import type { Stage } from "./stage.ts";
import { tenantNamespace, type Tenants } from "./tenants.ts";

export interface Story {
  /** Repeated until it does not throw. */
  act(): Promise<unknown>;
  check(): Promise<Breach[]>;
  clearAway(): Promise<unknown>;
}

/** Sets a story up, while all is calm. */
export type Teller = (stage: Stage, tenants: Tenants, round: number) => Promise<Story>;

const pinTakesAPort: Teller = async ({ plane: { connection } }, tenants, round) => {
  const [owner, squatter, name] = [
    `${tenantNamespace}/owner${round}`,
    `${tenantNamespace}/squatter${round}`,
    `pin-${round}`,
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
      (await portOf(owner)) === port
        ? []
        : [{ promise: 5, message: `Service ${owner} did not get its pinned port ${port}.` }],
    async clearAway() {
      await connection.delete(pins, { name });
      for (const key of [owner, squatter]) await connection.delete(services, refOf(key));
      tenants.pinned.delete(port);
    },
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

export const tellers: readonly Teller[] = [pinTakesAPort, namespaceGoes];
