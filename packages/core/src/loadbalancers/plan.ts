// Which addresses a Service should hold.
import {
  type ClaimPlan,
  type Entry,
  type Family,
  familyOfText,
  type KnownPool,
  type Need,
  type Obstacle,
  poolNameOf,
  withSeen,
} from "../owners/index.ts";
import { needOfAddress, needOfFamily } from "./needs.ts";
import { servesClass, type Situation } from "./observe.ts";
import { announcerOf, readsRequest } from "./publication.ts";
import { requestedPool } from "./requests.ts";
import { isEligible, loadBalancerClass } from "./service.ts";
import { clashAt, hasBrokenAway } from "./sharers.ts";

export interface ServicePlan extends ClaimPlan {
  readonly situation: Situation;
  /** Whether Berth says which addresses it has. If not, Berth only records them. */
  readonly served: boolean;
  /** Addresses that it holds, but must not be reached at. */
  readonly withheld: readonly string[];
}

function givenBefore({ before }: Situation): string[] {
  return before.flatMap(({ value, given }) => (given ? [value] : []));
}

/** A holder is served by its pool even when the pool's selectors have stopped matching it. */
function isServed(situation: Situation): boolean {
  const { service, pin, pools, catalog } = situation;
  const homes = givenBefore(situation).flatMap((address) => catalog.poolOf("Address", address) ?? []);
  return pin !== undefined || pools.length > 0 || homes.some((pool) => servesClass(pool, service));
}

/** Of addresses that a served Service has without a claim, those that another allocator must have chosen. */
export function foreignAddresses(situation: Situation, unclaimed: readonly string[]): string[] {
  const { shown, request, pin } = situation;
  if (pin?.nodeAddresses || !isServed(situation)) return [];
  return unclaimed.filter(
    (address) => shown.includes(address) && !(pin ?? request).addresses.includes(address),
  );
}

/** A Service that names another pool than it did, and has an address from outside that one, moves. */
function isLeavingPool({ service, catalog, before }: Situation, address: string): boolean {
  const named: KnownPool | undefined = catalog.pool(requestedPool(service));
  const entry: Entry | undefined = before.find(({ value, given }) => given && value === address);
  if (!named || !entry) return false;
  return entry.pool !== named.name && catalog.poolOf("Address", address) !== named;
}

function entriesFor(situation: Situation, addresses: readonly string[]): Entry[] {
  const { service, owner, catalog, before, pin } = situation;
  const given: Entry[] = addresses.map((value) => {
    // Counted under the pool that the Service names, so that an edit of pools is never taken for a wish to move.
    const named = pin || isLeavingPool(situation, value) ? undefined : catalog.pool(requestedPool(service));
    const pool: string = named?.name ?? poolNameOf({ type: "Address", value }, catalog, before);
    return { pool, type: "Address", value, given: true };
  });
  return withSeen(given, owner.inUse, catalog, before);
}

/** What Berth gave stays with the Service until its type changes, or something else gives it other addresses. */
function planUnserved(situation: Situation, obstacle?: Obstacle): ServicePlan {
  const { service, owner, shown } = situation;
  const stays = (address: string): boolean =>
    isEligible(service) && (shown.length === 0 || shown.includes(address));
  const keep: Entry[] = entriesFor(situation, givenBefore(situation).filter(stays));
  if (service.spec?.loadBalancerClass === loadBalancerClass && shown.length === 0) {
    const message =
      "No pool serves the Service. Add an Address pool with loadBalancer that selects it, or a Pin.";
    obstacle ??= { reason: "NoPool", message };
  }
  return { owner, keep, obstacle, situation, served: false, withheld: [] };
}

interface Wish {
  /** What it has and goes on having. */
  readonly staying: readonly string[];
  readonly lacking: readonly (Need | Obstacle)[];
}

function wishOf(situation: Situation, has: readonly string[], broken: readonly string[]): Wish {
  const { service, pin, request, shown } = situation;
  const named: readonly string[] = (pin ?? request).addresses;
  const met: string[] = named.filter(
    (address) => !broken.includes(address) && (has.includes(address) || shown.includes(address)),
  );
  const lacking = named
    .filter((address) => !met.includes(address))
    .map((address) => needOfAddress(situation, address));
  // Berth cannot add a family to a request that the announcer reads from the user's own field.
  if (pin || (named.length > 0 && readsRequest(announcerOf(situation, named), request)))
    return { staying: met, lacking };

  const open: Family[] = familiesOf(situation).filter(
    (family) => !named.some((address) => familyOfText(address) === family),
  );
  const others: string[] = has.filter(
    (address) =>
      open.includes(familyOfText(address)) && !broken.includes(address) && !isLeavingPool(situation, address),
  );
  const staying: string[] = [...met, ...others];
  const wanted = open
    .filter((family) => !others.some((address) => familyOfText(address) === family))
    .map((family) => needOfFamily(situation, family));
  if (service.spec?.ipFamilyPolicy !== "PreferDualStack")
    return { staying, lacking: [...lacking, ...wanted] };

  const possible: Need[] = wanted.flatMap((need) => ("options" in need ? [{ ...need, optional: true }] : []));
  const getsNothing: boolean = staying.length + lacking.length + possible.length === 0;
  return { staying, lacking: getsNothing ? wanted : [...lacking, ...possible] };
}

function familiesOf({ service }: Situation): readonly Family[] {
  return (service.spec?.ipFamilies as readonly Family[] | undefined) ?? ["IPv4"];
}

/** What Berth gave it and, in each family where Berth gave nothing, what it came with. */
function addressesHeld(situation: Situation): string[] {
  const given: string[] = givenBefore(situation);
  const isOpen = (family: Family): boolean => !given.some((address) => familyOfText(address) === family);
  const cameWith: readonly string[] = situation.pin ? [] : situation.shown;
  return [...given, ...cameWith.filter((address) => isOpen(familyOfText(address)))];
}

function requestProblem(situation: Situation): Obstacle | undefined {
  const { request, pin } = situation;
  if (request.problem) return { reason: "Invalid", message: request.problem.message };
  const stray = pin
    ? undefined
    : request.addresses.find((address) => !familiesOf(situation).includes(familyOfText(address)));
  if (stray === undefined) return undefined;
  const message = `${request.fields[0]} asks for ${stray}, and the Service has no ${familyOfText(stray)}. Change it, or spec.ipFamilies.`;
  return { reason: "Invalid", message };
}

export function planService(situation: Situation): ServicePlan {
  if (!isServed(situation)) return planUnserved(situation);
  const { service, owner, view, pin, surroundings } = situation;
  const has: string[] = addressesHeld(situation);
  const hostname = service.status?.loadBalancer?.ingress?.find((entry) => entry.hostname)?.hostname;
  if (hostname && !pin && has.length === 0) {
    const message = `Another allocator has given the Service the host name ${hostname}. Stop it and clear the status, or keep Berth's pools from selecting the Service.`;
    return planUnserved(situation, { reason: "OtherAllocator", message });
  }

  const withheld: string[] = has.filter((address) => hasBrokenAway(situation, address));
  const formerShare = withheld.length > 0 ? view.claim(owner.id)?.share : undefined;
  const asItIs: ServicePlan = {
    owner,
    keep: entriesFor(situation, has),
    formerShare,
    situation,
    served: true,
    withheld,
  };
  const problem: Obstacle | undefined = requestProblem(situation);
  if (problem || service.metadata.deletionTimestamp) return { ...asItIs, obstacle: problem };

  const { staying, lacking } = wishOf(situation, has, withheld);
  const obstacle = lacking.find((need) => "reason" in need);
  if (obstacle) return { ...asItIs, obstacle };
  const keep: Entry[] = entriesFor(situation, staying);
  if (lacking.length === 0) {
    const clash: Obstacle | undefined = staying.map((address) => clashAt(situation, address)).find(Boolean);
    return { ...asItIs, keep, formerShare: undefined, obstacle: clash };
  }
  const needs: Need[] = lacking.filter((need) => "options" in need);
  const namespaceLabels = surroundings.namespaceLabels(owner.id.namespace);
  return {
    ...asItIs,
    keep: entriesFor(situation, [...new Set([...has, ...staying])]),
    growth: {
      keep: keep.filter(({ value }) => !withheld.includes(value)),
      needs,
      namespaceLabels,
      mode: pin && "assign",
    },
  };
}
