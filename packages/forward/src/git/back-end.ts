import { formatStreamTarget, parseStreamPort } from "@berth/core/forwards";
import { type GitSpec, type Protocol, protocols } from "@berth/core/resources";
import {
  admissionPort,
  skippedEntries,
  streamEntry,
  type StreamEntry,
  unservable,
} from "../ingress-nginx/entries.ts";
import {
  type BackEnd,
  type Changes,
  Declined,
  type Entry,
  type Mapping,
  Outdated,
  type Place,
  type Reading,
  slotOf,
} from "../publishing/back-end.ts";
import { HelmRelease } from "./helm-release.ts";
import type { GitCredentials } from "./program.ts";
import { RemoteFile, type Revision } from "./remote-file.ts";
import type { Leaf, Patch } from "./yaml-edit.ts";

/** An entry of `tcp` or `udp`, or one that fixes its node port. */
interface ValueEntry extends Entry {
  readonly path: readonly string[];
}

const service = ["controller", "service"] as const;
const streamPath = (protocol: Protocol): string[] => [protocol.toLowerCase()];
const nodePortPath = (protocol: Protocol): string[] => [...service, "nodePorts", protocol.toLowerCase()];
const markIn = (comment = ""): string | undefined => /^berth: (\S+)/.exec(comment)?.[1];

function put(patch: Patch, [key, ...rest]: readonly string[], change: Leaf | null): void {
  if (rest.length > 0 && !patch.has(key!)) patch.set(key!, new Map());
  if (rest.length > 0) put(patch.get(key!) as Patch, rest, change);
  else patch.set(key!, change);
}

/** The forwards in a release, and the changes to it that publish others. */
class Values {
  readonly entries: Entry[] = [...skippedEntries];
  readonly #streams = new Map<string, StreamEntry & ValueEntry>();
  readonly #nodePorts = new Map<string, number>();
  /** As pcloud has it: behind a NodePort Service, a forward's node port is its own number. */
  readonly #isNodePort: boolean;

  constructor(release: HelmRelease, file: string) {
    const place = (...path: string[]): Place => ({
      kind: "HelmRelease",
      name: file,
      field: ["spec.values", ...path].join("."),
    });
    this.#isNodePort = release.value(...service, "type") === "NodePort";
    for (const protocol of protocols) {
      for (const { key, value, comment } of release.items(...streamPath(protocol))) {
        const path: string[] = [...streamPath(protocol), key];
        for (const found of streamEntry(key, value, protocol, place(...path))) {
          const entry = { ...found, path, mark: markIn(comment) };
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

    const fixed: string[][] = [
      [...service, "ports", "http"],
      [...service, "ports", "https"],
      ...(this.#isNodePort ? ["http", "https"].map((name) => [...service, "nodePorts", name]) : []),
    ];
    for (const path of fixed) {
      const port: number | undefined = parseStreamPort(String(release.value(...path)));
      if (port) this.entries.push(unservable(port, place(...path)));
    }
    const webhook: string[] = ["controller", "admissionWebhooks"];
    if (release.value(...webhook, "enabled") !== false) {
      const port: number = parseStreamPort(String(release.value(...webhook, "port"))) ?? admissionPort;
      this.entries.push(unservable(port, place(...webhook, "port"), "TCP"));
    }
  }

  has(mapping: Mapping): boolean {
    return this.#streams.get(slotOf(mapping))?.serves(mapping) === true;
  }

  nodePort(mapping: Mapping): number | undefined {
    return this.#isNodePort ? this.#nodePorts.get(slotOf(mapping)) : undefined;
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
      const lacksNodePort: boolean = this.#isNodePort && !this.nodePort(mapping);
      const key: string = this.#streams.get(slotOf(mapping))?.key ?? String(port);
      if (!this.has(mapping)) put(patch, [...streamPath(protocol), key], { value, comment });
      if (lacksNodePort) put(patch, [...nodePortPath(protocol), key], { value: port, comment });
      if (lacksNodePort || !this.has(mapping)) lines.add(`Forward ${slotOf(mapping)} to ${value}`);
    }
    return { patch, lines: [...lines] };
  }
}

interface Snapshot {
  readonly revision: Revision;
  readonly release: HelmRelease;
  readonly values: Values;
}

/** Publishes by commits to an ingress-nginx HelmRelease. Berth's lines end in a comment that names their forward. */
export class GitBackEnd implements BackEnd {
  readonly #spec: GitSpec;
  readonly #file: RemoteFile;
  #last: Snapshot | undefined;

  constructor(spec: GitSpec, credentials: GitCredentials) {
    this.#spec = spec;
    this.#file = new RemoteFile(spec, credentials);
  }

  async read(afterWrite: boolean): Promise<Reading> {
    const snapshot: Snapshot = (afterWrite && this.#last) || this.#remember(await this.#file.read());
    const { values } = snapshot;
    const message = `It is in ${this.#spec.path}, and takes effect when that is applied.`;
    return {
      entries: values.entries,
      apply: (changes) => this.#apply(snapshot, changes),
      standing: (mapping) =>
        values.has(mapping)
          ? { ready: true, reason: "Pushed", message, nodePort: values.nodePort(mapping) }
          : undefined,
    };
  }

  async close(idle: Promise<void>): Promise<void> {
    this.#file.interrupt();
    await idle;
    await this.#file.discard();
  }

  #remember(revision: Revision, parsed?: HelmRelease): Snapshot {
    const { path, release: name } = this.#spec;
    if (this.#last?.revision.text === revision.text) return (this.#last = { ...this.#last, revision });
    const release: HelmRelease = parsed ?? new HelmRelease(revision.text, path, name);
    return (this.#last = { revision, release, values: new Values(release, path) });
  }

  async #apply({ revision, release, values }: Snapshot, changes: Changes): Promise<boolean> {
    const { patch, lines } = values.patch(changes);
    if (lines.length === 0) return this.#fence(revision, changes.withdrawn);
    let edited: HelmRelease;
    try {
      edited = release.edit(patch);
    } catch (error) {
      throw new Declined((error as Error).message, error);
    }
    const message: string =
      lines.length === 1
        ? `${lines[0]}\n`
        : `Change ${lines.length} forwarded ports\n\n${lines.join("\n")}\n`;
    this.#remember(await this.#file.write(revision, edited.text, message), edited);
    return true;
  }

  /** An empty commit, so that a push of the forward that is still on its way is no longer a fast-forward. */
  async #fence(revision: Revision, withdrawn: readonly Mapping[]): Promise<boolean> {
    if (withdrawn.length === 0) return false;
    try {
      this.#remember(
        await this.#file.write(revision, revision.text, `Withdraw ${withdrawn.map(slotOf).join(", ")}\n`),
      );
      return true;
    } catch (error) {
      // A repository that takes no push must not keep a forward that it never had from being removed.
      if (error instanceof Outdated) throw error;
      return false;
    }
  }
}
