// Runs the git program in a private bare repository. Credentials reach it as files, never as arguments.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BerthError, messageOf } from "@berth/core/errors";

/** Files, read again at each use so that they can be rotated. Left out: what git and ssh would use by themselves. */
export interface GitCredentials {
  /** A private key with no passphrase. */
  readonly sshKey?: string | undefined;
  readonly gitKnownHosts?: string | undefined;
  /** Lines of `https://user:token@host`. */
  readonly gitCredentials?: string | undefined;
}

export interface GitResult {
  readonly ok: boolean;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const timeoutSeconds = 60;

/** These outrank the user's, which are meant for their own work. The repository is replaced, and never tidied. */
const ownSettings: readonly string[] = [
  "core.hooksPath=/dev/null",
  "push.gpgSign=false",
  "push.pushOption=",
  "push.recurseSubmodules=no",
  "gc.auto=0",
  "maintenance.auto=false",
];

/** Settings that choose another repository, or trace headers to stderr, are not passed on. */
function inherited(): NodeJS.ProcessEnv {
  const kept =
    /^(?!GIT_|SSH_ASKPASS)|^GIT_(SSL_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|EXEC_PATH)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => kept.test(name)));
}

export class GitProgram {
  readonly #credentials: GitCredentials;
  readonly #options: string[];
  readonly #env: NodeJS.ProcessEnv;
  readonly #closing = new AbortController();
  #folder: string | undefined;
  #format = "sha1";

  constructor(credentials: GitCredentials) {
    const { sshKey, gitKnownHosts, gitCredentials } = (this.#credentials = credentials);
    this.#env = {
      ...inherited(),
      LC_ALL: "C",
      GIT_TERMINAL_PROMPT: "0",
      GIT_ASKPASS: "",
      GIT_ALLOW_PROTOCOL: "ssh:https:file",
      GIT_LITERAL_PATHSPECS: "1",
      GIT_SSH_VARIANT: "ssh",
      GIT_SSH_COMMAND: [
        "ssh -o BatchMode=yes -o StrictHostKeyChecking=yes -o UpdateHostKeys=no -o ConnectTimeout=15",
        sshKey ? "-o IdentitiesOnly=yes -i ./sshKey" : "",
        gitKnownHosts ? "-o UserKnownHostsFile=./gitKnownHosts -o GlobalKnownHostsFile=/dev/null" : "",
      ].join(" "),
    };
    const settings: string[] = [...ownSettings];
    if (gitCredentials)
      settings.push("credential.helper=", "credential.helper=store --file=./gitCredentials");
    this.#options = ["--git-dir=.", ...settings.flatMap((setting) => ["-c", setting])];
  }

  async run(args: readonly string[], input?: Buffer): Promise<GitResult> {
    return this.#spawn(await this.#repository(), args, input);
  }

  /**
   * Runs a command that reaches the remote, on copies of the credentials: ssh refuses a key with a mounted Secret's
   * mode or with Windows line ends, and git erases a stored password that a server once refuses.
   */
  async remote(args: readonly string[]): Promise<GitResult> {
    const folder: string = await this.#repository();
    const given = (["sshKey", "gitKnownHosts", "gitCredentials"] as const).filter(
      (name) => this.#credentials[name],
    );
    try {
      for (const name of given) {
        const text: string = await readFile(this.#credentials[name]!, "utf8").catch((cause: unknown) => {
          throw new BerthError("publish-failed", `Cannot read git's credentials: ${messageOf(cause)}`, {
            cause,
          });
        });
        await writeFile(join(folder, name), `${text.trim().replaceAll("\r\n", "\n")}\n`, { mode: 0o600 });
      }
      return await this.#spawn(folder, args);
    } finally {
      await Promise.all(given.map((name) => rm(join(folder, name), { force: true })));
    }
  }

  /** Makes the repository one that can hold a commit of this name. */
  async suit(commit: string): Promise<void> {
    const format: string = commit.length === 64 ? "sha256" : "sha1";
    if (format !== this.#format) await this.discard();
    this.#format = format;
  }

  /** Deletes the repository. The next command gets an empty one. */
  async discard(): Promise<void> {
    const folder: string | undefined = this.#folder;
    this.#folder = undefined;
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Ends the running command, and any later one. */
  interrupt(): void {
    this.#closing.abort();
  }

  async #repository(): Promise<string> {
    // Cleaners of the temporary folder take what has long been idle.
    if (this.#folder && existsSync(join(this.#folder, "HEAD"))) return this.#folder;
    try {
      this.#folder = await mkdtemp(join(tmpdir(), "berth-git-"));
      const { ok, stderr } = await this.#spawn(this.#folder, [
        "init",
        "--quiet",
        "--bare",
        "--template=",
        `--object-format=${this.#format}`,
      ]);
      if (!ok) throw new Error(stderr.trim());
      return this.#folder;
    } catch (cause) {
      await this.discard();
      const message = `The git back end needs the git program on PATH and a writable temporary folder: ${messageOf(cause)}`;
      throw new BerthError("publish-failed", message, { cause });
    }
  }

  #spawn(cwd: string, args: readonly string[], input?: Buffer): Promise<GitResult> {
    const { signal } = this.#closing;
    return new Promise((resolve) => {
      if (signal.aborted) throw new BerthError("unavailable", "Berth is stopping. Try again.");
      // In a group of its own, so that ssh ends with it and has no terminal to ask on.
      const child = spawn("git", [...this.#options, ...args], { cwd, env: this.#env, detached: true });
      const stdout: Buffer[] = [];
      let stderr = "";
      const end = (): void => {
        stderr += signal.aborted ? "\nBerth is stopping." : `\nNo answer within ${timeoutSeconds} seconds.`;
        try {
          process.kill(-child.pid!, "SIGKILL");
        } catch {
          // The group has ended, and something that left it still holds the pipes.
          child.stdout.destroy();
          child.stderr.destroy();
        }
      };
      const timer: NodeJS.Timeout = setTimeout(end, timeoutSeconds * 1000);
      signal.addEventListener("abort", end);
      child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
      child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-8192)));
      child.stdin.on("error", () => {}).end(input);
      child.on("error", ({ message }) => (stderr += message));
      child.on("close", (code) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", end);
        resolve({ ok: code === 0, stdout: Buffer.concat(stdout), stderr });
      });
    });
  }
}
