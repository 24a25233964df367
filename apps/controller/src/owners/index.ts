import { isDeepStrictEqual } from "node:util";
import { BerthError } from "@berth/core/errors";
import { Catalog } from "@berth/core/owners";
import type { Pool } from "@berth/core/resources";
import type { Context, Feature, Term } from "../feature.ts";
import { LoadBalancers } from "../loadbalancers/load-balancers.ts";
import { PodCidrs } from "../podcidrs/pod-cidrs.ts";
import { ServiceRanges } from "./service-ranges.ts";

type Adopt = (pool: Pool) => Promise<void>;

function lead(context: Context, term: Term): Adopt {
  const { ledger } = context;
  const ranges = new ServiceRanges(context, term);
  const podCidrs = new PodCidrs(context, term);
  const loadBalancers = new LoadBalancers(context, term, podCidrs.keeper);

  let known: unknown;
  const configure = (): void => {
    const { pools, pins } = Catalog.of(ledger.view.configuration);
    // Most changes are to node ports, and must not cost a pass over every Service and Node.
    const relevant: unknown = [pools, pins].map((list) => list.map(({ name, spec }) => [name, spec]));
    if (isDeepStrictEqual(relevant, known)) return;
    known = relevant;
    if (pools.length > 0) {
      ranges.follow();
      podCidrs.keeper.open();
    }
    podCidrs.keeper.revisitAll();
    loadBalancers.reconfigure();
  };
  term.signal.addEventListener(
    "abort",
    ledger.subscribe(({ configuration }) => configuration && configure()),
  );
  configure();

  return async ({ metadata: { name }, spec }) => {
    const { configuration } = ledger.view;
    const candidate = {
      ...configuration,
      pools: [{ name, spec }, ...configuration.pools.filter((pool) => pool.name !== name)],
    };
    await ranges.reserve();
    await podCidrs.keeper.adoptAll(candidate);
    if (spec.type === "Address") await loadBalancers.keeper.adoptAll(candidate);
  };
}

/**
 * Load-balancer addresses and pod CIDRs. They are one feature because a pool of either kind must first learn what
 * Services and Nodes use of it.
 */
export const addressesFeature: Feature = {
  name: "addresses",
  start(context) {
    let leading: { readonly term: Term; readonly adopt: Adopt } | undefined;
    context.poolAdmissions.push(async (pool) => {
      if (pool.spec.type !== "Address" && pool.spec.type !== "Subnet") return undefined;
      if (!leading || leading.term.signal.aborted)
        throw new BerthError("unavailable", "Addresses are not yet being kept.");
      await leading.adopt(pool);
      return undefined;
    });
    return {
      lead(term) {
        leading = { term, adopt: lead(context, term) };
      },
    };
  },
};
