import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { eventually } from "./eventually.ts";

export interface ChildOptions {
  /** Added to an environment that has no kubeconfig, service account or Berth setting. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly cwd?: string;
  /** Written to its standard input, which is then closed. */
  readonly input?: string;
  /** The name of a network namespace made with `ip netns add`. */
  readonly networkNamespace?: string | undefined;
}

export interface Finished {
  /** Null when a signal ended it. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a shell command when this process ends, even by SIGKILL: the pipe to the waiting shell closes. */
function atExit(command: string, argument: string): ChildProcess {
  const shell = spawn("/bin/sh", ["-c", `read _; ${command} "$0"`, argument], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  shell.unref();
  (shell.stdin as Socket).unref();
  return shell;
}

/** A new folder that is removed when this process ends. */
export function scratchFolder(parent: string = tmpdir()): string {
  mkdirSync(parent, { recursive: true });
  const folder: string = mkdtempSync(join(parent, "berth-test-"));
  atExit("sleep 1; rm -rf", folder);
  return folder;
}

let home: string | undefined;

/** A process that cannot outlive this one, with its output kept. */
export class Child {
  readonly name: string;
  readonly finished: Promise<Finished>;
  stdout = "";
  stderr = "";
  running = true;
  readonly #process: ChildProcessWithoutNullStreams;

  constructor(
    command: string,
    args: readonly string[],
    { env, cwd, input, networkNamespace }: ChildOptions = {},
  ) {
    const words: string[] = [
      ...(networkNamespace ? ["ip", "netns", "exec", networkNamespace] : []),
      command,
      ...args,
    ];
    home ??= scratchFolder();
    this.name = basename(command);
    this.#process = spawn(words[0]!, words.slice(1), {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, ...env },
    });
    const reaper: ChildProcess | undefined = this.pid ? atExit("kill -KILL", String(this.pid)) : undefined;
    this.#process.stdout.setEncoding("utf8").on("data", (text: string) => (this.stdout += text));
    this.#process.stderr.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
    this.#process.on("error", (error) => (this.stderr += error.message));
    this.#process.on("exit", () => reaper?.kill("SIGKILL"));
    // A program may end without reading its input.
    this.#process.stdin.on("error", () => {}).end(input);
    this.finished = new Promise((resolve) => {
      this.#process.on("close", (code) => {
        this.running = false;
        resolve({ code, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  get pid(): number {
    return this.#process.pid ?? 0;
  }

  signal(signal: NodeJS.Signals): void {
    this.#process.kill(signal);
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): Promise<Finished> {
    this.signal(signal);
    this.signal("SIGCONT");
    return this.finished;
  }

  /** Like `eventually`, but fails at once if the process ends, and shows the end of its log. */
  async until<T>(
    what: string,
    probe: () => T | undefined | false | Promise<T | undefined | false>,
  ): Promise<T> {
    let cause: unknown;
    const result = await eventually<T | null>(what, () => (this.running ? probe() : null), 100_000).catch(
      (error: unknown) => {
        cause = error;
        return null;
      },
    );
    if (result !== null) return result;
    const fate: string = this.running ? "Timed out" : `${this.name} ended while`;
    throw new Error(`${fate} waiting for ${what}:\n${this.stderr.slice(-4000)}`, { cause });
  }
}

export function run(command: string, args: readonly string[], options?: ChildOptions): Promise<Finished> {
  return new Child(command, args, options).finished;
}

/** The standard output of a command that must succeed. */
export async function output(
  command: string,
  args: readonly string[],
  options?: ChildOptions,
): Promise<string> {
  const { code, stdout, stderr } = await run(command, args, options);
  if (code !== 0) throw new Error(`${basename(command)} ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}
