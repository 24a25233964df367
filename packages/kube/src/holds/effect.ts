import { BerthError } from "@berth/core/errors";
import {
  claimKey,
  type ClaimRecord,
  type Configuration,
  type Effect,
  type LedgerReader,
  type LedgerView,
} from "@berth/core/ledger";
import { poolValues } from "@berth/core/resources";
import { rangeOf, RangeSet } from "@berth/core/values";
import type { KubeError } from "../connection/index.ts";
import { keep, openHandOver } from "./draft.ts";
import type { Holds } from "./holds.ts";
import { isAllocated } from "./writer.ts";

const exclusivePorts = new WeakMap<Configuration, RangeSet>();

function isExclusive({ configuration }: LedgerView, port: number): boolean {
  if (!exclusivePorts.has(configuration)) {
    const ranges = configuration.pools.flatMap(({ spec }) => (spec.exclusive ? poolValues(spec).ranges : []));
    exclusivePorts.set(configuration, RangeSet.of(ranges));
  }
  return exclusivePorts.get(configuration)!.contains(rangeOf("NodePort", port));
}

/** Whether a port stays held when its claim goes. */
function isKeptAnyway(view: LedgerView, port: number): boolean {
  return (
    isExclusive(view, port) ||
    view.holders("NodePort", port).some(({ by }) => by === "reservation" || by === "pin")
  );
}

function nodePortsOf({ allocations }: ClaimRecord): number[] {
  return allocations.flatMap(({ type, values }) => (type === "NodePort" ? (values as number[]) : []));
}

function refusalOf(value: number, cause?: KubeError): BerthError {
  if (cause && !isAllocated(cause)) {
    const message = `The cluster refuses node port ${value}: ${cause.causes[0]?.message}. Correct the pool's ranges.`;
    return new BerthError("out-of-range", message, { value });
  }
  return new BerthError("taken", `A Service has just taken node port ${value}. Ask for another.`, { value });
}

async function sync(
  holds: Holds,
  claims: readonly ClaimRecord[],
  ledger: LedgerReader,
): Promise<Map<string, BerthError>> {
  const owners = new Map(claims.flatMap((claim) => nodePortsOf(claim).map((port) => [port, claim] as const)));
  const handedOver = new Set<number>();
  const refused = await holds.edit(owners.keys(), (draft, port) => {
    const claim: ClaimRecord = owners.get(port)!;
    const current: ClaimRecord | undefined = ledger.view.claim(claim);
    handedOver.delete(port);
    // Another process has finished this step, and the port may since have gone to its Service or a new claim.
    if (current?.revision !== claim.revision || current.state !== claim.state) return;
    draft.stamp = true;
    if (claim.state === "removing") {
      if (!isKeptAnyway(ledger.view, port)) draft.ports.delete(port);
    } else if (openHandOver(draft, port)) handedOver.add(port);
    else keep(draft, port);
  });
  const refusals = new Map<string, BerthError>();
  for (const port of [...handedOver, ...refused.keys()]) {
    const claim: ClaimRecord = owners.get(port)!;
    if (claim.state === "pending") refusals.set(claimKey(claim), refusalOf(port, refused.get(port)));
  }
  return refusals;
}

/** Holds a claim's node ports before it is acknowledged, and lets them go before they are given out again. */
export function holdEffect(holds: Holds): Effect {
  return {
    lane: ({ allocations }) => (allocations.some(({ type }) => type === "NodePort") ? "holds" : undefined),
    sync: (claims, ledger) => sync(holds, claims, ledger),
  };
}
