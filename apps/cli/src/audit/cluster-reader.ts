import { setImmediate } from "node:timers/promises";
import { Inventory, namedPortMaps, usualPortMaps } from "@berth/core/audit";
import { BerthError, messageOf } from "@berth/core/errors";
import { hostNamespace } from "@berth/core/podcidrs";
import type { Pool } from "@berth/core/resources";
import { type Connection, hasStatus, type ListOptions, unless } from "@berth/kube/connection";
import {
  claims,
  clusterKind,
  configMaps,
  forwards,
  type Kind,
  namespacedKind,
  namespaces,
  nodes,
  pins,
  pools,
  refOf,
  reservations,
  services,
} from "@berth/kube/objects";
import type { Manifest } from "@berth/manifests";
import { type Installation, readInstallation } from "../installation.ts";

const workloads: readonly Kind[] = [
  namespacedKind("v1", "Pod", "pods"),
  namespacedKind("v1", "ReplicationController", "replicationcontrollers"),
  namespacedKind("apps/v1", "Deployment", "deployments"),
  namespacedKind("apps/v1", "ReplicaSet", "replicasets"),
  namespacedKind("apps/v1", "StatefulSet", "statefulsets"),
  namespacedKind("apps/v1", "DaemonSet", "daemonsets"),
  namespacedKind("batch/v1", "Job", "jobs"),
  namespacedKind("batch/v1", "CronJob", "cronjobs"),
];
const networks: readonly Kind[] = [
  nodes,
  clusterKind("networking.k8s.io/v1", "ServiceCIDR", "servicecidrs"),
  namespacedKind("gateway.networking.k8s.io/v1", "Gateway", "gateways"),
  namespacedKind("gateway.networking.k8s.io/v1", "ListenerSet", "listenersets"),
];
const hosts: Kind = namespacedKind("kops.k8s.io/v1alpha2", "Host", "hosts");

/** Objects in a page: few enough to keep memory low, and enough that waiting for each is a small part of the time. */
const pageSize = 1000;
/** Services are a tenth the size of Pods. */
const servicesPerPage = 2500;

/** Lists a cluster into an inventory. A kind that is refused becomes a gap, and the rest is still read. */
export class ClusterReader {
  readonly #connection: Connection;
  readonly #inventory: Inventory;
  readonly #home: string | undefined;

  /** `home` is a namespace to fall back on, for a user who may not list across all of them. */
  constructor(connection: Connection, inventory: Inventory, home?: string) {
    this.#connection = connection;
    this.#inventory = inventory;
    this.#home = home;
  }

  /** All that an audit needs. `manifests` are only looked at for what else to read. */
  async readAll(manifests: readonly Manifest[]): Promise<Installation | undefined> {
    // The ledger comes first, so that a claim made during the listing cannot look leaked.
    const installation: Installation | undefined = await this.#installation();
    await Promise.all(
      [services, ...workloads, ...networks, pools, reservations, pins, claims, forwards].map((kind) =>
        this.#list(kind),
      ),
    );
    const preview = new Inventory();
    for (const manifest of manifests) preview.addManifest(manifest.object, manifest, this.#home || "default");
    await Promise.all([this.#portMaps(preview), this.readNamespacesIfSelected(preview)]);
    if (poolsIn(this.#inventory, preview).some((spec) => spec.nodes?.kopsHosts))
      await this.#list(hosts, { namespace: hostNamespace });
    this.#inventory.gaps.sort((a, b) => (a.file || b.file ? 0 : a.message.localeCompare(b.message)));
    return installation;
  }

  /** All that a repair needs. Workloads only steer moves away from host ports, so it can do without them. */
  async readForRepair(): Promise<Installation | undefined> {
    const installation: Installation | undefined = await this.#installation();
    await Promise.all([
      ...[services, pools, reservations, pins].map((kind) => this.#list(kind)),
      ...workloads.map((kind) => unless(this.#add(kind, {}), 403)),
    ]);
    return installation;
  }

  /** Namespaces' labels matter only where a pool selects by them. */
  async readNamespacesIfSelected(...others: Inventory[]): Promise<void> {
    if (poolsIn(this.#inventory, ...others).some(({ namespaceSelector }) => namespaceSelector))
      await this.#list(namespaces);
  }

  async #installation(): Promise<Installation | undefined> {
    try {
      return await readInstallation(this.#connection);
    } catch (error) {
      if (hasStatus(error, 401)) {
        const message = `${this.#connection.server} does not accept the kubeconfig's credentials. Log in again, or choose another --context.`;
        throw new BerthError("unavailable", message, { cause: error });
      }
      if (hasStatus(error, 0)) throw error;
      if (hasStatus(error, 403) && !(await this.#isServed(pools))) return undefined;
      this.#inventory.gaps.push({
        message: `Berth's ledger, so claims are not taken into account: ${messageOf(error)}`,
      });
      return undefined;
    }
  }

  async #add(kind: Kind, options: ListOptions): Promise<void> {
    const slim = kind === services ? kind.slim : undefined;
    const pages = this.#connection.pages(kind, {
      limit: kind === services ? servicesPerPage : pageSize,
      ...options,
    });
    for (let page = await pages.next(); !page.done;) {
      // The API server works on the next page while this one is taken in.
      const { items } = page.value;
      const take = async (): Promise<void> => {
        await setImmediate();
        for (const item of items) this.#inventory.addLive(kind.kind, slim ? slim(item) : item);
      };
      [page] = await Promise.all([pages.next(), take()]);
    }
  }

  async #list(kind: Kind, options: ListOptions = {}): Promise<void> {
    try {
      await this.#add(kind, options);
      if (!options.fieldSelector) this.#inventory.wholeKinds.add(kind.kind);
    } catch (error) {
      if (hasStatus(error, 401) || (kind === services && hasStatus(error, 0, 404))) throw error;
      // Rights are checked before paths, so a kind that is not installed is refused too.
      if (hasStatus(error, 404) || (hasStatus(error, 403) && !(await this.#isServed(kind)))) return;
      const namespace: string | undefined =
        hasStatus(error, 403) && kind.namespaced && !options.namespace ? this.#home : undefined;
      const partly: boolean =
        !!namespace &&
        (await this.#add(kind, { ...options, namespace }).then(
          () => true,
          () => false,
        ));
      const message = `${kind.kind}s${partly ? ` outside namespace ${namespace}` : ""}: ${messageOf(error)}`;
      if (!this.#inventory.gaps.some((gap) => gap.message === message))
        this.#inventory.gaps.push({ message });
    }
  }

  /** True unless discovery says that it is not. */
  async #isServed({ apiVersion, plural }: Kind): Promise<boolean> {
    if (apiVersion === "v1") return true;
    return this.#connection.read<{ resources: { name: string }[] }>(`/apis/${apiVersion}`).then(
      ({ resources }) => resources.some(({ name }) => name === plural),
      (error: unknown) => !hasStatus(error, 404),
    );
  }

  /** ConfigMaps can be large and private, so only those of ingress-nginx are asked for. */
  async #portMaps(preview: Inventory): Promise<void> {
    const named: string[] = [
      ...new Set([...namedPortMaps(this.#inventory).keys(), ...namedPortMaps(preview).keys()]),
    ];
    await Promise.all(
      named.map(refOf).map(async ({ namespace, name }) => {
        if (/^[\w-]+$/.test(namespace ?? "") && /^[\w.-]+$/.test(name)) {
          await this.#list(configMaps, { namespace, fieldSelector: `metadata.name=${name}` });
        }
      }),
    );
    // Nothing names these, so it is no gap if they cannot be read.
    const usual: string[] = [...usualPortMaps.keys()].filter(
      (name) => !named.some((key) => refOf(key).name === name),
    );
    await Promise.all(
      usual.map((name) => unless(this.#add(configMaps, { fieldSelector: `metadata.name=${name}` }), 403)),
    );
  }
}

function poolsIn(...inventories: Inventory[]): Pool["spec"][] {
  return inventories.flatMap(({ resources }) =>
    [...resources.values()].flatMap(({ object }) => (object.kind === "Pool" ? object.spec : [])),
  );
}
