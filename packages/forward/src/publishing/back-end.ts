// The contract between publishing and a back end. A new back end implements it and is listed in ../back-ends.ts.
import { BerthError } from "@berth/core/errors";
import type { StreamTarget } from "@berth/core/forwards";
import type { OutsideUse } from "@berth/core/ledger";
import type { Protocol } from "@berth/core/resources";

/** One protocol of one forward. */
export interface Mapping extends StreamTarget {
  /** The forward, as `namespace/name`. */
  readonly holder: string;
  readonly port: number;
  readonly protocol: Protocol;
  /** The back end has had this forward before. */
  readonly established: boolean;
}

export type Place = Pick<OutsideUse, "kind" | "namespace" | "name" | "field">;

/** Something on a back end that occupies a port, whoever put it there. */
export interface Entry {
  readonly port: number;
  /** Left out: neither protocol can be served on the port. */
  readonly protocol?: Protocol | undefined;
  /** The holder that Berth noted when it wrote the entry. */
  readonly mark?: string | undefined;
  /** Written where no fence reaches, so perhaps after its forward was removed. If it has none, it is taken out. */
  readonly provisional?: boolean | undefined;
  /** The namespace that it leads to, if that is known. Forwards of that namespace may ask for its number. */
  readonly namespace?: string | undefined;
  /** Where it leads, for an entry that says so by itself. */
  readonly to?: StreamTarget | undefined;
  /** Left out for a part that occupies nothing by itself, such as a route, which any tenant can write. */
  readonly place?: Place;
  /** Whether it is what Berth would have written for the mapping on its port. */
  serves(mapping: Mapping): boolean;
}

/** What a back end is to do. Whatever is named in none of these stays as it is. */
export interface Changes {
  /** To be present and right. Their ports and protocols have no entries but their own. */
  readonly wanted: readonly Mapping[];
  readonly unwanted: ReadonlySet<Entry>;
  /**
   * Being removed. Whatever could hold one of these must be written even if it is right as it is, so that the
   * version check fails in a process that decided to publish it earlier.
   */
  readonly withdrawn: readonly Mapping[];
  /** Reports that a mapping cannot be served. Its forward leaves `wanted` and `unwanted`. */
  refuse(mapping: Mapping, error: BerthError): void;
}

export interface Standing {
  readonly ready: boolean;
  readonly reason: string;
  readonly message: string;
  readonly addresses?: readonly string[];
  readonly nodePort?: number | undefined;
}

/** A back end as it was at one moment. */
export interface Reading {
  readonly entries: readonly Entry[];
  /** Writes, with version checks, and says whether it did. It may leave work for the next reading. */
  apply(changes: Changes): Promise<boolean>;
  /** Undefined if a part of the mapping is missing. */
  standing(mapping: Mapping): Standing | undefined;
}

export interface BackEnd {
  /** `afterWrite`: the last reading, with what its writes returned, is fresh enough. */
  read(afterWrite: boolean): Promise<Reading>;
  /** Calls `onChange` when another reading would differ, until `signal` aborts. All back ends are polled besides. */
  watch?(onChange: () => void, signal: AbortSignal): void;
  /** Ends the running call, waits for `idle`, and frees what it holds. */
  close?(idle: Promise<void>): Promise<void>;
}

/** Someone else wrote first. The work is redone on a new reading. */
export class Outdated extends BerthError {
  constructor(message: string) {
    super("publish-failed", message, { retryAfterSeconds: 1 });
  }
}

/** A write was turned down and will not land, so the forwards that needed it are given up. */
export class Declined extends BerthError {
  constructor(message: string, cause?: unknown) {
    super("publish-failed", message, { cause });
  }
}

export function slotOf({ port, protocol }: Pick<Entry, "port" | "protocol">): string {
  return `${port}/${protocol}`;
}
