import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { messageOf } from "@berth/core/errors";
import { type Connection, type Log, silentLog, unless } from "../connection/index.ts";
import { type Lease, leases } from "../objects/index.ts";
import { pause } from "../queue/index.ts";

export interface ElectionOptions {
  readonly namespace: string;
  readonly name: string;
  /** Ends the election. A leader stops its work, then hands the Lease back. */
  readonly signal: AbortSignal;
  /** Runs for each term, and resolves once `term` has aborted and its work has stopped. */
  readonly lead: (term: AbortSignal) => Promise<void>;
  /** How long others wait for a silent leader. It stands down by itself after two thirds. Default: 15. */
  readonly leaseSeconds?: number;
  readonly log?: Log;
}

/** The API server wants six fractional digits. */
const microTime = (): string => new Date().toISOString().replace("Z", "000Z");

/** Leads whenever it holds the Lease. Resolves after `signal` aborts, and rejects if `lead` does. */
export async function runElection(connection: Connection, options: ElectionOptions): Promise<void> {
  const { namespace, name, signal, lead, leaseSeconds = 15, log = silentLog } = options;
  const identity = `${hostname()}_${randomBytes(4).toString("hex")}`;
  const retryMs: number = (leaseSeconds * 1000) / 7.5;
  const call = { timeoutMs: retryMs * 2 };
  // Clocks differ between machines, so a Lease has expired when it has not changed for its duration on ours.
  let seen: { version?: string; at: number } = { at: 0 };

  function isTaken({ metadata, spec }: Lease): boolean {
    if (metadata.resourceVersion !== seen.version)
      seen = { version: metadata.resourceVersion, at: performance.now() };
    if (!spec.holderIdentity || spec.holderIdentity === identity) return false;
    return performance.now() - seen.at < (spec.leaseDurationSeconds ?? leaseSeconds) * 1000;
  }

  async function hold(): Promise<"held" | "taken" | "unknown"> {
    try {
      const lease: Lease | undefined = await connection.get(leases, { namespace, name }, call);
      if (lease && isTaken(lease)) return "taken";
      const renewTime: string = microTime();
      const term: Lease["spec"] =
        lease?.spec.holderIdentity === identity
          ? lease.spec
          : { acquireTime: renewTime, leaseTransitions: (lease?.spec.leaseTransitions ?? -1) + 1 };
      const spec = { ...term, holderIdentity: identity, leaseDurationSeconds: leaseSeconds, renewTime };
      const write: Promise<Lease> = lease
        ? connection.replace(leases, { ...lease, spec }, call)
        : connection.create(leases, { metadata: { namespace, name }, spec }, call);
      return (await unless(write, 409)) ? "held" : "unknown";
    } catch (error) {
      log.warn({ lease: name, error: messageOf(error) }, "cannot reach the Lease");
      return "unknown";
    }
  }

  async function serve(since: number): Promise<void> {
    const term: AbortController = new AbortController();
    const end = (): void => term.abort();
    const limitFrom = (start: number): NodeJS.Timeout =>
      setTimeout(end, start + retryMs * 5 - performance.now());
    let limit: NodeJS.Timeout = limitFrom(since);
    setMaxListeners(0, term.signal);
    signal.addEventListener("abort", end);
    log.info({ lease: name, identity }, "leading");
    const work: Promise<void> = lead(term.signal);
    work.catch(end);
    for (await pause(retryMs, term.signal); !term.signal.aborted; await pause(retryMs, term.signal)) {
      const start: number = performance.now();
      const result = await hold();
      if (result === "taken") end();
      if (result !== "held") continue;
      clearTimeout(limit);
      limit = limitFrom(start);
    }
    clearTimeout(limit);
    signal.removeEventListener("abort", end);
    await work;
    log.info({ lease: name, identity }, "stopped leading");
  }

  async function handBack(): Promise<void> {
    const lease: Lease | undefined = await connection.get(leases, { namespace, name }, call);
    if (lease?.spec.holderIdentity !== identity) return;
    await connection.replace(leases, { ...lease, spec: { ...lease.spec, holderIdentity: "" } }, call);
  }

  try {
    while (!signal.aborted) {
      const start: number = performance.now();
      if ((await hold()) === "held" && !signal.aborted) await serve(start);
      await pause(retryMs / 2, signal);
    }
  } finally {
    await handBack().catch((error: unknown) =>
      log.warn({ lease: name, error: messageOf(error) }, "cannot hand the Lease back"),
    );
  }
}
