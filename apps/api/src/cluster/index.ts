import { isIPv6 } from "node:net";
import { BerthError } from "@berth/core/errors";
import type { Ledger } from "@berth/core/ledger";
import { parseListen } from "@berth/core/loopback";
import { connect, type Connection } from "@berth/kube/connection";
import { feedNodePortUses, holdEffect, Holds } from "@berth/kube/holds";
import { openClusterLedger } from "@berth/kube/ledger";
import { Namespaces } from "@berth/kube/namespaces";
import { namespaces, services } from "@berth/kube/objects";
import { Watches } from "@berth/kube/watch";
import type { Logger } from "pino";
import { clusterReviewer } from "../access/index.ts";
import type { Backing, Flags } from "../context.ts";
import { claimInNamespace } from "./namespace.ts";
import { claimDespiteLag } from "./node-port.ts";

/** A caller is told to come back rather than kept waiting longer than this. */
const reviewTimeoutMs = 3000;

function relayAddress({ relayListen, listen }: Flags): string {
  const { host } = parseListen(listen);
  return relayListen ?? `${isIPv6(host) ? `[${host}]` : host}:0`;
}

/** The ledger in the Kubernetes API, with pools from the controller. Waits for as long as the cluster is away. */
export async function openCluster(flags: Flags, log: Logger): Promise<Backing> {
  const { kubeconfig, context, namespace } = flags;
  if (flags.config || flags.data !== undefined) {
    const message =
      "--store kubernetes takes no --config or --data: apply the pools with kubectl, and the cluster keeps the ledger.";
    throw new BerthError("invalid", message);
  }
  const connection: Connection = await connect({ kubeconfig, context, userAgent: "berth-api" });
  const closing = new AbortController();
  const watches = new Watches(connection, { signal: closing.signal, log });
  const [serviceWatch, namespaceWatch] = [watches.of(services), watches.of(namespaces)];
  await Promise.all([serviceWatch.whenSynced(), namespaceWatch.whenSynced()]);

  const ledger: Ledger = await openClusterLedger(connection, {
    namespace,
    log,
    readYourWrites: false,
    waitUntil: closing.signal,
    relay: { listen: relayAddress(flags) },
  });
  // With no await in between: from here on other replicas may relay claims, which must meet the holds and the uses.
  ledger.addEffect(holdEffect(new Holds(connection, { namespace, ledger, cache: serviceWatch })));
  feedNodePortUses(serviceWatch, ledger, namespace);

  const known = new Namespaces(connection, namespaceWatch);
  return {
    ledger,
    connection,
    reviewer: clusterReviewer(
      (kind, review) => connection.create(kind, review, { timeoutMs: reviewTimeoutMs }),
      flags.tokenAudience,
    ),
    inNamespace: (name, claim) =>
      claimInNamespace(known, name, (facts) => claimDespiteLag(connection, ledger, () => claim(facts))),
    async watched() {
      await Promise.all([serviceWatch.current(), namespaceWatch.current()]);
      await serviceWatch.settled();
      return {
        services: serviceWatch.values(),
        namespaces: namespaceWatch.values(),
        holdNamespace: namespace,
      };
    },
    start() {
      log.info({ server: connection.server, namespace }, "ledger opened");
      ledger.maintain();
      return Promise.resolve();
    },
    async close() {
      await ledger.close();
      closing.abort();
      connection.close();
    },
  };
}
