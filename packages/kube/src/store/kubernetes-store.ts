import { BerthError, messageOf } from "@berth/core/errors";
import type { Change, Delta, Store } from "@berth/core/ledger";
import pLimit, { type LimitFunction } from "p-limit";
import { type Connection, type Log, silentLog } from "../connection/index.ts";
import type { Metadata } from "../objects/index.ts";
import { type Compaction, planCompaction, runCompaction } from "./compaction.ts";
import { type Access, HeadObject } from "./head-object.ts";
import { type Head, nextHead, nonce, type Segment } from "./head.ts";
import { changesAfter, journalOf } from "./journal.ts";
import { Segments } from "./segments.ts";
import { emptyTail, extendTail, type Tail } from "./tail.ts";

export interface KubernetesStoreOptions {
  readonly namespace: string;
  /** Default: create. */
  readonly access?: Access;
  readonly log?: Log;
  /** Given the preferred writer so far, says whom a commit should name. */
  readonly chooseWriter?: (current: string | undefined) => string | undefined;
  /** How often a store in use makes sure that the whole ledger is still there. Default: 5 s. */
  readonly inspectEveryMs?: number;
}

/** With this many segments, commits wait for the compaction under way. */
const segmentLimit = 40;
const lossesEndured = 3;

const isDamage = (error: unknown): error is BerthError =>
  error instanceof BerthError && error.code === "damaged";

/** Keeps a ledger in ConfigMaps: a small head, changed by compare-and-swap, and the segments that it names. */
export class KubernetesStore implements Store {
  readonly #options: KubernetesStoreOptions;
  readonly #segments: Segments;
  readonly #head: HeadObject;
  /** Calls and upkeep take turns at the head. */
  readonly #inTurn: LimitFunction = pLimit(1);
  /** The ledger that the caller's sequence numbers are of. An import may put another in its place. */
  #readId: string | undefined;
  #compacting: Promise<void> | undefined;
  #inspecting: Promise<void> | undefined;
  #inspectedAt: number = performance.now();
  #damaged = false;
  #losses = 0;
  #readAt = 0;

  constructor(connection: Connection, options: KubernetesStoreOptions) {
    this.#options = options;
    this.#segments = new Segments(connection, options.namespace);
    this.#head = new HeadObject(connection, options.namespace, this.#segments, options.access ?? "create");
  }

  /** The preferred writer's relay address, as of the last call. */
  get writer(): string | undefined {
    return this.#head.known?.writer;
  }

  read(since: number): Promise<Delta> {
    return this.#call(async () => {
      this.#readAt = performance.now();
      await this.#head.fresh();
      return this.#withSegments(async ({ id, sequence, floor, segments, tail }) => {
        const whole: boolean = since > 0 && (id !== this.#readId || since < floor || since > sequence);
        const after: number = whole ? 0 : since;
        const missed: Segment[] = segments.filter(({ to }) => to > after);
        const journals: string[] = await Promise.all(
          missed.map((segment) => this.#segments.read(id, segment)),
        );
        this.#readId = id;
        const changes: Change[] =
          after === sequence
            ? []
            : [...journals, tail.journal.toString()].flatMap((journal) => changesAfter(journal, after));
        return { sequence, whole, changes };
      });
    });
  }

  async commit(base: number, changes: readonly Change[]): Promise<boolean> {
    if (this.#options.access === "read")
      throw new BerthError("forbidden", "The ledger was opened for reading only.");
    if ((this.#head.known?.segments.length ?? 0) >= segmentLimit) await this.#compacting;
    return this.#call(async () => {
      const entry: string = journalOf(base + 1, changes);
      await this.#head.base();
      await this.#head.giveWay();
      // Upkeep changes the head but not the sequence, and need not fail a commit.
      for (
        let head: Head = this.#head.known!;
        head.sequence === base && (base === 0 || head.id === this.#readId);
        head = this.#head.known!
      ) {
        if (await this.#append(head, entry)) {
          this.#readId = head.id;
          this.#losses = 0;
          return true;
        }
        await this.#head.giveWay();
      }
      if (++this.#losses >= lossesEndured) await this.#head.askForTurn(performance.now() - this.#readAt);
      return false;
    });
  }

  /** Takes `writer` out of the head if it is the preferred one. */
  resign(writer: string): Promise<void> {
    return this.#edit((head) => (head.writer === writer ? { writer: undefined } : undefined));
  }

  async close(): Promise<void> {
    await this.#inTurn(() => {});
    await this.#compacting;
    await this.#inspecting;
  }

  async #append(head: Head, entry: string): Promise<boolean> {
    const { chooseWriter = (current) => current } = this.#options;
    const next: Head = nextHead(head, { sequence: head.sequence + 1, writer: chooseWriter(head.writer) });
    const tail: Tail | undefined = extendTail(head.tail, Buffer.from(entry));
    if (tail) return this.#head.swap({ ...next, tail });

    const journal: string = head.tail.journal.toString() + entry;
    const segment: Segment = await this.#segments.write(
      head.id,
      `${next.turn}-${nonce()}`,
      next.sequence,
      journal,
    );
    const spilled: Head = { ...next, segments: [...head.segments, segment], tail: emptyTail };
    const compaction: Compaction | undefined = this.#compacting ? undefined : planCompaction(spilled);
    const registered: Head = compaction ? { ...spilled, compaction } : spilled;
    if (!(await this.#head.swap(registered))) return false;
    if (compaction)
      this.#compacting = this.#upkeep(this.#compact(registered)).then(() => (this.#compacting = undefined));
    return true;
  }

  async #compact(head: Head): Promise<void> {
    await this.#edit(await runCompaction(this.#segments, head));
    this.#inspectedAt = -Infinity;
  }

  /** Changes the head without a commit, for as long as `edit` still has something to change. */
  #edit(edit: (head: Head) => Partial<Head> | undefined): Promise<void> {
    return this.#inTurn(async () => {
      for (let losses = 1; ; losses++) {
        const head: Head = await this.#head.base();
        const edits: Partial<Head> | undefined = edit(head);
        if (!edits || (await this.#head.swap(nextHead(head, edits)))) return;
        if (losses % lossesEndured === 0) {
          await this.#head.askForTurn();
          await this.#head.fresh();
        }
      }
    });
  }

  /** Runs a caller's call. A process that has it all in memory must still stop when the stored ledger is damaged. */
  #call<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      try {
        if (this.#damaged) await this.#verify(await this.#segments.list());
        this.#damaged = false;
        const result: T = await work();
        if (
          !this.#inspecting &&
          performance.now() - this.#inspectedAt >= (this.#options.inspectEveryMs ?? 5000)
        ) {
          this.#inspectedAt = performance.now();
          this.#inspecting = this.#upkeep(this.#inspect()).then(() => (this.#inspecting = undefined));
        }
        return result;
      } catch (error) {
        this.#damaged ||= isDamage(error);
        throw error;
      }
    });
  }

  /** Looks for damage and removes unused segments, without holding up commits. */
  async #inspect(): Promise<void> {
    const head: Head = this.#head.known!;
    const listed: Metadata[] = await this.#segments.list();
    await this.#segments.verify(head, listed);
    if (this.#options.access !== "read") await this.#segments.remove(this.#segments.unused(head, listed));
    await this.#head.checkMarker(head.id);
  }

  async #verify(listed: readonly Metadata[]): Promise<void> {
    await this.#head.checkMarker((await this.#head.fresh()).id);
    await this.#withSegments((head) => this.#segments.verify(head, listed));
  }

  /** Upkeep works from an old head, so damage that it finds is only a suspicion, for the next call to check. */
  async #upkeep(work: Promise<void>): Promise<void> {
    const { log = silentLog } = this.#options;
    await work.catch((error: unknown) => {
      if (isDamage(error)) this.#damaged = true;
      else log.warn({ error: messageOf(error) }, "the ledger's upkeep failed, and will be tried again");
    });
  }

  /** A missing segment is damage only if a fresh head still names it: a compaction may have replaced it. */
  async #withSegments<T>(work: (head: Head) => Promise<T>): Promise<T> {
    for (let head: Head = this.#head.known!; ;) {
      try {
        return await work(head);
      } catch (error) {
        if (!isDamage(error)) throw error;
        const before: Head = head;
        head = await this.#head.fresh();
        if (before.segments.every(({ name }, at) => head.segments[at]?.name === name)) throw error;
      }
    }
  }
}
