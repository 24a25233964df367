// What the node port tests share: a control plane, controllers, and words for what happens on it.
import { fileURLToPath } from "node:url";
import type { Ledger } from "@berth/core/ledger";
import { holdEffect, Holds } from "@berth/kube/holds";
import { openClusterLedger } from "@berth/kube/ledger";
import { isHold, nodePortUses, readHold } from "@berth/core/nodeports";
import type { PinSpec, PoolSpec, ReservationSpec } from "@berth/core/resources";
import {
  claims,
  events,
  type Kind,
  leases,
  pins,
  pools,
  refOf,
  reservations,
  type Service,
  services,
  type ServiceSpec,
} from "@berth/kube/objects";
import { readyCondition } from "@berth/kube/status";
import { nodePortService, nodePortsOf, resource } from "@berth/testing/builders";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { eventually } from "@berth/testing/eventually";
import type { Server } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { mkdirSync } from "node:fs";
import { afterAll, beforeAll, expect } from "vitest";

export const example = (path: string) =>
  fileURLToPath(new URL(`../../../../examples/${path}`, import.meta.url));
export const until = <T>(probe: () => T | Promise<T>) =>
  expect.poll(probe, { timeout: 40_000, interval: 25 });
export const ref = (key: string) => ({ namespace: "default", ...refOf(key) });
export const span = (first: number, count: number) => Array.from({ length: count }, (_, at) => first + at);
export const local = { type: "LoadBalancer", externalTrafficPolicy: "Local" };

export class Stage {
  plane!: ControlPlane;
  /** One more replica of the ledger, as the HTTP API has. */
  ledger!: Ledger;
  readonly servers: Server[] = [];

  constructor(nodePortRange: string, start: () => Promise<void>) {
    beforeAll(async () => {
      this.plane = await startControlPlane({ nodePortRange, users: { tenant: [] } });
      await this.plane.createNamespaces("team-a", "team-b");
      this.ledger = await openClusterLedger(this.api, { namespace: "berth-system" });
      this.ledger.addEffect(
        holdEffect(new Holds(this.api, { namespace: "berth-system", ledger: this.ledger })),
      );
      await start();
    });
    afterAll(async () => {
      await Promise.all(this.servers.map((server) => server.kill()));
      await this.ledger?.close();
      await this.plane?.stop();
    });
  }

  get api() {
    return this.plane.connection;
  }

  /** A crash, without the wait for the Lease to run out. */
  async crash(...controllers: Server[]) {
    await Promise.all(controllers.map((controller) => controller.kill()));
    await this.api.delete(leases, { namespace: "berth-system", name: "berth-controller" });
  }

  create(key: string, ports: Record<string, number | undefined> = { http: undefined }, spec?: ServiceSpec) {
    return this.api.create(services, nodePortService(key, ports, spec));
  }

  /** Creates a Service on known ports, which nobody owns, just as if the API server had picked them. */
  async createAuto(key: string, ports: Record<string, number>, spec?: ServiceSpec) {
    const { metadata } = await this.create(key, ports, spec);
    const fieldsV1 = { "f:spec": { "f:type": {} } };
    const managedFields = [
      { manager: "chart", operation: "Update", apiVersion: "v1", fieldsType: "FieldsV1", fieldsV1 },
    ];
    return this.api.mergePatch(services, metadata, { metadata: { managedFields } });
  }

  async get(key: string) {
    return (await this.api.get(services, ref(key)))!;
  }

  async ports(key: string) {
    return nodePortsOf(await this.get(key));
  }

  pin(name: string, key: string, nodePorts: Record<string, number>, more: Partial<PinSpec> = {}) {
    return this.api.apply(pins, resource("Pin", name, { service: ref(key), nodePorts, ...more }));
  }

  reserve(name: string, values: (number | string)[], more: Partial<ReservationSpec> = {}) {
    return this.api.apply(
      reservations,
      resource("Reservation", name, { type: "NodePort" as const, values, ...more }),
    );
  }

  pool(name: string, ranges: (number | string)[], more: Partial<PoolSpec> = {}) {
    return this.api.apply(pools, resource("Pool", name, { type: "NodePort" as const, ranges, ...more }));
  }

  /** Waits for the Ready condition of a resource's current generation to have this reason. Returns its message. */
  async reaches(kind: Kind, key: string, reason: string) {
    const condition = async () => {
      const object = (await this.api.get(kind, refOf(key)))!;
      const found = readyCondition(object);
      return found?.observedGeneration === object.metadata.generation ? found : undefined;
    };
    await until(() => condition().then((found) => `${found?.reason}: ${found?.message}`)).toMatch(
      `${reason}: `,
    );
    return (await condition())!.message!;
  }

  async holds() {
    return (await this.api.list(services, { namespace: "berth-system" })).filter((each) => isHold(each));
  }

  async held() {
    return (await this.holds()).flatMap((hold) => [...readHold(hold).ports]).sort((a, b) => a - b);
  }

  /** Creates Services until the range is full, and returns their ports. */
  async fill(prefix: string) {
    const made: Service[] = [];
    for (;;) {
      const one = await this.create(`${prefix}-${made.length}`).catch((error) => {
        expect(error.message).toContain("range is full");
      });
      if (!one) return made.flatMap((each) => nodePortUses(each).map(({ value }) => value));
      made.push(one);
    }
  }

  event(name: string, reason: string) {
    return eventually(`a ${reason} Event on ${name}`, async () => {
      const found = await this.api.list(events, {
        fieldSelector: `involvedObject.name=${name},reason=${reason}`,
      });
      return found.length > 0 && found.map(({ message }) => message).join("\n");
    });
  }

  /** A chart with one Service, whose `nodePort` key is there even when blank, as in many charts. */
  chart() {
    const file = scratch();
    mkdirSync(file("templates"));
    file("Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    file("values.yaml", "nodePort:\nbare: false\nrelease: one\n");
    const template = `apiVersion: v1
kind: Service
metadata: {name: "{{ .Release.Name }}", labels: {release: "{{ .Values.release }}"}}
spec:
  type: NodePort
  externalTrafficPolicy: Cluster
  ports:
    - name: http
      port: 80
      {{- if not .Values.bare }}
      nodePort: {{ .Values.nodePort }}
      {{- end }}
`;
    file("templates/service.yaml", template);
    return file("");
  }

  async helm(...args: string[]) {
    const { code, stderr } = await this.plane.run("helm", args);
    expect(code, stderr).toBe(0);
  }

  /** Removes what a test made, and waits for the holds to go. */
  async clear() {
    for (const kind of [claims, pins, pools, reservations] as Kind[]) {
      await Promise.all((await this.api.list(kind)).map(({ metadata }) => this.api.delete(kind, metadata)));
    }
    const direct = [...(await this.ledger.refresh()).claims({ kind: "Claim" })].filter(({ owner }) => !owner);
    await Promise.all(
      direct.map((claim) => this.ledger.release({ namespace: claim.namespace, name: claim.name })),
    );
    // Otherwise the ports of the Services below would be held again for a moment, in the next test's way.
    await eventually("the ledger to be empty", async () => {
      const view = await this.ledger.refresh();
      return [...Object.values(view.configuration).flat(), ...view.claims({ kind: "Claim" })].length === 0;
    });
    const made = (await this.api.list(services)).filter(
      (each) => each.metadata.name !== "kubernetes" && !isHold(each),
    );
    await Promise.all(made.map(({ metadata }) => this.api.delete(services, metadata)));
    await eventually("the holds to go", async () => (await this.holds()).length === 0);
  }
}
