import type { LedgerView } from "../ledger/index.ts";
import { isHold, nodePortUses, type NodePortState, observeNodePorts } from "../nodeports/index.ts";
import { podCidrUses } from "../podcidrs/index.ts";
import type { Claim, Forward } from "../resources/index.ts";
import { AddressUses } from "./address-uses.ts";
import { type HostPortUse, hostPortUses } from "./host-port-uses.ts";
import { type IngressEntry, ingressEntries, type IngressUse, ingressUses } from "./ingress-entries.ts";
import type { Inventory } from "./inventory.ts";
import { claimsIn } from "./ledger-findings.ts";
import { type ListenerUse, listenerUses } from "./listeners.ts";
import { NodePortRange } from "./node-port-range.ts";
import { groupBy, type Seen, type SeenUse } from "./seen.ts";
import type { Service } from "./services.ts";
import { supposeLedger } from "./supposed.ts";

export interface AuditOptions {
  /** As `first-last`. Left out: that of a kube-apiserver Pod, or else the default is assumed. */
  readonly nodePortRange?: string | undefined;
  /** The cluster's ledger. It is only read. */
  readonly ledger?: LedgerView | undefined;
  /** The ledger already knows every resource and use, as a running server's does, so it need not be copied. */
  readonly ledgerIsFed?: boolean;
  /** Berth's own namespace. Left out: a hold counts as one in any. */
  readonly holdNamespace?: string | undefined;
}

/** The uses on an inventory's objects, with all that keeps values. Every rule of the audit reads this. */
export class Audited {
  readonly inventory: Inventory;
  readonly ledger: LedgerView | undefined;
  /** The ledger as it would be if it knew every resource and use in the inventory. */
  readonly view: LedgerView;
  readonly nodePortRange: NodePortRange;
  /** By number, without those of holds. */
  readonly nodePorts: ReadonlyMap<number, readonly SeenUse<number>[]>;
  readonly hostPorts: readonly HostPortUse[];
  readonly ingressEntries: readonly IngressEntry[];
  readonly ingressPorts: readonly IngressUse[];
  readonly listeners: readonly ListenerUse[];
  readonly addresses: AddressUses;
  readonly podCidrs: readonly SeenUse<string>[];
  readonly holds: readonly Seen<Service>[];
  /** The Claims and Forwards that the ledger does not have. */
  readonly newClaims: readonly Seen<Claim | Forward>[];
  readonly #holdNamespace: string | undefined;

  constructor(
    inventory: Inventory,
    { nodePortRange, ledger, ledgerIsFed, holdNamespace }: AuditOptions = {},
  ) {
    const { workloads, writtenWorkloads } = inventory;
    this.inventory = inventory;
    this.ledger = ledger;
    this.#holdNamespace = holdNamespace;
    const apiServer = workloads.findLast(({ object }) => object.nodePortRange !== undefined);
    this.nodePortRange = new NodePortRange(nodePortRange ?? apiServer?.object.nodePortRange);

    const all: Seen<Service>[] = [...inventory.otherDefinitions, ...inventory.services.values()];
    const sorted = groupBy(all, ({ object }) => isHold(object, holdNamespace));
    const services: Seen<Service>[] = sorted.get(false) ?? [];
    this.holds = sorted.get(true) ?? [];
    this.nodePorts = groupBy(
      services.flatMap((on) => nodePortUses(on.object).map((use) => ({ ...use, on }))),
      ({ value }) => value,
    );
    this.addresses = new AddressUses(services, inventory);
    this.podCidrs = [...inventory.nodes.values()].flatMap((on) =>
      podCidrUses(on.object).map((use) => ({ ...use, on })),
    );
    // Applying a workload's manifest replaces it and its Pods.
    this.hostPorts = hostPortUses(workloads).filter(
      ({ on, family }) => on.origin || !writtenWorkloads.has(family),
    );
    this.ingressEntries = ingressEntries(inventory);
    this.ingressPorts = ingressUses(this.ingressEntries);
    this.listeners = [...inventory.gateways.values()].flatMap(listenerUses);
    this.newClaims = [...inventory.resources.values()].filter((seen): seen is Seen<Claim | Forward> => {
      const { kind, status } = seen.object;
      if ((kind !== "Claim" && kind !== "Forward") || ledger?.claim({ namespace: "", ...seen.place, kind }))
        return false;
      // One that a cluster has and its ledger lacks has expired or been refused, and holds nothing.
      return (
        !seen.stored ||
        (!ledger && !!status?.conditions?.some((one) => one.type === "Ready" && one.status === "True"))
      );
    });
    this.view = ledger && ledgerIsFed ? ledger : supposeLedger(this);
  }

  /** What the controller's own judge and planner work on. */
  nodePortState(): NodePortState {
    const { services, resources, namespaces } = this.inventory;
    const onHosts = new Set(this.hostPorts.map(({ value }) => value));
    return observeNodePorts({
      services: Array.from(services.values(), ({ object }) => object),
      resources: Array.from(resources.values(), ({ object }) => object),
      claims: claimsIn(this.view).filter(({ allocations }) =>
        allocations.some(({ type }) => type === "NodePort"),
      ),
      namespaces: Array.from(namespaces, ([name, labels]) => ({ metadata: { name, labels } })),
      range: this.nodePortRange.assumed ? undefined : this.nodePortRange,
      avoid: (port) => onHosts.has(port),
      holdNamespace: this.#holdNamespace,
    });
  }
}
