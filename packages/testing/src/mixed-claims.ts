// A workload whose pools are small enough that values are contested and soon reused.
import type { ClaimRequest, ClaimSpec, PoolSpec } from "@berth/core/resources";
import type { Dice } from "./dice.ts";

export const mixedPools: Readonly<Record<string, PoolSpec>> = {
  ports: { type: "Port", ranges: ["20000-20399"] },
  addresses: { type: "Address", ranges: ["198.51.100.0/24", "2001:db8::/120"] },
  subnets: { type: "Subnet", ranges: ["10.128.0.0/17"], prefixLength: { ipv4: 24 } },
};

/** Automatic and exact requests, alone and across pools. */
export function mixedClaims(dice: Dice): ClaimSpec {
  const port: ClaimRequest = { pool: "ports", value: dice.between(20_000, 20_399) };
  const requests: ClaimRequest[] = dice.pick<ClaimRequest[]>([
    [{ pool: "ports" }],
    [{ pool: "ports", count: 3 }],
    [port],
    [{ pool: "addresses" }, port],
    [{ pool: "addresses", family: "IPv6" }, { pool: "subnets" }],
    [{ pool: "subnets" }, { pool: "addresses", value: `198.51.100.${dice.between(1, 254)}` }],
  ]);
  return { requests };
}
