// Which keeper has its way where several name one port, or one field of a Service.
import { fitOf, isMisfit } from "./fit.ts";
import type { ClaimKeeper, Keeper, PinKeeper } from "./keeper.ts";
import { areTwins, isHealthCheck, type Policy, type ServicePorts, type Slot } from "./service.ts";
import type { NodePortState } from "./state.ts";

/** A number that a pin or claim gives one field. */
export interface Wish {
  readonly port: number;
  readonly keeper: PinKeeper | ClaimKeeper;
}

export interface Wishes {
  readonly ports: ReadonlyMap<Slot, Wish>;
  readonly policy?: { readonly value: Policy; readonly keeper: PinKeeper } | undefined;
}

const strength = { Always: 0, AutoAssigned: 1, Never: 2 } as const;

function olderFirst(a: Keeper, b: Keeper): number {
  const [first, second] = [a, b].map((each) => (each.kind === "Pin" ? each.createdAt : Infinity)) as [
    number,
    number,
  ];
  if (first !== second) return first < second ? -1 : 1;
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

/** Whether a claim lets a Service have its port. */
export function claimAdmits(claim: ClaimKeeper, service: string): boolean {
  return claim.service ? claim.service === service : service.startsWith(`${claim.namespace}/`);
}

/** Lower stands. Whoever already holds a port keeps it; after that, "nobody" outranks "this Service". */
function rank(state: NodePortState, port: number, keeper: Keeper): number {
  if (keeper.kind === "Claim") return 0;
  if (keeper.kind === "Reservation") return 2 + strength[keeper.evict];
  if (keeper.kind === "Pool") return 8;
  if (state.users(port).includes(keeper.service)) return 1;
  const service: ServicePorts | undefined = state.service(keeper.service);
  if (!service) return 7;
  return isMisfit(fitOf(keeper, service)) ? 6 : 5;
}

/** The one keeper whose rule holds for a port. */
export function keeperOf(state: NodePortState, port: number): Keeper | undefined {
  const keepers: readonly Keeper[] = state.keepersOn(port);
  if (keepers.length < 2) return keepers[0];
  const ranked: Keeper[] = keepers.toSorted(
    (a, b) => rank(state, port, a) - rank(state, port, b) || olderFirst(a, b),
  );
  const first: Keeper = ranked[0]!;
  if (first.kind !== "Claim" || !first.live) return first;
  // A namespace may pin a port that it has claimed.
  return ranked.find((each) => each.kind === "Pin" && claimAdmits(first, each.service)) ?? first;
}

const noWishes: Wishes = { ports: new Map() };

/** What a Service's pins and claims give it. Of two for one field, the one that is met stands, then the older. */
export function wishesOf(state: NodePortState, service: ServicePorts): Wishes {
  const benefactors = state.benefactors(service.key);
  if (benefactors.length === 0) return noWishes;
  const ports = new Map<Slot, Wish>();
  let policy: Wishes["policy"];
  for (const keeper of benefactors.toSorted(olderFirst)) {
    const fit = fitOf(keeper, service);
    if (isMisfit(fit) || (keeper.kind === "Claim" && !keeper.live)) continue;
    if (keeper.kind === "Pin") {
      // A health check port exists only under Local, so a pin that names one asks for that.
      const value =
        keeper.spec.externalTrafficPolicy ?? (keeper.spec.healthCheckNodePort ? "Local" : undefined);
      if (value && (!policy || (policy.value !== value && value === service.policy)))
        policy = { value, keeper };
    }
    for (const [slot, port] of fit) {
      if (!state.isNodePort(port) || keeperOf(state, port) !== keeper) continue;
      const rival: Wish | undefined = ports.get(slot);
      if (!rival || (rival.port !== port && port === slot.nodePort)) ports.set(slot, { port, keeper });
    }
  }
  for (const slot of service.slots) {
    if (isHealthCheck(slot) && policy?.value === "Cluster") ports.delete(slot);
    if (ports.has(slot)) continue;
    const twin: Slot | undefined = service.slots.find((other) => ports.has(other) && areTwins(slot, other));
    if (twin) ports.set(slot, ports.get(twin)!);
  }
  return { ports, policy };
}
