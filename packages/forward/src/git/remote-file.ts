import { isUtf8 } from "node:buffer";
import { BerthError } from "@berth/core/errors";
import type { GitSpec } from "@berth/core/resources";
import { Declined, Outdated } from "../publishing/back-end.ts";
import { type GitCredentials, GitProgram, type GitResult } from "./program.ts";

/** The file at one commit of its branch. */
export interface Revision {
  readonly ref: string;
  readonly commit: string;
  readonly mode: string;
  readonly text: string;
}

/** Above what the API server stores in one object, so above any HelmRelease that can be applied. */
const largestFile: number = 4 * 1024 * 1024;
const localRef = "refs/berth/head";
/** The local copy grows with each commit, and is fetched anew after this many. */
const commitsKept = 200;

function reasonOf({ stdout, stderr }: GitResult): string {
  const rejection: string = /^!\t\S+\t(.*)/m.exec(stdout.toString())?.[1] ?? "";
  const reason: string = `${stderr}\n${rejection}`
    .replaceAll(/^(hint:|Please make sure|and the repository exists|@@@).*/gm, "")
    // A URL with a password can come from the user's own git configuration.
    .replaceAll(/(https?:\/\/)[^\s/]*@/g, "$1")
    .replaceAll(/[\s\p{C}]+/gu, " ")
    .trim()
    .slice(-1000);
  if (/Host key verification failed/.test(reason))
    return `${reason} Put the server's key in the file of --git-known-hosts.`;
  if (/publickey/.test(reason)) return `${reason} Give a key that may push with --ssh-key.`;
  return /could not read Username|Authentication failed/.test(reason)
    ? `${reason}. Check --git-credentials.`
    : reason;
}

const failsWith = (result: GitResult, reason: string): boolean => !result.ok && reasonOf(result) === reason;

/** One file on one branch of a remote repository. Its history is only ever added to. One call at a time. */
export class RemoteFile {
  readonly #spec: GitSpec;
  readonly #git: GitProgram;
  #known: Revision | undefined;
  #commits = 0;

  constructor(spec: GitSpec, credentials: GitCredentials) {
    this.#spec = spec;
    this.#git = new GitProgram(credentials);
  }

  async read(): Promise<Revision> {
    const { url, path } = this.#spec;
    if (this.#commits >= commitsKept) await this.discard();
    const { ref, commit } = await this.#head();
    if (this.#known?.commit === commit && this.#known.ref === ref) return this.#known;

    this.#commits++;
    await this.#git.suit(commit);
    await this.#must(
      this.#git.remote(["fetch", "--quiet", "--no-tags", "--depth=1", "--", url, `+${ref}:${localRef}`]),
    );
    const fetched: string = (await this.#must(this.#git.run(["rev-parse", localRef]))).toString().trim();
    const listing: Buffer = await this.#must(this.#git.run(["ls-tree", "--long", fetched, "--", path]));
    const [mode = "", , blob = "", size = ""] = listing.toString().split(/\s+/);
    const refusal = (what: string): BerthError =>
      new BerthError("back-end-refused", `${path} on ${ref} of ${url} ${what}.`);
    if (!mode.startsWith("100"))
      throw refusal(
        `${mode ? "is a folder or a link" : "does not exist"}. Correct the pool's forward.git.path`,
      );
    if (Number(size) > largestFile)
      throw refusal(`has ${size} bytes, and at most ${largestFile} are read. Split it`);
    const bytes: Buffer = await this.#must(this.#git.run(["cat-file", "blob", blob]));
    if (!isUtf8(bytes)) throw refusal("is not UTF-8. Save it as that");
    return (this.#known = { ref, commit: fetched, mode, text: bytes.toString() });
  }

  /** Commits `text` on top of `base` and pushes. Throws `Outdated` if the branch has moved. */
  async write(base: Revision, text: string, message: string): Promise<Revision> {
    const { url, path } = this.#spec;
    const data = (content: string): string => `data ${Buffer.byteLength(content)}\n${content}\n`;
    const stream: string =
      `commit ${localRef}\nmark :1\ncommitter Berth <berth@localhost> now\n${data(message)}` +
      `from ${base.commit}\nM ${base.mode} inline ${path}\n${data(text)}\nget-mark :1\n`;
    // --force concerns the private ref, which may still name a commit that lost a race.
    const importing: string[] = ["fast-import", "--quiet", "--force", "--date-format=now"];
    const commit: string = (await this.#must(this.#git.run(importing, Buffer.from(stream))))
      .toString()
      .trim();

    this.#commits++;

    // The commit's parent is the lease, so this forces nothing. A plain push would also undo a rewind of the branch.
    const lease = `--force-with-lease=${base.ref}:${base.commit}`;
    const push = (...flags: string[]): Promise<GitResult> =>
      this.#git.remote(["push", "--porcelain", lease, ...flags, "--", url, `${commit}:${base.ref}`]);
    const result: GitResult = await push();
    const written: Revision = { ...base, commit, text };
    if (result.ok) return (this.#known = written);

    const reason: string = reasonOf(result);
    const failure = `The push to ${url} failed: ${reason}`;
    const head: string | undefined = (await this.#head().catch(() => undefined))?.commit;
    if (head === commit) return (this.#known = written);
    if (
      (head && head !== base.commit) ||
      /\(stale info\)|cannot lock ref|failed to (lock|update ref)/.test(reason)
    )
      throw new Outdated(failure);
    // A dry run sends nothing. If it fails in the same words on a server that answers, neither did the push.
    if (reason.includes("[remote rejected]") || (head && failsWith(await push("--dry-run"), reason)))
      throw new Declined(failure);
    // Any other failure may be a broken connection, with the push still to land.
    throw new BerthError("publish-failed", failure);
  }

  /** Ends the running call. */
  interrupt(): void {
    this.#git.interrupt();
  }

  /** Deletes the local copy. */
  discard(): Promise<void> {
    this.#known = undefined;
    this.#commits = 0;
    return this.#git.discard();
  }

  async #head(): Promise<{ ref: string; commit: string }> {
    const { url, branch } = this.#spec;
    const name: string = branch === undefined ? "HEAD" : `refs/heads/${branch}`;
    const result: GitResult = await this.#git.remote([
      "ls-remote",
      branch === undefined ? "--symref" : "--heads",
      "--",
      url,
      name,
    ]);
    if (!result.ok) throw new BerthError("publish-failed", `Cannot read ${url}: ${reasonOf(result)}`);
    const targets: string[] = result.stdout
      .toString()
      .split("\n")
      .flatMap((line) => (line.endsWith(`\t${name}`) ? line.split("\t")[0]! : []));
    const commit: string | undefined = targets.find((target) => !target.startsWith("ref: "));
    const ref: string | undefined =
      branch === undefined ? targets.find((target) => target !== commit)?.slice(5) : name;
    if (commit && ref) return { ref, commit };
    const missing: string = branch === undefined ? "default branch" : `branch ${branch}`;
    throw new BerthError(
      "back-end-refused",
      `${url} has no ${missing}. Name one in the pool's forward.git.branch.`,
    );
  }

  /** A failed command may leave locks or half a pack behind, so the next one starts afresh. */
  async #must(running: Promise<GitResult>): Promise<Buffer> {
    const result: GitResult = await running;
    if (result.ok) return result.stdout;
    await this.discard();
    throw new BerthError("publish-failed", `git failed on ${this.#spec.url}: ${reasonOf(result)}`);
  }
}
