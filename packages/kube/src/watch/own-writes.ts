/** The writes of a watch's own connection that its stream has yet to bring. */
export class OwnWrites {
  /** By key: the version written, or the UID deleted. */
  readonly #marks: Map<string, bigint | string> = new Map();

  keys(): Iterable<string> {
    return this.#marks.keys();
  }

  wrote(key: string, version: bigint): void {
    this.#marks.set(key, version);
  }

  deleted(key: string, uid: string): void {
    this.#marks.set(key, uid);
  }

  hasDeleted(key: string, uid: string | undefined): boolean {
    return this.#marks.get(key) === uid;
  }

  clear(): void {
    this.#marks.clear();
  }

  /** Whether a stream at `version`, which shows `uid` under `key`, has reached the last write to it. That is then forgotten. */
  isReached(key: string, uid: string | undefined, version: bigint): boolean {
    const mark: bigint | string | undefined = this.#marks.get(key);
    if (mark === undefined) return true;
    if (typeof mark === "string" ? uid === mark : version < mark) return false;
    return this.#marks.delete(key);
  }

  /** Returns a test of whether a stream at some version has brought all the writes so far. */
  soFar(): (version: bigint) => boolean {
    const awaited: [string, bigint | string][] = [...this.#marks];
    return (version) => {
      while (awaited.length > 0 && !this.#marks.has(awaited.at(-1)![0])) awaited.pop();
      return awaited.every(([, mark]) => typeof mark === "bigint" && mark <= version);
    };
  }
}
