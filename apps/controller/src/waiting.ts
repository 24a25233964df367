import { isDeepStrictEqual } from "node:util";
import type { ClaimRecord, Ledger, LedgerChange, LedgerView, Request } from "@berth/core/ledger";
import type { ValueType } from "@berth/core/values";
import type { Queue } from "@berth/kube/queue";

/** What a key waits for. */
export interface Wait {
  /** The same for keys that would all get the same answer. */
  readonly line: string;
  /** The values whose release may help. A change of configuration always may. */
  readonly types: readonly ValueType[];
}

interface Line {
  wait: Wait;
  readonly keys: Set<string>;
}

/** How many of a line try again at once. */
const frontSize = 16;
/** Gathers a burst of releases into one try. */
const wakeMs = 100;

/** The wait of all who are refused these requests on these terms. Namespaces wait apart where a pool tells them apart. */
export function waitFor(
  view: LedgerView,
  namespace: string,
  requests: readonly Request[],
  terms: unknown,
): Wait {
  const specs = requests.map(({ pool }) => view.pool(pool));
  const isApart: boolean = specs.some(
    (spec) => (spec?.quota ?? spec?.namespaces ?? spec?.namespaceSelector) !== undefined,
  );
  return {
    line: JSON.stringify([isApart && namespace, requests.map(({ for: _, ...asked }) => asked), terms]),
    types: requests.flatMap(({ type }, at) => type ?? specs[at]?.type ?? []),
  };
}

function freedTypes(before: ClaimRecord | undefined, after: ClaimRecord | undefined): ValueType[] {
  // An aborted claim is a waiter's own failed try, and would wake it for ever.
  if (!before || before.aborted || before.revision === after?.revision) return [];
  const kept = new Set(
    isDeepStrictEqual(before.share, after?.share) ? after?.allocations.flatMap(({ values }) => values) : [],
  );
  return before.allocations.flatMap(({ type, values }) =>
    values.every((value) => kept.has(value)) ? [] : type,
  );
}

/**
 * The keys of a queue that were refused something, in lines, oldest first. A change in the ledger wakes only the front
 * of a line, and each key that leaves wakes it again. So the work follows how many are served, not how many wait.
 */
export class Waiting {
  readonly #queue: Queue;
  readonly #lines = new Map<string, Line>();
  readonly #lineOf = new Map<string, Line>();

  constructor(ledger: Pick<Ledger, "subscribe">, queue: Queue, signal: AbortSignal) {
    this.#queue = queue;
    signal.addEventListener(
      "abort",
      ledger.subscribe((change) => this.#follow(change)),
    );
  }

  has(key: string): boolean {
    return this.#lineOf.has(key);
  }

  /** A key that is in that line already keeps its place. Says whether it is at the front. */
  join(key: string, wait: Wait): boolean {
    if (this.#lineOf.get(key)?.wait.line !== wait.line) this.leave(key);
    const line: Line = this.#lines.get(wait.line) ?? { wait, keys: new Set() };
    line.wait = wait;
    line.keys.add(key);
    this.#lines.set(wait.line, line);
    this.#lineOf.set(key, line);
    return frontOf(line).includes(key);
  }

  leave(key: string): void {
    const line: Line | undefined = this.#lineOf.get(key);
    if (!line) return;
    this.#lineOf.delete(key);
    line.keys.delete(key);
    if (line.keys.size === 0) this.#lines.delete(line.wait.line);
    for (const next of frontOf(line)) this.#queue.add(next);
  }

  #follow({ claims, configuration, cooling }: LedgerChange): void {
    if (this.#lines.size === 0) return;
    const freed = new Set<ValueType>(claims.flatMap(({ before, after }) => freedTypes(before, after)));
    if (!configuration && !cooling && freed.size === 0) return;
    for (const line of this.#lines.values()) {
      if (!configuration && !line.wait.types.some((type) => cooling || freed.has(type))) continue;
      for (const key of frontOf(line)) this.#queue.addAfter(key, wakeMs);
    }
  }
}

function frontOf({ keys }: Line): string[] {
  const front: string[] = [];
  for (const key of keys) if (front.push(key) === frontSize) break;
  return front;
}
