import type { Ledger } from "@berth/core/ledger";
import type { Pool } from "@berth/core/resources";
import type { Connection } from "@berth/kube/connection";
import type { EventRecorder } from "@berth/kube/events";
import type { Handler, Queue, QueueOptions } from "@berth/kube/queue";
import type { Watches } from "@berth/kube/watch";
import type { Command } from "commander";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import type { Flags } from "./flags.ts";
import type { AddressVerdicts } from "./loadbalancers/pin-verdicts.ts";
import type { ImpliedReservations } from "./pools/implied.ts";

/**
 * Runs on the leader before a new or edited pool is committed to the ledger, to check it or to adopt what the
 * cluster already uses of it. A result keeps the pool out and says why in its status. A throw is retried.
 */
export type PoolAdmission = (
  pool: Pool,
) => Promise<{ readonly reason: string; readonly message: string } | undefined>;

/** What every feature is given. */
export interface Context<OwnFlags = object> {
  /** In a dry run it logs each write and sends none. */
  readonly connection: Connection;
  /** Ask for a kind only once a resource needs it, so that an unused feature needs no rights. */
  readonly watches: Watches;
  /** Effects are added with `addEffect`. In a dry run, commits stay in memory. */
  readonly ledger: Ledger;
  /** A feature adds its own as it starts. */
  readonly poolAdmissions: PoolAdmission[];
  readonly impliedReservations: ImpliedReservations;
  readonly addressVerdicts: AddressVerdicts;
  readonly events: EventRecorder;
  readonly log: Logger;
  readonly metrics: Registry;
  /** Berth's own. */
  readonly namespace: string;
  readonly flags: Flags & OwnFlags;
  readonly dryRun: boolean;
  /** Aborts at shutdown. */
  readonly signal: AbortSignal;
}

/** A spell as the leader. A process may have several, one after another. */
export interface Term {
  /** Aborts when the Lease is lost, and at shutdown. */
  readonly signal: AbortSignal;
  /** A queue with logs and metrics. It ends with the term, and the Lease is handed back only once it is idle. */
  queue(name: string, handle: Handler, options?: Pick<QueueOptions, "concurrency" | "backoff">): Queue;
}

/** A feature once started. */
export interface Running {
  /** Sets up the leader's work, and may return at once. If it throws, its term ends and it gets a new one. */
  lead?(term: Term): void | Promise<void>;
  /** Why /readyz must fail, if it must. */
  whyNotReady?(): string | undefined;
  close?(): Promise<void>;
}

/** One job of the controller. */
export interface Feature<OwnFlags = object> {
  readonly name: string;
  addFlags?(program: Command): void;
  /** Runs on every replica, in the order of the list, before any feature leads. A throw ends the program. */
  start(context: Context<OwnFlags>): Running | Promise<Running>;
}
