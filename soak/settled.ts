// What must be true of the cluster and the ledger once the faults have ended and the controller has caught up.
import { isDeepStrictEqual } from "node:util";
import { claimKey, type ClaimKind, type ClaimRecord, type LedgerView } from "@berth/core/ledger";
import { discoveries, keyOf, pins, pools, type Service, services } from "@berth/kube/objects";
import { pause } from "@berth/kube/queue";
import { readyCondition } from "@berth/kube/status";
import { nodePortsOf } from "@berth/testing/builders";
import type { Breach } from "./breaches.ts";
import { sortOf, sorts, targetOf, tenantNamespace } from "./sorts.ts";
import { reservedPort, type Stage, teamNamespace, teamPorts } from "./stage.ts";
import type { Tenants } from "./tenants.ts";

const claimKinds: readonly ClaimKind[] = ["Claim", "Forward", "Service", "Node"];
const idleMs = 1200;

const isHold = ({ metadata }: Service): boolean => metadata.namespace === "berth-system";

function valuesOf({ allocations }: ClaimRecord): (number | string)[] {
  return allocations.flatMap(({ values }) => values);
}

/** Each object has its values and the ledger agrees; no claim outlives its object. */
async function* checkOwners({ plane }: Stage, claims: readonly ClaimRecord[]): AsyncIterable<Breach> {
  const owned = new Map(claims.filter(({ owner }) => owner).map((claim) => [claim.owner, claim]));
  for (const own of sorts.filter(({ isClaimed }) => isClaimed)) {
    for (const object of await plane.connection.list(own.kind)) {
      const { uid, name, deletionTimestamp } = object.metadata;
      const [title, shown, claim] = [`${own.kind.kind} ${name}`, own.valuesOf(object), owned.get(uid)];
      owned.delete(uid);
      if (sortOf(object) !== own) continue;
      if (deletionTimestamp) yield { promise: 0, message: `${title} is still being deleted.` };
      else if (shown.length === 0) yield { promise: 0, message: `${title} has no values.` };
      else if (!claim || !isDeepStrictEqual(shown, valuesOf(claim))) {
        yield {
          promise: 6,
          message: `${title} shows ${shown.join(", ")}, and the ledger has ${JSON.stringify(claim)}.`,
        };
      }
    }
  }
  for (const claim of owned.values())
    yield { promise: 6, message: `${claimKey(claim)} outlived its object.` };
}

/** The pools' ranges do not meet, so a value means the same thing whatever its type. */
function* checkValues(
  claims: readonly ClaimRecord[],
  all: readonly Service[],
  pinned: ReadonlySet<number>,
): Iterable<Breach> {
  const holders = new Map<number | string, string>([[reservedPort, "the reservation"]]);
  const holdings: (readonly [number | string | undefined, string])[] = [
    ...claims.flatMap((claim) => valuesOf(claim).map((value) => [value, claimKey(claim)] as const)),
    ...all
      .filter((each) => !isHold(each))
      .flatMap((each) => nodePortsOf(each).map((port) => [port, `Service ${keyOf(each.metadata)}`] as const)),
  ];
  for (const [value, holder] of holdings) {
    if (value === undefined) continue;
    if (holders.has(value))
      yield { promise: 1, message: `${holders.get(value)} and ${holder} both have ${value}.` };
    holders.set(value, holder);
  }

  const held = new Set(all.filter(isHold).flatMap(nodePortsOf));
  const claimed = claims
    .flatMap(({ allocations }) => allocations)
    .flatMap(({ type, values }) => (type === "NodePort" ? values : []));
  for (const port of [reservedPort, ...claimed]) {
    if (!held.delete(port as number))
      yield { promise: 2, message: `Node port ${port} of ${holders.get(port)} is not held.` };
  }
  for (const port of held) {
    if (port && !pinned.has(port) && !teamPorts.includes(port))
      yield { promise: 6, message: `Node port ${port} is held for nobody.` };
  }
}

/** The team's Services have ports of its pool, and nobody else has or can get one. */
async function* checkTeam(stage: Stage, all: readonly Service[]): AsyncIterable<Breach> {
  for (const each of all.filter((one) => !isHold(one))) {
    const isMember: boolean = each.metadata.namespace === teamNamespace;
    for (const port of nodePortsOf(each)) {
      if (port && teamPorts.includes(port) !== isMember)
        yield {
          promise: 5,
          message: `Service ${keyOf(each.metadata)} is left on ${port}, on the wrong side of the team's pool.`,
        };
    }
  }
  const taken = new Set(all.flatMap(nodePortsOf));
  for (const port of teamPorts.filter((each) => !taken.has(each))) {
    if (await stage.isFree(port)) yield { promise: 7, message: `The team's free port ${port} is not held.` };
  }
}

async function* checkForwards(
  { backEnds }: Stage,
  view: LedgerView,
  { httpForwards }: Tenants,
): AsyncIterable<Breach> {
  for (const [name, port] of httpForwards) {
    const claim: ClaimRecord | undefined = view.claim({ kind: "Forward", namespace: tenantNamespace, name });
    if (!claim || valuesOf(claim)[0] !== port)
      yield { promise: 2, message: `Forward ${name} lost its port ${port}.` };
  }
  const forwards: ClaimRecord[] = [...view.claims({ kind: "Forward" })];
  for (const [pool, backEnd] of Object.entries(backEnds)) {
    const wanted = new Set(backEnd.handWritten);
    for (const claim of forwards.filter(({ allocations }) => allocations[0]!.pool === pool)) {
      for (const line of backEnd.linesOf(valuesOf(claim)[0] as number, targetOf(claim.name)))
        wanted.add(line);
    }
    for (const line of await backEnd.read()) {
      if (!wanted.delete(line)) yield { promise: 6, message: `On ${pool}, ${line} belongs to nobody.` };
    }
    for (const line of wanted) yield { promise: 2, message: `On ${pool}, there is no ${line}.` };
  }
}

async function* checkReadiness(stage: Stage): AsyncIterable<Breach> {
  const { connection } = stage.plane;
  for (const object of [
    ...(await connection.list(pools)),
    ...(await connection.list(pins)),
    ...(await connection.list(discoveries)),
  ]) {
    const ready = readyCondition(object);
    const awaited: string | undefined = /last attempt failed: .*?(30\d{3})/.exec(ready?.message ?? "")?.[1];
    if (awaited && (await stage.isStranded(Number(awaited)))) continue;
    if (ready?.status !== "True" || ready.observedGeneration !== object.metadata.generation) {
      yield { promise: 0, message: `${object.kind} ${object.metadata.name} is not Ready: ${ready?.message}` };
    }
  }
}

export async function checkSettled(stage: Stage, tenants: Tenants): Promise<Breach[]> {
  const view: LedgerView = await stage.ledger();
  const claims: ClaimRecord[] = claimKinds.flatMap((kind) => [...view.claims({ kind })]);
  const all: Service[] = await stage.plane.connection.list(services);
  const breaches: Breach[] = [
    ...claims
      .filter(({ state }) => state !== "live")
      .map((claim): Breach => ({ promise: 3, message: `${claimKey(claim)} is still ${claim.state}.` })),
    ...checkValues(claims, all, tenants.pinned),
  ];
  for (const check of [
    checkOwners(stage, claims),
    checkTeam(stage, all),
    checkForwards(stage, view, tenants),
    checkReadiness(stage),
  ]) {
    for await (const breach of check) breaches.push(breach);
  }
  return breaches;
}

/** A second pass writes nothing. */
export async function checkIdle({ proxies, repository }: Stage): Promise<Breach[]> {
  const commits: number = (await repository.subjects()).length;
  for (const { requests } of proxies) requests.length = 0;
  await pause(idleMs);
  const requests: string[] = proxies
    .flatMap(({ writes }) => writes)
    .filter(({ path }) => !/\/leases\/|reviews\?/.test(path))
    .map(({ method, path }) => `${method} ${path}`);
  const pushed: string[] = (await repository.subjects())
    .slice(0, -commits)
    .map((subject) => `the commit "${subject}"`);
  return [...requests, ...pushed].map((write) => ({
    promise: 5,
    message: `With nothing to do, Berth sent ${write}.`,
  }));
}
