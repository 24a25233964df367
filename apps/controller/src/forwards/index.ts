import { BerthError } from "@berth/core/errors";
import { forwardOrder } from "@berth/core/forwards";
import { claimKey, type ClaimOrder, type Grant, type Ledger } from "@berth/core/ledger";
import { type Forward, parseSpec } from "@berth/core/resources";
import { Forwards } from "@berth/forward";
import { addGitFlags, type GitFlags } from "@berth/forward/flags";
import { forwards as forwardKind, keyOf } from "@berth/kube/objects";
import { LRUCache } from "lru-cache";
import { type Claimant, Fulfiller } from "../claims/index.ts";
import type { Feature } from "../feature.ts";

/** A refused edit is rolled back, which is itself a change that asks for another try. This keeps them apart. */
const editRestMs = 4000;

function claimantOf(ledger: Ledger, forwards: Forwards): Claimant<Forward> {
  const refusedEdits = new LRUCache<string, BerthError>({ max: 10_000, ttl: editRestMs });
  return {
    kind: forwardKind,
    order: ({ metadata: { namespace, name }, spec }) =>
      forwardOrder({ namespace: namespace!, name }, parseSpec("Forward", spec)),
    async claim(order: ClaimOrder): Promise<Grant> {
      const key = `${claimKey(order)} ${JSON.stringify([order.owner, order.requests, order.route])}`;
      const refusal: BerthError | undefined = refusedEdits.get(key);
      if (refusal) throw refusal;
      try {
        return await forwards.add(order);
      } catch (error) {
        if (error instanceof BerthError && ledger.view.claim(order)?.state === "live")
          refusedEdits.set(key, error);
        throw error;
      }
    },
    async report(_, claim) {
      const { ready, reason, message, port, addresses, endpoint, nodePort } = await forwards.report(claim);
      return {
        readiness: { ready, reason, message },
        fields: { port, addresses: endpoint && addresses, endpoint, nodePort },
      };
    },
    noFields: { port: undefined, addresses: undefined, endpoint: undefined, nodePort: undefined },
    shown: ({ status }) => (status?.port === undefined ? undefined : [[status.port]]),
  };
}

/** Fulfils Forward resources, and mends the back ends of all forwards. */
export const forwardsFeature: Feature<GitFlags> = {
  name: "forwards",
  addFlags: addGitFlags,
  start(context) {
    const { ledger, connection, flags, log, dryRun } = context;
    const forwards = new Forwards(ledger, { connection, credentials: flags, log, dryRun });
    forwards.maintain();
    return {
      lead(term) {
        const { queue } = new Fulfiller(context, term, claimantOf(ledger, forwards));
        forwards.onChange((claim) => claim.owner && queue.add(keyOf(claim)), term.signal);
      },
      close: () => forwards.close(),
    };
  },
};
