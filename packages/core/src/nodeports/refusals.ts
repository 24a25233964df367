// Why a Service may not have a port: the value, the cause and the way out.
import { BerthError, type ErrorCode } from "../errors/index.ts";
import { RangeSet } from "../values/index.ts";
import { freeCommonPort, freeTeamPort, hasQuota, type Seeker } from "./free.ts";
import { describeKeeping, type Keeper, type PoolKeeper } from "./keeper.ts";
import { admits } from "./objections.ts";
import { fieldOf, type ServicePorts, type Slot } from "./service.ts";
import { keeperOf } from "./standing.ts";
import type { NodePortState } from "./state.ts";

export interface Refusal {
  readonly refusal: BerthError;
}

interface Cause {
  readonly code: ErrorCode;
  /** Completes "Node port 30443 is ...". */
  readonly text: string;
  /** What to say instead to those who may not see a namespace. */
  readonly concealed?: { readonly namespace: string; readonly text: string };
}

function keptFrom(keeper: Keeper): Cause {
  const text: string = describeKeeping(keeper);
  if (keeper.kind === "Claim") {
    return {
      code: "taken",
      text,
      concealed: { namespace: keeper.namespace, text: "claimed in another namespace" },
    };
  }
  if (keeper.kind === "Pool")
    return { code: "namespace-not-allowed", text: `${text}, which does not serve this namespace` };
  if (keeper.kind === "Reservation") return { code: "reserved", text };
  const { namespace } = keeper.spec.service;
  return {
    code: "reserved",
    text,
    concealed: { namespace, text: `pinned to another Service by Pin ${keeper.name}` },
  };
}

function describePools(pools: readonly PoolKeeper[]): string {
  return pools
    .map(({ name, ports }) => `Pool ${name} (${RangeSet.parse("NodePort", ports).toString()})`)
    .join(" and ");
}

function overQuota({ name, spec }: PoolKeeper, namespace: string): string {
  return `namespace ${namespace} has used its quota of ${spec.quota} in Pool ${name}`;
}

function causeAgainst(
  state: NodePortState,
  service: ServicePorts,
  port: number,
  seeker: Seeker,
): Cause | undefined {
  const keeper: Keeper | undefined = keeperOf(state, port);
  if (keeper && !admits(state, keeper, service)) return keptFrom(keeper);
  const holder: string | undefined = state.users(port).find((key) => key !== service.key);
  if (holder) {
    const concealed = {
      namespace: state.service(holder)!.namespace,
      text: "in use by a Service of another namespace",
    };
    const kept: string = keeper ? `${describeKeeping(keeper)}, but ` : "";
    return {
      code: "taken",
      text: `${kept}in use by Service ${holder}`,
      concealed: { ...concealed, text: kept + concealed.text },
    };
  }
  if (!keeper) {
    const pools: PoolKeeper[] = state.poolsOf(service.namespace);
    const text = `outside ${describePools(pools)}, which namespace ${service.namespace} draws from`;
    return pools.length > 0 ? { code: "out-of-range", text } : undefined;
  }
  const promised: boolean = (state.openHandOver(port)?.owner ?? service.key) !== service.key;
  if (promised || seeker.lost?.has(port))
    return { code: "taken", text: `${describeKeeping(keeper)}, and on its way to another Service` };
  if (keeper.kind === "Claim" && !keeper.live)
    return { code: "unavailable", text: "being claimed at this moment" };
  if (keeper.kind !== "Pool") return undefined;
  if (keeper.spec.draining) return { code: "draining", text: `in Pool ${keeper.name}, which is draining` };
  if (!hasQuota(state, keeper, seeker))
    return { code: "quota-exceeded", text: `one too many: ${overQuota(keeper, service.namespace)}` };
  return undefined;
}

/** Whether a Service may name a port that it does not have yet. */
export function refusalOfPort(
  state: NodePortState,
  service: ServicePorts,
  slot: Slot,
  seeker: Seeker,
): Refusal | undefined {
  const value: number = slot.nodePort!;
  const cause: Cause | undefined = state.isNodePort(value)
    ? causeAgainst(state, service, value, seeker)
    : undefined;
  if (!cause) return undefined;
  const isTeam: boolean = state.poolsOf(service.namespace).length > 0;
  const free: number | undefined = (isTeam ? freeTeamPort : freeCommonPort)(state, seeker);
  const wayOut: string =
    free === undefined
      ? "No other port is free for this Service: delete one that is not needed."
      : `Use ${free}, which is free, or name no port.`;
  const say = (text: string): string => `Node port ${value} in ${fieldOf(slot)} is ${text}. ${wayOut}`;
  const { code, text, concealed } = cause;
  const details = {
    value,
    ...(concealed && { concealed: { namespace: concealed.namespace, message: say(concealed.text) } }),
  };
  return { refusal: new BerthError(code, say(text), details) };
}

/** Why a Service's exclusive pools have no port for it. */
export function refusalOfPick(state: NodePortState, slot: Slot, seeker: Seeker): Refusal {
  const pools: PoolKeeper[] = state.poolsOf(seeker.namespace);
  const limited: PoolKeeper | undefined = pools.find((pool) => !hasQuota(state, pool, seeker));
  const cause: string = limited
    ? overQuota(limited, seeker.namespace)
    : `${describePools(pools)} is exhausted`;
  const wayOut = `Delete a Service or release a claim, or ${limited ? "raise the quota" : "widen the pool"}.`;
  const message = `There is no node port for ${fieldOf(slot)}: ${cause}. ${wayOut}`;
  return {
    refusal: new BerthError(limited ? "quota-exceeded" : "exhausted", message, {
      pool: (limited ?? pools[0]!).name,
    }),
  };
}
