// What must be true of the cluster and the ledger once the faults have ended and the controller has caught up.
import { isDeepStrictEqual } from "node:util";
import { claimKey, type ClaimKind, type ClaimRecord, type LedgerView } from "@berth/core/ledger";
import { configMaps, discoveries, keyOf, pools, type Service, services } from "@berth/kube/objects";
import { pause } from "@berth/kube/queue";
import { readyCondition } from "@berth/kube/status";
import { nodePortsOf } from "@berth/testing/builders";
import type { Breach } from "./breaches.ts";
import { handWritten, reservedPort, type Stage } from "./stage.ts";
import { sortOf, sorts, tenantNamespace, type Tenants } from "./tenants.ts";

const claimKinds: readonly ClaimKind[] = ["Claim", "Forward", "Service", "Node"];
const idleMs = 1200;

function valuesOf({ allocations }: ClaimRecord): (number | string)[] {
  return allocations.flatMap(({ values }) => values);
}

/** Each object has its values and the ledger agrees; no claim outlives its object. */
async function* checkOwners({ plane }: Stage, claims: readonly ClaimRecord[]): AsyncIterable<Breach> {
  const owned = new Map(claims.filter(({ owner }) => owner).map((claim) => [claim.owner, claim]));
  for (const own of sorts.filter(({ isClaimed }) => isClaimed)) {
    for (const object of (await plane.connection.list(own.kind)).filter((each) => sortOf(each) === own)) {
      const { uid, name, deletionTimestamp } = object.metadata;
      const [title, shown, claim] = [`${own.kind.kind} ${name}`, own.valuesOf(object), owned.get(uid)];
      owned.delete(uid);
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
  const isHold = ({ metadata }: Service): boolean => metadata.namespace === "berth-system";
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
    if (port && !pinned.has(port)) yield { promise: 6, message: `Node port ${port} is held for nobody.` };
  }
}

async function* checkForwards(
  { plane }: Stage,
  view: LedgerView,
  { httpForwards }: Tenants,
): AsyncIterable<Breach> {
  for (const [name, port] of httpForwards) {
    const claim: ClaimRecord | undefined = view.claim({ kind: "Forward", namespace: tenantNamespace, name });
    if (!claim || valuesOf(claim)[0] !== port)
      yield { promise: 2, message: `Forward ${name} lost its port ${port}.` };
  }
  const routes = [...view.claims({ kind: "Forward" })].map((claim) => [
    valuesOf(claim)[0],
    `${tenantNamespace}/database:5432`,
  ]);
  const wanted: unknown = { ...Object.fromEntries(routes), ...handWritten };
  const { data } = (await plane.connection.get(configMaps, { namespace: "ingress", name: "tcp" }))!;
  if (!isDeepStrictEqual(data, wanted)) {
    yield {
      promise: 2,
      message: `The ingress has ${JSON.stringify(data)}, and not ${JSON.stringify(wanted)}.`,
    };
  }
}

async function* checkReadiness({ plane: { connection } }: Stage): AsyncIterable<Breach> {
  for (const object of [...(await connection.list(pools)), ...(await connection.list(discoveries))]) {
    const ready = readyCondition(object);
    if (ready?.status !== "True" || ready.observedGeneration !== object.metadata.generation) {
      yield { promise: 0, message: `${object.kind} ${object.metadata.name} is not Ready: ${ready?.message}` };
    }
  }
}

export async function checkSettled(stage: Stage, tenants: Tenants): Promise<Breach[]> {
  const view: LedgerView = await stage.ledger();
  const claims: ClaimRecord[] = claimKinds.flatMap((kind) => [...view.claims({ kind })]);
  const breaches: Breach[] = [
    ...claims
      .filter(({ state }) => state !== "live")
      .map((claim): Breach => ({ promise: 3, message: `${claimKey(claim)} is still ${claim.state}.` })),
    ...checkValues(claims, await stage.plane.connection.list(services), tenants.pinned),
  ];
  for (const check of [
    checkOwners(stage, claims),
    checkForwards(stage, view, tenants),
    checkReadiness(stage),
  ]) {
    for await (const breach of check) breaches.push(breach);
  }
  return breaches;
}

/** A second pass writes nothing. */
export async function checkIdle({ proxies }: Stage): Promise<Breach[]> {
  for (const { requests } of proxies) requests.length = 0;
  await pause(idleMs);
  return proxies
    .flatMap(({ writes }) => writes)
    .filter(({ path }) => !/\/leases\/|reviews\?/.test(path))
    .map(({ method, path }) => ({
      promise: 5,
      message: `With nothing to do, Berth sent ${method} ${path}.`,
    }));
}
