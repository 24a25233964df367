import { BerthError } from "@berth/core/errors";
import { formatStreamTarget, parseStreamPort } from "@berth/core/forwards";
import type { PortRange } from "@berth/core/nodeports";
import { type Protocol, protocols } from "@berth/core/resources";
import { skippedEntries, streamEntry, type StreamEntry, unservable } from "../ingress-nginx/entries.ts";
import { type Changes, type Entry, type Mapping, type Place, slotOf } from "../publishing/back-end.ts";
import { hasNodePorts, nodePortObjection, ownPorts, service, streamObjection } from "./chart.ts";
import type { HelmRelease } from "./helm-release.ts";
import type { Leaf, Patch } from "./yaml-edit.ts";

/** An entry of `tcp` or `udp`, or one that fixes its node port. */
interface ValueEntry extends Entry {
  readonly path: readonly string[];
}

const streamPath = (protocol: Protocol): string[] => [protocol.toLowerCase()];
const nodePortPath = (protocol: Protocol): string[] => [...service, "nodePorts", protocol.toLowerCase()];
const markIn = (comment = ""): string | undefined => /^berth: (\S+)/.exec(comment)?.[1];

function put(patch: Patch, [key, ...rest]: readonly string[], change: Leaf | null): void {
  if (rest.length > 0 && !patch.has(key!)) patch.set(key!, new Map());
  if (rest.length > 0) put(patch.get(key!) as Patch, rest, change);
  else patch.set(key!, change);
}

/** The forwards in a release, and the changes to it that publish others. */
export class Values {
  readonly entries: Entry[] = [...skippedEntries];
  readonly #streams = new Map<string, StreamEntry & ValueEntry>();
  readonly #nodePorts = new Map<string, number>();
  readonly #release: HelmRelease;
  readonly #file: string;
  /** As pcloud has it: behind a NodePort Service, a forward's node port is its own number. */
  readonly #isNodePort: boolean;

  constructor(release: HelmRelease, file: string) {
    const place = (...path: string[]): Place => ({
      kind: "HelmRelease",
      name: file,
      field: ["spec.values", ...path].join("."),
    });
    this.#isNodePort = hasNodePorts(release);
    this.#release = release;
    this.#file = file;
    for (const protocol of protocols) {
      for (const { key, value, comment } of release.items(...streamPath(protocol))) {
        const path: string[] = [...streamPath(protocol), key];
        for (const found of streamEntry(key, value, protocol, place(...path))) {
          const entry = Object.assign(found, { path, mark: markIn(comment) });
          this.entries.push(entry);
          this.#streams.set(slotOf(entry), entry);
        }
      }
      for (const { key, value, comment } of release.items(...nodePortPath(protocol))) {
        const [port, nodePort] = [parseStreamPort(key), parseStreamPort(String(value))];
        if (port === undefined) continue;
        const path: string[] = [...nodePortPath(protocol), key];
        const stream: StreamEntry | undefined = this.#streams.get(slotOf({ port, protocol }));
        const serves = (mapping: Mapping): boolean =>
          stream?.serves(mapping) ?? (mapping.established && nodePort === port);
        this.entries.push({
          port,
          protocol,
          path,
          mark: markIn(comment),
          serves,
        } satisfies ValueEntry as Entry);
        if (nodePort) this.#nodePorts.set(slotOf({ port, protocol }), nodePort);
        if (this.#isNodePort && nodePort && nodePort !== port)
          this.entries.push(unservable(nodePort, place(...path)));
      }
    }

    for (const { port, path, protocol } of ownPorts(release))
      this.entries.push(unservable(port, place(...path), protocol));
  }

  has(mapping: Mapping): boolean {
    return this.#streams.get(slotOf(mapping))?.serves(mapping) === true;
  }

  nodePort(mapping: Mapping): number | undefined {
    return this.#isNodePort ? this.#nodePorts.get(slotOf(mapping)) : undefined;
  }

  /** Refuses the forwards that need a line that would not work, or would do harm. */
  check(changes: Changes, nodePortRange: PortRange): void {
    for (const mapping of changes.wanted) {
      const objection: string | undefined =
        (this.has(mapping) ? undefined : streamObjection(this.#release, mapping)) ??
        (this.#lacksNodePort(mapping)
          ? nodePortObjection(this.#release, mapping.port, nodePortRange)
          : undefined);
      if (objection)
        changes.refuse(mapping, new BerthError("back-end-refused", `${this.#file} ${objection}.`));
    }
  }

  /** The patch, and a line of the commit message for each forward in it. */
  patch({ wanted, unwanted }: Changes): { patch: Patch; lines: string[] } {
    const patch: Patch = new Map();
    const lines = new Set<string>();
    for (const entry of unwanted) {
      put(patch, (entry as ValueEntry).path, null);
      lines.add(`Close ${slotOf(entry)}`);
    }
    for (const mapping of wanted) {
      const { port, protocol, holder } = mapping;
      const [value, comment] = [formatStreamTarget(mapping, protocol), `berth: ${holder}`];
      const lacksNodePort: boolean = this.#lacksNodePort(mapping);
      const key: string = this.#streams.get(slotOf(mapping))?.key ?? String(port);
      if (!this.has(mapping)) put(patch, [...streamPath(protocol), key], { value, comment });
      if (lacksNodePort) put(patch, [...nodePortPath(protocol), key], { value: port, comment });
      if (lacksNodePort || !this.has(mapping)) lines.add(`Forward ${slotOf(mapping)} to ${value}`);
    }
    return { patch, lines: [...lines] };
  }

  #lacksNodePort(mapping: Mapping): boolean {
    return this.#isNodePort && !this.nodePort(mapping);
  }
}
