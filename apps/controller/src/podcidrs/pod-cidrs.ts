import { describeHolder } from "@berth/core/ledger";
import { Catalog, type Fulfilment, type Owner } from "@berth/core/owners";
import {
  hasPodCidrs,
  type Host,
  hostNamespace,
  judgePodCidrs,
  type NodePlan,
  observeNode,
  planNode,
  podCidrsToWrite,
  poolsOfNode,
} from "@berth/core/podcidrs";
import { unless } from "@berth/kube/connection";
import { type Kind, namespacedKind, type Node, nodes } from "@berth/kube/objects";
import type { Watch } from "@berth/kube/watch";
import pLimit, { type LimitFunction } from "p-limit";
import type { Context, Term } from "../feature.ts";
import { isCurrent } from "../fresh-read.ts";
import { Keeper } from "../owners/keeper.ts";
import { reportOtherAllocator } from "../owners/other-allocator.ts";
import type { Upkeep } from "../owners/upkeep.ts";
import { PoolEdits } from "./pool-edits.ts";

const hosts: Kind<Host> = namespacedKind("kops.k8s.io/v1alpha2", "Host", "hosts");

/** Gives Nodes their pod CIDRs, and keeps what they have out of the pools. */
export class PodCidrs implements Upkeep<Node, NodePlan> {
  readonly name = "nodes";
  readonly kind: Kind<Node> = nodes;
  /** Many claims share a commit. */
  readonly concurrency = 256;
  /** Enough to keep the API server busy. Each takes a connection, and a 429 holds it back. */
  readonly #writing: LimitFunction = pLimit(32);
  readonly keeper: Keeper<Node, NodePlan>;
  readonly #context: Context;
  readonly #term: Term;
  readonly #edits: PoolEdits;
  #hosts: Watch<Host> | undefined;

  constructor(context: Context, term: Term) {
    this.#context = context;
    this.#term = term;
    this.keeper = new Keeper(context, term, this);
    this.#edits = new PoolEdits(context, term.signal, () => this.keeper.revisitAll());
  }

  observe(node: Node): Owner {
    return observeNode(node);
  }

  async beforePlanning({ pools }: Catalog): Promise<void> {
    await this.#edits.settled();
    if (!pools.some(({ spec }) => spec.nodes?.kopsHosts)) return;
    if (!this.#hosts) {
      this.#hosts = this.#context.watches.of(hosts, { namespace: hostNamespace });
      this.#hosts.onChange(
        (_, now, before) => this.keeper.queue.add((now ?? before)!.metadata.name),
        this.#term.signal,
      );
    }
    await this.#hosts.current(this.#term.signal);
  }

  plan(node: Node): NodePlan {
    return planNode(node, this.#context.ledger.view, {
      host: this.#hostOf(node),
      offers: hasPodCidrs(node) ? [] : this.#edits.notInForce(),
    });
  }

  isFinal({ families }: NodePlan): boolean {
    return families !== undefined;
  }

  adopted(node: Node, values: readonly string[]): void {
    const cidrs: string[] = values.filter((value) => value.includes("/"));
    const [pool] = poolsOfNode(node, Catalog.of(this.#context.ledger.view.configuration));
    if (!pool || cidrs.length === 0) return;
    reportOtherAllocator(this.#context, nodes, node, {
      pool: pool.name,
      cause: `Something other than Berth gave the Node ${cidrs.join(", ")}, now recorded as taken.`,
      wayOut:
        "Stop it (kube-controller-manager: --allocate-node-cidrs=false), or narrow the pool's selector.",
    });
  }

  async apply(node: Node, plan: NodePlan, { claim }: Fulfilment): Promise<void> {
    if (hasPodCidrs(node)) return this.#report(node, plan);
    const podCIDRs: string[] | undefined = podCidrsToWrite(plan, claim);
    if (podCIDRs) await this.#writing(() => this.#write(node, podCIDRs, plan.host));
  }

  async #write(node: Node, podCIDRs: string[], host: Host | undefined): Promise<void> {
    const { connection, log } = this.#context;
    // The write cannot be undone, so it must not rest on a Host that has since been corrected.
    if (host && !(await isCurrent(connection, hosts, host))) return;
    const { name, resourceVersion } = node.metadata;
    const patch = { metadata: { resourceVersion }, spec: { podCIDR: podCIDRs[0], podCIDRs } };
    // This form of patch costs the API server least.
    const options = { fieldValidation: "Ignore", metadataOnly: true } as const;
    const write = connection.strategicPatch(nodes, { name }, patch, options);
    // If the Node has changed or gone, the watch brings it back here. Whatever happens, the claim stays.
    const written = await unless(write, 404, 409);
    if (written) log.info({ node: name, podCIDRs }, "gave pod CIDRs");
  }

  #hostOf(node: Node): Host | undefined {
    const host: Host | undefined = this.#hosts?.get({ namespace: hostNamespace, name: node.metadata.name });
    if (!host) return undefined;
    const [pool] = poolsOfNode(node, Catalog.of(this.#context.ledger.view.configuration));
    return pool?.spec.nodes?.kopsHosts ? host : undefined;
  }

  #report(node: Node, { keep }: NodePlan): void {
    const { events, ledger } = this.#context;
    for (const { value } of keep.filter(({ type }) => type === "Subnet")) {
      const other = ledger.view
        .holders("Subnet", value)
        .find(({ kind, name }) => kind !== "Node" || name !== node.metadata.name);
      if (!other) continue;
      const message = `${describeHolder(value, other).open} Pod CIDRs cannot be changed: drain and delete the Node, and let it join again.`;
      events.warning(nodes, node.metadata, "PodCIDROverlap", message);
    }
    const host: Host | undefined = this.#hostOf(node);
    for (const { code, message, wayOut } of host ? judgePodCidrs({ nodes: [node], hosts: [host] }) : []) {
      events.warning(
        nodes,
        node.metadata,
        code === "host-invalid" ? "InvalidHost" : "DiffersFromHost",
        `${message} ${wayOut}`,
      );
    }
  }
}
