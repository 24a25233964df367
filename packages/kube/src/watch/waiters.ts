/** Promises that wait for conditions, which are checked whenever `wake` is called. */
export class Waiters {
  readonly #checks: Set<() => void> = new Set();
  readonly #end: AbortSignal;

  /** Once `end` has aborted, `wake` rejects those that still wait. */
  constructor(end: AbortSignal) {
    this.#end = end;
  }

  wake(): void {
    for (const check of this.#checks) check();
  }

  until(met: () => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const ended: AbortSignal | undefined = [signal, this.#end].find((each) => each?.aborted);
        if (met()) resolve();
        else if (ended) reject(ended.reason);
        else return;
        this.#checks.delete(check);
        signal?.removeEventListener("abort", check);
      };
      this.#checks.add(check);
      signal?.addEventListener("abort", check);
      check();
    });
  }
}
