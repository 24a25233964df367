import { BerthError } from "../errors/index.ts";
import { Batcher, type Ticket } from "./batcher.ts";
import { type Command, execute, type Outcome } from "./commands.ts";
import { Draft, type Edits } from "./draft.ts";
import { expire } from "./lifecycle.ts";
import { type ClaimRecord, isClaimKind, kindOf, type LedgerRecord, recordKinds } from "./records.ts";
import type { State } from "./state.ts";
import type { Change, Delta, Store } from "./store.ts";
import type { LedgerChange } from "./view.ts";

export interface CommitterOptions {
  readonly now: () => number;
  readonly readOnly: boolean;
  readonly hasEffect: (claim: ClaimRecord) => boolean;
  readonly onChange: (change: LedgerChange) => void;
}

const conflictsEndured = 200;

function parseRecord(key: string, text: string): LedgerRecord {
  try {
    if (!recordKinds.has(kindOf(key))) throw new Error("its kind is unknown");
    return JSON.parse(text) as LedgerRecord;
  } catch (cause) {
    const message = `The ledger's record ${JSON.stringify(key)} cannot be read. Restore a backup with "berth import".`;
    throw new BerthError("damaged", message, { cause });
  }
}

/** Decides commands in batches against the State, and commits each batch by compare-and-swap. */
export class Committer {
  /** How many of others' changes it has taken in. */
  recordsRead = 0;
  readonly #store: Store;
  readonly #state: State;
  readonly #options: CommitterOptions;
  readonly #batcher = new Batcher<Command, Outcome>((tickets) => this.#run(tickets));

  constructor(store: Store, state: State, options: CommitterOptions) {
    this.#store = store;
    this.#state = state;
    this.#options = options;
  }

  /** The outcome rests on a view no older than this call, and is durable. */
  submit(command: Command): Promise<Outcome> {
    return this.#batcher.push(command);
  }

  idle(): Promise<void> {
    return this.#batcher.idle();
  }

  /**
   * A batch is decided on the view at hand. A commit that succeeds proves that view current, refusals and all;
   * a batch with nothing to write needs a read to prove it.
   */
  async #run(tickets: Ticket<Command, Outcome>[]): Promise<void> {
    const { now, readOnly, hasEffect } = this.#options;
    let current: boolean = tickets.every(({ item }) => item.op === "read");
    if (current) await this.#catchUp();

    for (let conflicts = 0; conflicts < conflictsEndured; conflicts++) {
      const draft = new Draft(this.#state, now(), hasEffect);
      if (!readOnly) expire(draft);
      const outcomes: Outcome[] = tickets.map(({ item }) => execute(draft, item));
      const edits: Edits = draft.withdraw();

      const stands: boolean =
        edits.size > 0 ? await this.#commit(edits) : current || !(await this.#catchUp());
      if (stands) return tickets.forEach(({ resolve }, index) => resolve(outcomes[index]!));
      if (edits.size > 0) await this.#catchUp();
      current = true;
    }
    throw new BerthError("unavailable", "Other replicas kept changing the ledger first. Try again.", {
      retryAfterSeconds: 1,
    });
  }

  async #commit(edits: Edits): Promise<boolean> {
    if (this.#options.readOnly) throw new BerthError("forbidden", "The ledger was opened for reading only.");
    const changes: Change[] = [];
    for (const [key, record] of edits)
      changes.push([key, record === undefined ? null : JSON.stringify(record)]);
    const base: number = this.#state.sequence;
    const committed: boolean = await this.#store.commit(base, changes);
    if (committed) this.#apply(base + 1, edits);
    return committed;
  }

  /** Returns whether the view had been behind. */
  async #catchUp(): Promise<boolean> {
    const { sequence, whole, changes }: Delta = await this.#store.read(this.#state.sequence);
    if (sequence === this.#state.sequence && !whole) return false;

    const edits: Edits = new Map();
    if (whole) for (const [key] of this.#state.records()) edits.set(key, undefined);
    for (const [key, text] of new Map(changes)) {
      const known: LedgerRecord | undefined = this.#state.get(key);
      if (text === null) edits.set(key, undefined);
      else if (whole && known !== undefined && JSON.stringify(known) === text) edits.delete(key);
      else edits.set(key, parseRecord(key, text));
    }
    this.recordsRead += edits.size;
    this.#apply(sequence, edits);
    return true;
  }

  #apply(sequence: number, edits: Edits): void {
    const claims: LedgerChange["claims"][number][] = [];
    let [configuration, cooling] = [false, false];
    for (const [key, after] of edits) {
      const before: LedgerRecord | undefined = this.#state.put(key, after);
      if (before === after) continue;
      const kind = kindOf(key);
      if (isClaimKind(kind)) claims.push({ before, after } as LedgerChange["claims"][number]);
      else if (kind === "Cooling") cooling = true;
      else if (kind !== "Cursor" && kind !== "Fence") configuration = true;
    }
    this.#state.sequence = sequence;
    if (claims.length > 0 || configuration || cooling)
      this.#options.onChange({ claims, configuration, cooling });
  }
}
