import { BerthError, messageOf } from "@berth/core/errors";
import { Ledger, type LedgerOptions, type Store } from "@berth/core/ledger";
import { type Connection, type Log, silentLog } from "../connection/index.ts";
import { delayAfter, pause } from "../queue/index.ts";
import { ClusterRelay } from "../relay/index.ts";
import { DryRunStore, KubernetesStore } from "../store/index.ts";

export interface ClusterLedgerOptions extends Omit<LedgerOptions, "relay"> {
  /** Berth's own. */
  readonly namespace: string;
  readonly log?: Log;
  /** False, like `readOnly`: throw `not-found` where there has never been a ledger. Default: true. */
  readonly create?: boolean;
  /** Keep trying while the cluster is unavailable, until this aborts. */
  readonly waitUntil?: AbortSignal;
  /** Send commits to the preferred writer. With `listen`, a HOST:PORT, this process can be that writer. */
  readonly relay?: { readonly listen?: string | undefined };
}

/** Logs a failure that repeats every second only once a minute. */
function failureLog(log: Log): (error: unknown) => void {
  let last = { message: "", at: 0 };
  return (error) => {
    const message: string = messageOf(error);
    if (message === last.message && performance.now() - last.at < 60_000) return;
    last = { message, at: performance.now() };
    log.error({ error: message }, "the ledger cannot be kept up");
  };
}

async function openOnce(connection: Connection, options: ClusterLedgerOptions): Promise<Ledger> {
  const { namespace, log = silentLog, create = true, readOnly, onError = failureLog(log) } = options;
  const writes: boolean = !readOnly && !connection.dryRun;
  const relay: ClusterRelay | undefined =
    writes && options.relay
      ? new ClusterRelay(connection, { namespace, log, writer: () => stored.writer })
      : undefined;
  const stored: KubernetesStore = new KubernetesStore(connection, {
    namespace,
    log,
    access: writes ? (create ? "create" : "write") : "read",
    chooseWriter: relay?.chooseWriter.bind(relay),
  });
  const store: Store = {
    read: (since) => stored.read(since),
    commit: (base, changes) => stored.commit(base, changes),
    close: async () => {
      const address: string | undefined = relay?.address;
      await relay?.close();
      // Spares the others a wait on an address that is gone.
      if (address) await stored.resign(address).catch(onError);
      await stored.close();
    },
  };
  const ledger: Ledger = await Ledger.open(connection.dryRun ? new DryRunStore(store, log) : store, {
    ...options,
    relay,
    onError,
  });
  if (options.relay?.listen) await relay?.listen(options.relay.listen, (batch) => ledger.serve(batch));
  return ledger;
}

/** Opens the ledger that a cluster keeps. Over a dry-run connection, commits stay in memory. */
export async function openClusterLedger(
  connection: Connection,
  options: ClusterLedgerOptions,
): Promise<Ledger> {
  const { waitUntil, log = silentLog } = options;
  for (let failures = 1; ; failures++) {
    try {
      return await openOnce(connection, options);
    } catch (error) {
      if (!waitUntil || !(error instanceof BerthError) || error.code !== "unavailable") throw error;
      log.warn({ error: error.message }, "cannot open the ledger; will retry");
      await pause(delayAfter(failures, { firstMs: 200, longestMs: 5000 }), waitUntil);
      waitUntil.throwIfAborted();
    }
  }
}
