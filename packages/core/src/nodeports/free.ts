// Finds ports that are known to be free.
import type { PoolKeeper } from "./keeper.ts";
import type { PortRange } from "./range.ts";
import { keeperOf } from "./standing.ts";
import type { NodePortState } from "./state.ts";

/** Who needs a port. */
export interface Seeker {
  /** The same key starts at the same place, so a plan is repeatable and different Services rarely collide. */
  readonly key: string;
  readonly namespace: string;
  /** Ports that it has already picked. */
  readonly picked: ReadonlySet<number>;
  /** Ports that are its own to give up or take: they are tried first, and do not count against its quota. */
  readonly own: readonly number[];
  /** Ports that it has tried for and lost. */
  readonly lost?: ReadonlySet<number> | undefined;
}

function startOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

function search({ first, last }: PortRange, key: string, fits: (at: number) => boolean): number | undefined {
  const size: number = last - first + 1;
  const start: number = startOf(key);
  for (let step = 0; step < size; step++) {
    const at: number = first + ((start + step) % size);
    if (fits(at)) return at;
  }
  return undefined;
}

function isVacant(state: NodePortState, { picked, lost }: Seeker, port: number): boolean {
  if (lost?.has(port)) return false;
  return (
    state.users(port).length === 0 && !picked.has(port) && !state.openHandOver(port) && !state.avoid(port)
  );
}

/** A pool's ports that count against a namespace's quota: on its Services, claimed by it, or on their way to it. */
function drawnBy(state: NodePortState, pool: PoolKeeper, namespace: string): number[] {
  const isOurs = (key: string | undefined): boolean => key?.startsWith(`${namespace}/`) ?? false;
  return pool.ports.filter(
    (port) =>
      state.users(port).some(isOurs) ||
      isOurs(state.openHandOver(port)?.owner) ||
      state.keepersOn(port).some((keeper) => keeper.namespace === namespace),
  );
}

/** Whether the seeker's namespace may have one more of the pool's ports. */
export function hasQuota(
  state: NodePortState,
  pool: PoolKeeper,
  { namespace, picked, own }: Seeker,
): boolean {
  if (pool.spec.quota === undefined) return true;
  const drawn = new Set(drawnBy(state, pool, namespace).filter((port) => !own.includes(port)));
  for (const port of picked) if (state.keepersOn(port).includes(pool)) drawn.add(port);
  return drawn.size < pool.spec.quota;
}

/** A port from the exclusive pools of the seeker's namespace. */
export function freeTeamPort(state: NodePortState, seeker: Seeker): number | undefined {
  for (const pool of state.poolsOf(seeker.namespace)) {
    const isPools = (port: number): boolean => state.isNodePort(port) && keeperOf(state, port) === pool;
    if (!hasQuota(state, pool, seeker)) continue;
    const own: number | undefined = seeker.own.find((port) => isPools(port) && !seeker.picked.has(port));
    if (own !== undefined) return own;
    // A held port is certain to be free; another only looks so.
    for (const held of [true, false]) {
      const index: number | undefined = search(
        { first: 0, last: pool.autoPorts.length - 1 },
        seeker.key,
        (at) => {
          const port: number = pool.autoPorts[at]!;
          return state.isHeld(port) === held && isPools(port) && isVacant(state, seeker, port);
        },
      );
      if (index !== undefined) return pool.autoPorts[index];
    }
  }
  return undefined;
}

/** A port that nobody has or keeps. Like the API server, it leaves the low band, which manifests favour, for last. */
export function freeCommonPort(state: NodePortState, seeker: Seeker): number | undefined {
  const { first, last } = state.assumedRange;
  const band: number = Math.min(Math.max(16, (last - first + 1) >> 5), 128, last - first + 1);
  const isUnkept = (port: number): boolean => state.keepersOn(port).length === 0 && state.isNodePort(port);
  const fits = (port: number): boolean =>
    isUnkept(port) && !state.isHeld(port) && isVacant(state, seeker, port);
  return (
    seeker.own.find((port) => isUnkept(port) && !seeker.picked.has(port)) ??
    search({ first: first + band, last }, seeker.key, fits) ??
    search({ first, last: first + band - 1 }, seeker.key, fits)
  );
}
