import { BerthError } from "@berth/core/errors";
import type { Protocol } from "@berth/core/resources";
import { keyOf, type Kind } from "@berth/kube/objects";
import { type Mark, type Marks, marksOf } from "../cluster/marks.ts";
import type { ClusterWrites } from "../cluster/writes.ts";
import { type Changes, type Entry, type Mapping, slotOf } from "../publishing/back-end.ts";
import { covers, gateways, group, type Listener, type Parent, type ParentRef } from "./api.ts";

/** The Gateway and its ListenerSets, as read. */
export interface Parents {
  readonly gateway: Parent | undefined;
  /** Berth's own, in which it may add listeners. */
  readonly own: readonly Parent[];
  /** Others' that the Gateway admits. */
  readonly foreign: readonly Parent[];
  /** Undefined unless the cluster serves ListenerSets. */
  readonly setKind: Kind<Parent> | undefined;
  /** Whether the Gateway admits ListenerSets from its own namespace. */
  readonly admitsOwn: boolean;
}

/** A Gateway or ListenerSet as it is to be. */
interface Draft {
  readonly kind: Kind<Parent>;
  readonly name: string;
  readonly object?: Parent;
  readonly listeners: Listener[];
  readonly marks: Marks;
}

interface ListenerEntry extends Entry {
  readonly listener: Listener;
  readonly parent: Parent;
  readonly marked: Mark | undefined;
}

/** A listener that is in place, and what a route names to attach to it. */
export interface Attachment {
  readonly parent: Parent;
  readonly ref: ParentRef;
}

const mostListeners = 64;
const nameLabel = "kubernetes.io/metadata.name";

const nameOf = ({ port, protocol }: Pick<Entry, "port" | "protocol">): string =>
  `berth-${protocol?.toLowerCase()}-${port}`;

function listenerFor({ port, protocol, namespace }: Mapping): Listener {
  return {
    name: nameOf({ port, protocol }),
    port,
    protocol,
    allowedRoutes: {
      namespaces: { from: "Selector", selector: { matchLabels: { [nameLabel]: namespace } } },
      kinds: [{ group, kind: `${protocol}Route` }],
    },
  };
}

function entriesOf(parent: Parent, isWritable: boolean): ListenerEntry[] {
  const marks: Marks = marksOf(parent);
  const { namespace, name } = parent.metadata;
  return parent.spec.listeners.map((listener) => {
    // Berth's listeners go by their names, so that one whose port was edited is still found.
    const own: RegExpExecArray | null = isWritable ? /^berth-(tcp|udp)-(\d+)$/.exec(listener.name) : null;
    const port: number = own ? Number(own[2]) : listener.port;
    const protocol: Protocol = (own?.[1]!.toUpperCase() ?? listener.protocol) === "UDP" ? "UDP" : "TCP";
    const admitted = own ? listener.allowedRoutes?.namespaces?.selector?.matchLabels?.[nameLabel] : undefined;
    const marked: Mark | undefined = own ? marks.get(slotOf({ port, protocol })) : undefined;
    return {
      port,
      protocol,
      listener,
      parent,
      namespace: admitted,
      marked,
      mark: marked?.forward,
      provisional: marked?.provisional,
      place: {
        kind: parent.spec.parentRef ? "ListenerSet" : "Gateway",
        namespace,
        name,
        field: `listener ${listener.name}`,
      },
      serves: (mapping) => admitted === mapping.namespace,
    };
  });
}

/** One reading of a Gateway's listeners, wherever they are declared. */
export class Listeners {
  readonly entries: readonly ListenerEntry[];
  readonly #parents: Parents;
  readonly #writable: readonly Parent[];
  readonly #setPrefix: string;
  readonly #byName = new Map<string, ListenerEntry>();

  constructor(parents: Parents, setPrefix: string) {
    this.#parents = parents;
    this.#setPrefix = setPrefix;
    this.#writable = [...(parents.gateway ? [parents.gateway] : []), ...parents.own];
    const writable: ListenerEntry[] = this.#writable.flatMap((parent) => entriesOf(parent, true));
    for (const entry of writable.toReversed()) this.#byName.set(entry.listener.name, entry);
    const foreign: ListenerEntry[] = parents.foreign.flatMap((parent) => entriesOf(parent, false));
    this.entries = [...writable, ...foreign.filter((entry) => !this.#isOutranked(entry))];
  }

  /** Whether a listener of Berth's on the port admits routes from the namespace. */
  admits(slot: Pick<Entry, "port" | "protocol" | "namespace">): boolean {
    return this.#byName.get(nameOf(slot))?.namespace === slot.namespace;
  }

  find(mapping: Mapping): Attachment | undefined {
    const wanted: Listener = listenerFor(mapping);
    const entry: ListenerEntry | undefined = this.#byName.get(wanted.name);
    if (!entry || !covers(entry.listener, wanted)) return undefined;
    const { kind, namespace, name } = entry.place!;
    return { parent: entry.parent, ref: { group, kind, namespace, name, sectionName: wanted.name } };
  }

  async apply(writes: ClusterWrites, changes: Changes): Promise<boolean> {
    const { gateway, setKind } = this.#parents;
    const drafts = new Map<Parent | string, Draft>();
    for (const object of this.#writable) {
      const kind: Kind<Parent> = object === gateway ? gateways : setKind!;
      drafts.set(object, { kind, name: object.metadata.name, object, listeners: [], marks: new Map() });
    }
    const { unwanted } = changes;
    const unplaced = new Map(changes.wanted.map((mapping) => [nameOf(mapping), mapping]));
    const wanted = new Map(unplaced);
    for (const entry of this.entries) {
      const draft: Draft | undefined = drafts.get(entry.parent);
      const mapping: Mapping | undefined = wanted.get(entry.listener.name);
      // Two replicas can put one listener in two places. The first stands.
      if (!draft || unwanted.has(entry) || (mapping && !unplaced.delete(entry.listener.name))) continue;
      draft.listeners.push(mapping && !this.find(mapping) ? listenerFor(mapping) : entry.listener);
      const mark: Mark | undefined = mapping ? { forward: mapping.holder } : entry.marked;
      if (mark) draft.marks.set(slotOf(entry), mark);
    }
    for (const mapping of unplaced.values()) {
      const draft: Draft | undefined = this.#room(drafts);
      draft?.listeners.push(listenerFor(mapping));
      // A removal fences the Gateway alone, however many ListenerSets there are.
      draft?.marks.set(slotOf(mapping), {
        forward: mapping.holder,
        ...(draft.kind !== gateways && { provisional: true }),
      });
      if (!draft) changes.refuse(mapping, this.#full());
    }

    let wrote = false;
    for (const draft of drafts.values())
      wrote = (await this.#write(writes, draft, changes.withdrawn.length > 0)) || wrote;
    return wrote;
  }

  /** Of two listeners on one port, the Gateway's own stands, and then that of the older ListenerSet. */
  #isOutranked(entry: ListenerEntry): boolean {
    const rival: Parent | undefined = this.#byName.get(nameOf(entry))?.parent;
    if (!rival) return false;
    return (
      rival === this.#parents.gateway ||
      rival.metadata.creationTimestamp! < entry.parent.metadata.creationTimestamp!
    );
  }

  #room(drafts: Map<Parent | string, Draft>): Draft | undefined {
    const { setKind, admitsOwn } = this.#parents;
    const all: Draft[] = [...drafts.values()];
    const roomy = all.find(
      ({ kind, listeners }) => listeners.length < mostListeners && (kind === gateways || admitsOwn),
    );
    if (roomy || !setKind || !admitsOwn) return roomy;
    for (let number = 1; ; number++) {
      const name = `${this.#setPrefix}-${number}`;
      if (all.every((draft) => draft.name !== name))
        return drafts.set(name, { kind: setKind, name, listeners: [], marks: new Map() }).get(name);
    }
  }

  #full(): BerthError {
    const { gateway, setKind } = this.#parents;
    const wayOut: string = setKind
      ? "admits no ListenerSets from its own namespace. Set its spec.allowedListeners.namespaces.from to Same"
      : "the cluster serves no ListenerSets. Install Gateway API 1.5 or later";
    const message = `Gateway ${keyOf(gateway!.metadata)} has ${mostListeners} listeners, the most it can, and ${wayOut}, or use another Gateway.`;
    return new BerthError("back-end-refused", message);
  }

  #write(
    writes: ClusterWrites,
    { kind, name, object, listeners, marks }: Draft,
    fence: boolean,
  ): Promise<boolean> {
    if (!object) {
      const { namespace, name: gateway } = this.#parents.gateway!.metadata;
      const parentRef: ParentRef = { group, kind: "Gateway", namespace, name: gateway };
      return writes.create(kind, { metadata: { namespace, name }, spec: { parentRef, listeners } }, marks);
    }
    if (listeners.length === 0 && kind !== gateways) return writes.delete(kind, object);
    const before: Listener[] = object.spec.listeners;
    const isSame: boolean =
      listeners.length === before.length && listeners.every((listener, index) => listener === before[index]);
    return writes.update(
      kind,
      object,
      isSame ? undefined : { spec: { listeners } },
      marks,
      fence && kind === gateways,
    );
  }
}
