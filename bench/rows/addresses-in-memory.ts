import { IPv4CidrRange, IPv4Prefix, Pool } from "ip-num";
import { Allocator, type AllocatorSpec } from "../../packages/core/src/allocator/index.ts";
import { formatRange, rangeOf } from "../../packages/core/src/values/index.ts";
import { costBeside, medians } from "../in-turn.ts";
import type { Row } from "../row.ts";

type Spec = AllocatorSpec<"Address" | "Subnet">;

const rounds = 7;
const fillCount = 4000;
const turns = 25_000;
const batch = 500;

const addresses = (range: string): Spec => ({ type: "Address", ranges: [range] });
const subnets = (range: string, ipv4: number): Spec => ({
  type: "Subnet",
  ranges: [range],
  prefixLength: { ipv4 },
});

/** Nanoseconds for each of the first values of a new pool, as text. */
function fill(pools: number, open: () => () => string): () => number {
  return () => {
    const start: number = performance.now();
    for (let pool = 0; pool < pools; pool++) {
      const allocate: () => string = open();
      const held: string[] = [];
      while (held.length < fillCount) held.push(allocate());
    }
    return ((performance.now() - start) * 1e6) / fillCount / pools;
  };
}

function fillBerth(spec: Spec): () => number {
  return fill(20, () => {
    const allocator = new Allocator(spec);
    return () => allocator.allocate();
  });
}

/** Nanoseconds for each value while new pools grow to a number of holders. The texts are not kept. */
function grow(spec: Spec, holders: number): () => number {
  const total = 1_000_000;
  return () => {
    const start: number = performance.now();
    for (let pool = 0; pool < total / holders; pool++) {
      const allocator = new Allocator(spec);
      for (let count = 0; count < holders; count++) allocator.allocate();
    }
    return ((performance.now() - start) * 1e6) / total;
  };
}

function fillIpNum(range: string, length: number): () => number {
  return fill(1, () => {
    const pool = Pool.fromCidrRanges([IPv4CidrRange.fromCidr(range)]);
    const prefix: IPv4Prefix = IPv4Prefix.fromNumber(BigInt(length));
    return () => pool.getCidrRange(prefix).toCidrString();
  });
}

/**
 * Nanoseconds to release a random holder and allocate. Between batches the holders are kept as numbers,
 * so that the figure is the allocator's and not that of a caller who keeps a million strings.
 */
function churn(spec: Spec, holders: number): () => number {
  const allocator = new Allocator(spec);
  const sample: string = allocator.allocate();
  allocator.release(sample);
  const { family, first: origin, last } = rangeOf(spec.type, sample);
  const numberOf = (value: string): number => Number(rangeOf(spec.type, value).first - origin);
  const textOf = (number: number): string =>
    formatRange({ family, first: origin + BigInt(number), last: last + BigInt(number) });
  const held: Int32Array = Int32Array.from({ length: holders }, () => numberOf(allocator.allocate()));
  return () => {
    let total = 0;
    for (let done = 0; done < turns; done += batch) {
      for (let at = 0; at < batch; at++) {
        const other: number = at + Math.floor(Math.random() * (holders - at));
        [held[at], held[other]] = [held[other]!, held[at]!];
      }
      // The texts arrive as they would in a request.
      const values: string[] = JSON.parse(JSON.stringify(Array.from(held.subarray(0, batch), textOf)));
      const start: number = performance.now();
      for (let at = 0; at < batch; at++) {
        if (!allocator.release(values[at]!)) throw new Error(`${values[at]} had no holder.`);
        values[at] = allocator.allocate();
      }
      total += performance.now() - start;
      held.set(values.map(numberOf));
    }
    return (total * 1e6) / turns;
  };
}

export const row: Row = async () => {
  const [v4, v6, peerAddress, subnet, peerSubnet] = medians(rounds, [
    fillBerth(addresses("10.20.0.0/16")),
    fillBerth(addresses("2001:db8::/64")),
    fillIpNum("10.20.0.0/16", 32),
    fillBerth(subnets("10.0.0.0/8", 24)),
    fillIpNum("10.0.0.0/8", 24),
  ]);
  const [toFew, toMany, toFewSubnets, toManySubnets] = medians(3, [
    grow(addresses("10.0.0.0/8"), 1000),
    grow(addresses("10.0.0.0/8"), 1_000_000),
    grow(subnets("16.0.0.0/4", 26), 1000),
    grow(subnets("16.0.0.0/4", 26), 1_000_000),
  ]);
  const [narrow, wide, few, many, fewSubnets, manySubnets] = medians(rounds, [
    churn(addresses("10.20.0.0/16"), 1000),
    churn(addresses("2001:db8::/64"), 1000),
    churn(addresses("10.0.0.0/8"), 1000),
    churn(addresses("10.0.0.0/8"), 1_000_000),
    churn(subnets("16.0.0.0/4", 26), 1000),
    churn(subnets("16.0.0.0/4", 26), 1_000_000),
  ]);
  return [
    costBeside("Allocate 4,000 addresses from a /16, each", v4, "ip-num", peerAddress, 0.01),
    costBeside("Allocate 4,000 /24s from a /8, each", subnet, "ip-num", peerSubnet, 0.01),
    costBeside("Allocate 4,000 addresses from a /64, each", v6, "Berth in a /16", v4, 2),
    costBeside("Allocate a million addresses, each", toMany, "a thousand", toFew, 2),
    costBeside("Allocate a million subnets, each", toManySubnets, "a thousand", toFewSubnets, 2),
    costBeside("Release and allocate an address in a /64", wide, "Berth in a /16", narrow, 2),
    costBeside("Release and allocate an address, a million holders", many, "a thousand", few, 2),
    costBeside("Release and allocate a subnet, a million holders", manySubnets, "a thousand", fewSubnets, 2),
  ];
};
