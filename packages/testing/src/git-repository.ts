import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { output, scratchFolder } from "./child.ts";

/** An ingress-nginx HelmRelease as a person writes it, with one mapping of their own. */
export const handWrittenRelease = `# The public ingress.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ingress,   namespace: edge}
spec:
  chart:
    spec:
      chart: ingress-nginx   # pinned below
      version: '4.12.1'
  values:
    controller:
      service:
        type: LoadBalancer

    tcp:
      # Keep this one.
      50001: legacy/db:5432
`;

const env = {
  GIT_AUTHOR_NAME: "A person",
  GIT_AUTHOR_EMAIL: "person@example.com",
  GIT_COMMITTER_NAME: "A person",
  GIT_COMMITTER_EMAIL: "person@example.com",
};

/** A real bare repository that refuses forced pushes, and a person's clone of it. */
export class GitRepository {
  readonly folder: string = scratchFolder();
  readonly url: string = join(this.folder, "infra.git");
  readonly clone: string = join(this.folder, "clone");
  readonly path: string = "ingress/release.yaml";

  static async create(text: string = handWrittenRelease): Promise<GitRepository> {
    const repository = new GitRepository();
    await output("git", ["init", "--bare", "--initial-branch=main", repository.url]);
    await repository.git("config", "receive.denyNonFastForwards", "true");
    await output("git", ["init", "--initial-branch=main", repository.clone]);
    await repository.commit(text);
    await repository.push();
    return repository;
  }

  /** Runs git in the bare repository. */
  git(...args: string[]): Promise<string> {
    return output("git", args, { cwd: this.url, env });
  }

  /** Runs git in the clone. */
  work(...args: string[]): Promise<string> {
    return output("git", args, { cwd: this.clone, env });
  }

  read(): Promise<string> {
    return this.git("show", `main:${this.path}`);
  }

  /** Newest first. */
  async subjects(): Promise<string[]> {
    return (await this.git("log", "--format=%s", "main")).trim().split("\n");
  }

  async commit(text: string | Buffer, path: string = this.path): Promise<void> {
    mkdirSync(dirname(join(this.clone, path)), { recursive: true });
    writeFileSync(join(this.clone, path), text);
    await this.work("add", "--all");
    await this.work("commit", "--message=Edit by hand");
  }

  async push(): Promise<void> {
    await this.work("push", this.url, "main");
  }

  /** Pushes a change to the newest text. */
  async edit(change: (text: string) => string | Buffer): Promise<void> {
    await this.work("pull", "--ff-only", this.url, "main");
    await this.commit(change(await this.work("show", `main:${this.path}`)));
    await this.push();
  }

  hook(name: string, script: string): void {
    mkdirSync(join(this.url, "hooks"), { recursive: true });
    writeFileSync(join(this.url, "hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
}
