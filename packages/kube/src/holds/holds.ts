import { type HandOver, holdNameOf } from "@berth/core/nodeports";
import type { Connection } from "../connection/index.ts";
import { type Draft, keep, openHandOver, type Refusals } from "./draft.ts";
import { type HoldsOptions, HoldWriter } from "./writer.ts";

/** How long an owner has to write its Service before the port is held again. */
const handOverMs = 5000;

export interface HandOverOptions {
  /**
   * Leave no record for a port that the hold does not have. Only for the process that would hold it again:
   * any other needs the record to keep that one away.
   */
  readonly onlyIfHeld?: boolean;
  /** Asked last, once the ledger's view has caught up with the hold. */
  readonly confirm?: (port: number, isOurs: boolean) => boolean;
}

/** The placeholder Services that make the API server keep node ports. Any number of processes may write them. */
export class Holds {
  readonly #connection: Connection;
  readonly #options: HoldsOptions;
  readonly #writers = new Map<string, HoldWriter>();

  constructor(connection: Connection, options: HoldsOptions) {
    this.#connection = connection;
    this.#options = options;
  }

  /** Calls `edit` for each port with the draft of its hold, and writes the holds that change. */
  async edit(ports: Iterable<number>, edit: (draft: Draft, port: number) => void): Promise<Refusals> {
    const blocks = new Map<string, number[]>();
    for (const port of ports) {
      const name: string = holdNameOf(port);
      if (!blocks.get(name)?.push(port)) blocks.set(name, [port]);
    }
    const writes = [...blocks].map(async ([name, own]) => {
      if (!this.#writers.has(name))
        this.#writers.set(name, new HoldWriter(this.#connection, name, this.#options));
      const refusals: Refusals = await this.#writers.get(name)!.edit((draft) => {
        for (const port of own) edit(draft, port);
      });
      return [...refusals].filter(([port]) => own.includes(port));
    });
    // No write may still be under way when the caller hears of a failure.
    await Promise.allSettled(writes);
    return new Map((await Promise.all(writes)).flat());
  }

  /** Holds ports, except those on their way to an owner. */
  hold(ports: Iterable<number>): Promise<Refusals> {
    return this.edit(ports, (draft, port) => {
      if (!openHandOver(draft, port)) keep(draft, port);
    });
  }

  /** Ends an owner's hand-overs early, and holds those ports again. */
  async takeBack(ports: Iterable<number>, owner: string): Promise<void> {
    await this.edit(ports, (draft, port) => {
      if (draft.handOvers.get(port)?.owner === owner) keep(draft, port);
    });
  }

  /** Lets ports out of their holds for the Service with key `owner`. Returns those that it cannot have. */
  async handOver(
    ports: Iterable<number>,
    owner: string,
    { onlyIfHeld, confirm }: HandOverOptions = {},
  ): Promise<number[]> {
    const lost = new Set<number>();
    await this.edit(ports, (draft, port) => {
      const open: HandOver | undefined = openHandOver(draft, port);
      const held: boolean = draft.ports.has(port);
      const isRivals: boolean = open !== undefined && open.owner !== owner;
      if (isRivals || confirm?.(port, held || open !== undefined) === false) return void lost.add(port);
      lost.delete(port);
      if (onlyIfHeld && !held) return;
      const wasHeld: boolean = held || (draft.handOvers.get(port)?.wasHeld ?? false);
      draft.ports.delete(port);
      draft.handOvers.set(port, { port, owner, until: Date.now() + handOverMs, wasHeld });
    });
    return [...lost];
  }
}
