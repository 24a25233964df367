// What the tests of addresses, pod CIDRs and discovery share: one control plane, and a controller behind a proxy.
import { fileURLToPath } from "node:url";
import type { Ledger } from "@berth/core/ledger";
import type { PoolSpec } from "@berth/core/resources";
import { openClusterLedger } from "@berth/kube/ledger";
import {
  events,
  type Kind,
  type KubeObject,
  leases,
  nodes,
  pins,
  pools,
  refOf,
  reservations,
  services,
  type ServiceSpec,
} from "@berth/kube/objects";
import { readyCondition } from "@berth/kube/status";
import { resource, service } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { eventually } from "@berth/testing/eventually";
import { type Server, startController } from "@berth/testing/programs";
import { type FaultProxy, startProxy } from "@berth/testing/proxy";
import { afterAll, beforeAll, expect } from "vitest";

export const example = (path: string) =>
  fileURLToPath(new URL(`../../../../examples/${path}`, import.meta.url));

export function until<T>(probe: () => T | Promise<T>) {
  return expect.poll(probe, { timeout: 45_000, interval: 40 });
}

export function loadBalancer(key: string, spec: ServiceSpec = {}, annotations?: Record<string, string>) {
  const usual = {
    type: "LoadBalancer",
    loadBalancerClass: "berth.dev/berth",
    allocateLoadBalancerNodePorts: false,
  };
  return service(key, { ...usual, ...spec }, { annotations });
}

export class Cluster {
  plane!: ControlPlane;
  proxy!: FaultProxy;
  controller!: Server;
  /** A second replica of the ledger, as the HTTP API has. */
  ledger!: Ledger;

  constructor() {
    beforeAll(async () => {
      this.plane = await startControlPlane();
      this.proxy = await startProxy(this.plane);
      await this.start();
      await this.openLedger();
    });
    afterAll(async () => {
      await this.controller?.kill();
      await this.ledger?.close();
      await this.proxy?.stop();
      await this.plane?.stop();
    });
  }

  get api() {
    return this.plane.connection;
  }

  async openLedger() {
    this.ledger = await openClusterLedger(this.api, { namespace: "berth-system" });
  }

  async start() {
    this.controller = await startController(["--kubeconfig", this.proxy.kubeconfig]);
  }

  /** A crash, without the wait for its Lease to run out. */
  async crash() {
    await this.controller.kill();
    await this.api.delete(leases, { namespace: "berth-system", name: "berth-controller" });
  }

  /** Creates or edits a pool, and waits until that version is in force. */
  async pool(name: string, spec: PoolSpec) {
    await this.api.apply(pools, resource("Pool", name, spec));
    await until(async () => (await this.ledger.refresh()).pool(name)).toEqual(spec);
  }

  async ready(kind: Kind, name: string) {
    const object = (await this.api.get(kind, { name }))!;
    const condition = readyCondition(object);
    return condition?.observedGeneration === object.metadata.generation ? condition : undefined;
  }

  async addresses(key: string) {
    const found = await this.api.get(services, { namespace: "default", ...refOf(key) });
    return found?.status?.loadBalancer?.ingress?.map(({ ip }) => ip) ?? [];
  }

  served(key: string) {
    return eventually(`${key} to have an address`, async () => {
      const addresses = await this.addresses(key);
      return addresses.length > 0 && addresses;
    });
  }

  async showAddresses(key: string, ...addresses: string[]) {
    const patch = { status: { loadBalancer: { ingress: addresses.map((ip) => ({ ip })) } } };
    await this.api.mergePatch(services, { namespace: "default", ...refOf(key) }, patch, {
      subresource: "status",
      fieldManager: "other",
    });
  }

  async cidrs(name: string) {
    return (await this.api.get(nodes, { name }))?.spec?.podCIDRs;
  }

  async claimed(kind: "Service" | "Node", key: string) {
    const id = { kind, namespace: kind === "Node" ? "" : "default", ...refOf(key) };
    return (await this.ledger.get(id))?.allocations.flatMap(({ values }) => values);
  }

  /** The message of an object's Event with this reason, once there is one. */
  event(name: string, reason: string) {
    return eventually(`a ${reason} Event on ${name}`, async () => {
      const found = await this.api.list(events, {
        fieldSelector: `involvedObject.name=${name},reason=${reason}`,
      });
      return found.length > 0 && found.map(({ message }) => message).join("\n");
    });
  }

  /** Removes what a test made, and waits for the ledger to be without it. */
  async clear() {
    this.proxy.heal();
    const isOurs = ({ metadata }: KubeObject) =>
      metadata.name !== "kubernetes" && metadata.namespace !== "berth-system";
    for (const kind of [pins, pools, reservations, services, nodes] as Kind[]) {
      const objects = (await this.api.list(kind)).filter(isOurs);
      await Promise.all(objects.map(({ metadata }) => this.api.delete(kind, metadata)));
    }
    await eventually("the ledger to be empty", async () => {
      const view = await this.ledger.refresh();
      const { configuration } = view;
      return [
        configuration.pools,
        configuration.pins,
        [...view.claims({ kind: "Service" })],
        [...view.claims({ kind: "Node" })],
      ].every((list) => list.length === 0);
    });
  }
}
