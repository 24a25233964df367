// Checks a recorded history of calls against the ledger's promises. It shares no logic with the ledger.
import type { ClaimRequest } from "@berth/core/resources";

export interface Held {
  readonly pool: string;
  readonly values: readonly (number | string)[];
}

/** `unknown`: no answer, or one that says to try again. The call may take effect at any later time, or never. */
export type Answer =
  | {
      readonly is: "held";
      readonly allocations: readonly Held[];
      readonly created?: boolean;
      readonly expiresAt?: number;
    }
  | { readonly is: "absent" | "released" | "unknown" }
  | { readonly is: "refused"; readonly code: string };

/** One call. All claims of one name have the same requests. Times are milliseconds since 1970. */
export interface Call {
  readonly op: "claim" | "get" | "release";
  readonly name: string;
  readonly requests?: readonly ClaimRequest[];
  readonly start: number;
  readonly end: number;
  readonly answer: Answer;
}

export interface Violation {
  readonly kind: "two-holders" | "lost" | "changed" | "half-claim" | "unclaimed";
  readonly message: string;
}

/** An answer that showed values held, and the time before which nothing can have freed them. */
interface Sighting {
  readonly call: Call;
  readonly allocations: readonly Held[];
  readonly until: number;
}

/** How far the servers' clocks may run ahead of the recorder's. */
const clockSlackMs = 250;

function groupBy<T>(items: Iterable<readonly [string, T]>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [key, item] of items) {
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function latestEffect({ answer, end }: Call): number {
  return answer.is === "unknown" ? Infinity : end;
}

/** The calls of `op` that may have taken effect after `time`. */
function after(calls: readonly Call[], op: Call["op"], time: number): Call[] {
  return calls.filter((call) => call.op === op && call.answer.is !== "refused" && latestEffect(call) > time);
}

function sightingsOf(calls: readonly Call[]): Sighting[] {
  return calls.flatMap((call) => {
    if (call.answer.is !== "held") return [];
    const { allocations, expiresAt = Infinity } = call.answer;
    const releases: number[] = after(calls, "release", call.start).map(({ start }) => start);
    return [{ call, allocations, until: Math.min(expiresAt - clockSlackMs, ...releases) }];
  });
}

function show(allocations: readonly Held[]): string {
  return JSON.stringify(allocations.map(({ pool, values }) => [pool, values]));
}

function answers(requests: readonly ClaimRequest[], allocations: readonly Held[]): boolean {
  const all: string[] = allocations.flatMap(({ pool, values }) => values.map((value) => `${pool} ${value}`));
  return (
    new Set(all).size === all.length &&
    allocations.length === requests.length &&
    requests.every(({ pool, count = 1, value }, index) => {
      const { pool: given, values } = allocations[index]!;
      return given === pool && values.length === count && (value === undefined || values[0] === value);
    })
  );
}

function* checkName(
  name: string,
  calls: readonly Call[],
  sightings: readonly Sighting[],
): Iterable<Violation> {
  const requests: readonly ClaimRequest[] | undefined = calls.find((call) => call.requests)?.requests;
  for (const { call: seen, allocations, until } of sightings) {
    const held = `${name} held ${show(allocations)}`;
    if (requests && !answers(requests, allocations)) {
      yield { kind: "half-claim", message: `${held} but asked for ${JSON.stringify(requests)}.` };
    }

    const releases: Call[] = calls.filter(({ answer, end }) => answer.is === "released" && end < seen.start);
    const emptySince: number = Math.max(-Infinity, ...releases.map(({ start }) => start));
    if (!after(calls, "claim", emptySince).some(({ start }) => start < seen.end)) {
      yield { kind: "unclaimed", message: `${held} though it was released, refused or never claimed.` };
    }

    for (const { op, start, end, answer } of calls) {
      if (op === "release" || answer.is === "unknown" || start <= seen.end || end >= until) continue;
      if (answer.is === "held" && show(answer.allocations) !== show(allocations)) {
        yield { kind: "changed", message: `${held} and then ${show(answer.allocations)}.` };
      } else if (answer.is !== "held" || answer.created) {
        yield { kind: "lost", message: `${held}, and a later ${op} got ${JSON.stringify(answer)}.` };
      }
    }
  }
}

/** Two sightings clash if neither holder can have let go before the other was answered. */
function* checkValue(value: string, sightings: Sighting[]): Iterable<Violation> {
  const earliestFree = ({ call, until }: Sighting): number => Math.max(call.start, until);
  let holding: Sighting[] = [];
  for (const next of sightings.sort((a, b) => a.call.end - b.call.end)) {
    holding = holding.filter((earlier) => earliestFree(earlier) > next.call.end);
    const rival: Sighting | undefined = holding.find(
      ({ call }) => call.name !== next.call.name && earliestFree(next) > call.end,
    );
    if (rival) {
      yield {
        kind: "two-holders",
        message: `${value} was held by ${rival.call.name} and ${next.call.name}.`,
      };
    }
    holding.push(next);
  }
}

/**
 * Every way in which the history cannot have come from a correct ledger. Values are compared within their pool, so
 * the subnets of a pool must all have one length.
 */
export function checkHistory(history: readonly Call[]): Violation[] {
  const violations: Violation[] = [];
  const byValue: [string, Sighting][] = [];
  for (const [name, calls] of groupBy(history.map((call) => [call.name, call] as const))) {
    const sightings: Sighting[] = sightingsOf(calls);
    violations.push(...checkName(name, calls, sightings));
    for (const sighting of sightings) {
      for (const { pool, values } of sighting.allocations) {
        for (const value of values) byValue.push([`${value} of pool ${pool}`, sighting]);
      }
    }
  }
  for (const [value, sightings] of groupBy(byValue)) violations.push(...checkValue(value, sightings));
  return [...new Map(violations.map((violation) => [violation.message, violation])).values()];
}
