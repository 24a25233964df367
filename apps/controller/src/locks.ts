/** Runs the work for one name in turn, and for different names side by side. */
export class Locks {
  readonly #last = new Map<string, Promise<unknown>>();

  isHeld(name: string): boolean {
    return this.#last.has(name);
  }

  async hold<T>(name: string, work: () => Promise<T>): Promise<T> {
    const turn: Promise<T> = this.#last.get(name)?.then(work, work) ?? work();
    this.#last.set(name, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(name) === turn) this.#last.delete(name);
    }
  }
}
