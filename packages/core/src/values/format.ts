import type { Key } from "./block.ts";

/** Dotted decimal, or RFC 5952: lower case, and the first of the longest runs of zero groups written as "::". */
export function formatAddress(key: Key): string {
  if (key.length === 2) return `${key[0]! >> 8}.${key[0]! & 255}.${key[1]! >> 8}.${key[1]! & 255}`;
  let gapEnd = -1;
  let gapLength = 1;
  for (let group = 0, zeros = 0; group < 8; group++) {
    zeros = key[group] === 0 ? zeros + 1 : 0;
    if (zeros > gapLength) {
      gapLength = zeros;
      gapEnd = group + 1;
    }
  }
  const groups: string[] = key.map((group) => group.toString(16));
  if (gapEnd < 0) return groups.join(":");
  return `${groups.slice(0, gapEnd - gapLength).join(":")}::${groups.slice(gapEnd).join(":")}`;
}

export function formatSubnet(key: Key, length: number): string {
  return `${formatAddress(key)}/${length}`;
}
