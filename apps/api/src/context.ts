import type { Ledger } from "@berth/core/ledger";
import type { GitFlags } from "@berth/forward/flags";
import type { Connection } from "@berth/kube/connection";
import type { NamespaceFacts } from "@berth/kube/namespaces";
import type { KubeObject } from "@berth/kube/objects";
import type { FastifyInstance } from "fastify";
import type { AccessFlags, Authenticator } from "./access/index.ts";
import type { PcloudFlags } from "./pcloud/flags.ts";

export interface Flags extends AccessFlags, GitFlags, PcloudFlags {
  readonly store: "sqlite" | "kubernetes";
  readonly config?: readonly string[];
  readonly data?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace: string;
  readonly listen: string;
  readonly relayListen?: string;
  readonly logLevel: string;
}

/** What a replica's watches show of its cluster. */
export interface Watched {
  readonly services: Iterable<KubeObject>;
  readonly namespaces: Iterable<KubeObject>;
  readonly holdNamespace: string;
}

/** The ledger, and what else comes with the kind of store. */
export interface Backing {
  readonly ledger: Ledger;
  /** Checks cluster tokens. */
  readonly reviewer?: Authenticator;
  /** The cluster that keeps the ledger. */
  readonly connection?: Connection;
  /** Runs `claim` with what its order must say of the namespace, and again if that proves out of date. */
  inNamespace?<T>(namespace: string, claim: (facts: NamespaceFacts) => Promise<T>): Promise<T>;
  /** Resolves once the watches are current, and throws if they are stale. */
  watched?(): Promise<Watched>;
  /** Called once the server has its address, before any request is served. */
  start?(url: string): Promise<void>;
  close(): Promise<void>;
}

export interface Context {
  readonly backing: Backing;
  readonly ledger: Ledger;
  readonly flags: Partial<Flags>;
}

/** Adds one group of calls to the server. */
export type Routes = (app: FastifyInstance, context: Context) => void | Promise<void>;
