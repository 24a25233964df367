import { setTimeout as sleep } from "node:timers/promises";
import { type Program, programPath } from "./bundles.ts";
import { Child, type ChildOptions, type Finished, run } from "./child.ts";

export { programPath };

/** One line of a server's log. */
export type LogLine = { readonly level: number | string; readonly msg?: string } & Record<string, unknown>;

export interface ServerOptions extends ChildOptions {
  /** False: do not wait for /readyz, only for the server to listen. */
  readonly ready?: boolean;
  /** Flags for Node itself. */
  readonly nodeFlags?: readonly string[];
}

/** berth-api or berth-controller as a child process. */
export class Server {
  /** A restart changes it, unless `--listen` names a port from `reservePort`. */
  url = "";
  child!: Child;
  readonly #program: Program;
  readonly #args: readonly string[];
  readonly #options: ServerOptions;

  constructor(program: Program, args: readonly string[], options: ServerOptions) {
    this.#program = program;
    this.#args = args.some((arg) => /^--listen(=|$)/.test(arg)) ? args : [...args, "--listen", "127.0.0.1:0"];
    this.#options = options;
  }

  /** What it has logged since it last started. */
  get logs(): LogLine[] {
    const lines: string[] = this.child.stderr.split("\n").slice(0, -1);
    return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line) as LogLine);
  }

  async start(): Promise<this> {
    const { nodeFlags = [], ready = true, networkNamespace } = this.#options;
    this.child = new Child(
      process.execPath,
      [...nodeFlags, await programPath(this.#program), ...this.#args],
      this.#options,
    );
    try {
      this.url = String((await this.logged("listening")).url);
      // This process reaches neither into a network namespace nor past a certificate it does not know.
      if (ready && !networkNamespace && this.url.startsWith("http:")) await this.ready();
    } catch (error) {
      await this.kill();
      throw error;
    }
    return this;
  }

  async ready(): Promise<void> {
    await this.child.until(`${this.#program} to be ready`, async () => {
      const response: Response = await fetch(`${this.url}/readyz`);
      const text: string = await response.text();
      if (!response.ok) throw new Error(text);
      return true;
    });
  }

  /** The whole log so far, for a test that something is absent from it. A server writes its log every 100 ms. */
  async settledLog(): Promise<string> {
    await sleep(300);
    return this.child.stderr;
  }

  /** Waits for a log line with this message. */
  logged(message: string | RegExp): Promise<LogLine> {
    return this.child.until(`${this.#program} to log ${String(message)}`, () =>
      this.logs.find(({ msg = "" }) => (typeof message === "string" ? msg === message : message.test(msg))),
    );
  }

  /** SIGKILL. */
  kill(): Promise<Finished> {
    return this.child.kill();
  }

  /** SIGTERM. */
  stop(): Promise<Finished> {
    return this.child.kill("SIGTERM");
  }

  pause(): void {
    this.child.signal("SIGSTOP");
  }

  resume(): void {
    this.child.signal("SIGCONT");
  }

  /** SIGKILL, then the same command again. */
  async restart(): Promise<void> {
    await this.kill();
    await this.start();
  }
}

export function startApi(args: readonly string[], options: ServerOptions = {}): Promise<Server> {
  return new Server("berth-api", args, options).start();
}

export function startController(args: readonly string[], options: ServerOptions = {}): Promise<Server> {
  return new Server("berth-controller", args, options).start();
}

/** Runs a program to its end, whatever its exit code. */
export async function runProgram(
  program: Program,
  args: readonly string[],
  options?: ChildOptions,
): Promise<Finished> {
  return run(process.execPath, [await programPath(program), ...args], options);
}

export function berth(args: readonly string[], options?: ChildOptions): Promise<Finished> {
  return runProgram("berth", args, options);
}
