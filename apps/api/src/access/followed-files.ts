import { readFile } from "node:fs/promises";
import { BerthError, messageOf } from "@berth/core/errors";
import type { FastifyBaseLogger } from "fastify";

const pollMs = 1000;

async function readAll(paths: readonly string[]): Promise<string[]> {
  try {
    return await Promise.all(paths.map((path) => readFile(path, "utf8")));
  } catch (cause) {
    throw new BerthError("invalid", `Cannot read ${paths.join(" and ")}: ${messageOf(cause)}.`, { cause });
  }
}

/**
 * A value parsed from files that may change. Their contents are compared, because file events miss the way a
 * mounted Secret changes: by swapping a link further up the path.
 */
export class FollowedFiles<T> {
  #value: T;
  #texts: string[];
  readonly #paths: readonly string[];
  readonly #parse: (...texts: string[]) => T;

  static async open<T>(
    paths: readonly string[],
    parse: (...texts: string[]) => T,
  ): Promise<FollowedFiles<T>> {
    return new FollowedFiles(paths, await readAll(paths), parse);
  }

  private constructor(paths: readonly string[], texts: string[], parse: (...texts: string[]) => T) {
    this.#paths = paths;
    this.#texts = texts;
    this.#parse = parse;
    this.#value = parse(...texts);
  }

  get value(): T {
    return this.#value;
  }

  /** Reloads until the returned function is called. While the files are unusable, the last good value stands. */
  follow(log: FastifyBaseLogger, onChange?: (value: T) => void): () => void {
    let lastProblem: string | undefined;
    const check = async (): Promise<void> => {
      try {
        const texts: string[] = await readAll(this.#paths);
        if (texts.every((text, index) => text === this.#texts[index])) return;
        this.#value = this.#parse(...texts);
        this.#texts = texts;
        lastProblem = undefined;
        onChange?.(this.#value);
        log.info(`Reloaded ${this.#paths.join(" and ")}.`);
      } catch (error) {
        if (messageOf(error) !== lastProblem)
          log.error(`${messageOf(error)} The last good version stays in use.`);
        lastProblem = messageOf(error);
      }
    };
    const timer: NodeJS.Timeout = setInterval(() => void check(), pollMs).unref();
    return () => clearInterval(timer);
  }
}
