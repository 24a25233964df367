// Where a Service can get an address that it lacks.
import type { Request } from "../ledger/index.ts";
import {
  type Family,
  familyOfText,
  type KnownPool,
  type Need,
  type Obstacle,
  requestFor,
} from "../owners/index.ts";
import { dialects } from "./announcers.ts";
import type { Situation } from "./observe.ts";
import { rememberedAddresses, requestedPool } from "./requests.ts";
import { addressesToJoin, clashAt } from "./sharers.ts";
import { sharingAnnotations } from "./sharing.ts";

function exactly(pool: KnownPool | undefined, value: string): Request {
  return requestFor({ pool: pool?.name ?? "", type: "Address", value, given: true });
}

/** The pools that the Service may draw from, or why there is none. */
function openPools({ service, pools, catalog }: Situation): readonly KnownPool[] | Obstacle {
  const named: string | undefined = requestedPool(service);
  const open: readonly KnownPool[] = pools.filter(({ name }) => named === undefined || name === named);
  if (named !== undefined && open.length === 0) {
    const cause: string = catalog.pool(named) ? "which does not serve it" : "which does not exist";
    const message = `The Service asks for pool ${named}, ${cause}. Change the annotation, or the pool.`;
    return { reason: "NoPool", message };
  }
  const keys: string[] = sharingAnnotations(service);
  for (const { name, spec } of keys.length > 0 ? open : []) {
    const announcer = spec.loadBalancer?.announcer ?? "None";
    const read: readonly string[] = announcer === "None" ? [] : dialects[announcer].sharingKey;
    if (read.length === 0 || read.some((key) => keys.includes(key))) continue;
    const message = `${announcer} announces pool ${name}, and does not read ${keys[0]}. Put the sharing key in ${read[0]}.`;
    return { reason: "Invalid", message };
  }
  return open;
}

/** For an address that the Service or its pin names. A pinned one needs no pool. */
export function needOfAddress(situation: Situation, address: string): Need | Obstacle {
  const home: KnownPool | undefined = situation.catalog.poolOf("Address", address);
  if (!situation.pin) {
    const pools = openPools(situation);
    if ("reason" in pools) return pools;
    if (!home || !pools.includes(home)) {
      const cause: string = home ? `is in pool ${home.name}, which it may not draw from` : "is in no pool";
      const message = `The Service asks for ${address}, which ${cause}. Ask for another address, or pin this one.`;
      return { reason: "OutOfRange", message };
    }
  }
  const clash: Obstacle | undefined = situation.owner.share && clashAt(situation, address);
  return clash ?? { options: [exactly(home, address)] };
}

/** For any address of a family: the one that its annotation remembers, a sharer's, or the next of a pool. */
export function needOfFamily(situation: Situation, family: Family): Need | Obstacle {
  const open = openPools(situation);
  if ("reason" in open) return open;
  const pools: KnownPool[] = open.filter(({ families }) => families.includes(family));
  if (pools.length === 0) {
    const message = `No pool that serves the Service has ${family} addresses. Add a range, or change its ipFamilies.`;
    return { reason: "NoPool", message };
  }
  const remembered: string[] = rememberedAddresses(situation.service);
  const preferred: Request[] = [
    ...remembered.filter((address) => !clashAt(situation, address)),
    ...addressesToJoin(situation),
  ]
    .filter((address) => familyOfText(address) === family)
    .flatMap((address) => {
      const home: KnownPool | undefined = situation.catalog.poolOf("Address", address);
      return home && pools.includes(home) ? [exactly(home, address)] : [];
    });
  return { options: [...preferred, ...pools.map(({ name }) => ({ pool: name, family }))] };
}
