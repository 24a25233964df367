import type { Labels } from "@berth/core/resources";
import { LRUCache } from "lru-cache";
import type { Connection } from "../connection/index.ts";
import { type KubeObject, type Metadata, namespaces } from "../objects/index.ts";
import type { Watch } from "../watch/index.ts";

/** What a claim's order carries about its namespace. */
export interface NamespaceFacts {
  readonly namespaceLabels?: Labels;
  /** Absent while the namespace does not exist or is being deleted: the claim is then for its next life. */
  readonly incarnation?: string;
}

/**
 * Tells the lives of a namespace apart. An incarnation is the start of two UIDs, the cluster's and the namespace's,
 * so that a ledger carried to another cluster does not find all its namespaces deleted. It is stored.
 */
export class Namespaces {
  readonly watch: Watch<KubeObject>;
  readonly #connection: Connection;
  /** Incarnations by the UID of an object in them. */
  readonly #checked = new LRUCache<string, string>({ max: 10_000 });

  constructor(connection: Connection, watch: Watch<KubeObject>) {
    this.#connection = connection;
    this.watch = watch;
  }

  /** As last seen by the watch. */
  known(name: string): NamespaceFacts {
    return this.factsOf(this.watch.get(name));
  }

  async fresh(name: string): Promise<NamespaceFacts> {
    return this.factsOf(await this.#connection.get(namespaces, { name }, { timeoutMs: 3000 }));
  }

  /** The namespace that an object is in. The watch may still show an earlier one of that name, so it is checked once. */
  async around({ namespace, uid }: Metadata): Promise<NamespaceFacts> {
    const known: NamespaceFacts = this.known(namespace!);
    if (known.incarnation && known.incarnation === this.#checked.get(uid!)) return known;
    const fresh: NamespaceFacts = await this.fresh(namespace!);
    this.#checked.set(uid!, fresh.incarnation);
    return fresh;
  }

  /** Whether the incarnation is that of a namespace in this cluster, past or present. */
  isLocal(incarnation: string | undefined): boolean {
    return incarnation !== undefined && incarnation.startsWith(this.#cluster());
  }

  #cluster(): string {
    const uid: string | undefined = this.watch.get("kube-system")?.metadata.uid;
    if (!uid) throw new Error("The cluster's namespaces have not been read yet.");
    return `${uid.slice(0, 8)}.`;
  }

  factsOf(namespace: KubeObject | undefined): NamespaceFacts {
    if (!namespace) return {};
    const { labels, uid, deletionTimestamp } = namespace.metadata;
    return {
      namespaceLabels: labels,
      incarnation: deletionTimestamp ? undefined : this.#cluster() + uid!.slice(0, 8),
    };
  }
}
