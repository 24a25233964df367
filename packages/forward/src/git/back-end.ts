import { defaultNodePortRange, type PortRange } from "@berth/core/nodeports";
import type { GitSpec } from "@berth/core/resources";
import {
  type BackEnd,
  type Changes,
  Declined,
  type Mapping,
  Outdated,
  type Reading,
  slotOf,
} from "../publishing/back-end.ts";
import { HelmRelease } from "./helm-release.ts";
import type { GitCredentials } from "./program.ts";
import { RemoteFile, type Revision } from "./remote-file.ts";
import { Values } from "./values.ts";

interface Snapshot {
  readonly revision: Revision;
  readonly release: HelmRelease;
  readonly values: Values;
}

/** Publishes by commits to an ingress-nginx HelmRelease. Berth's lines end in a comment that names their forward. */
export class GitBackEnd implements BackEnd {
  readonly #spec: GitSpec;
  readonly #file: RemoteFile;
  readonly #nodePortRange: PortRange;
  #last: Snapshot | undefined;

  constructor(spec: GitSpec, credentials: GitCredentials, nodePortRange: PortRange = defaultNodePortRange) {
    this.#nodePortRange = nodePortRange;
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
    values.check(changes, this.#nodePortRange);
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
