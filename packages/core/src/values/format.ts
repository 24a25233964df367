import { compareKeys, type Key } from "./block.ts";

const bytes: readonly number[] = Array.from({ length: 256 }, (_, byte) => byte);
const decimal: readonly string[] = bytes.map(String);
const hex: readonly string[] = bytes.map((byte) => byte.toString(16));
const paddedHex: readonly string[] = hex.map((digits) => digits.padStart(2, "0"));
const dotted: readonly string[] = bytes.map((byte) => `${byte}.`);
const slashed: readonly string[] = bytes.map((byte) => `/${byte}`);

/** The last IPv6 address written in full, and its text before the last group. Neighbours mostly follow it. */
let recent: { readonly key: Key; readonly head: string } = { key: [0, 0, 0, 0, 0, 0, 0, 1], head: "::" };

/** Dotted decimal, or RFC 5952: lower case, and the first of the longest runs of zero groups written as "::". */
export function formatAddress(key: Key): string {
  if (key.length === 2) {
    return dotted[key[0]! >> 8]! + dotted[key[0]! & 255]! + dotted[key[1]! >> 8]! + decimal[key[1]! & 255]!;
  }
  // A last group of zero can be part of the "::".
  if (key[7] === 0) return formatGroups(key, 8);
  if (compareKeys(key, recent.key, 112) !== 0) recent = { key: key.slice(), head: formatGroups(key, 7) };
  return recent.head + formatGroup(key[7]!);
}

export function formatSubnet(key: Key, length: number): string {
  return formatAddress(key) + slashed[length]!;
}

/** The first `count` groups of an IPv6 address, with the colon that follows them. */
function formatGroups(key: Key, count: number): string {
  let gapStart = -1;
  let gapLength = 1;
  for (let group = 0, zeros = 0; group < count; group++) {
    zeros = key[group] === 0 ? zeros + 1 : 0;
    if (zeros > gapLength) {
      gapLength = zeros;
      gapStart = group + 1 - zeros;
    }
  }
  let text = "";
  for (let group = 0; group < count; group++) {
    if (group === gapStart) {
      text += group === 0 ? "::" : ":";
      group += gapLength - 1;
    } else {
      text += formatGroup(key[group]!) + (group < 7 ? ":" : "");
    }
  }
  return text;
}

function formatGroup(group: number): string {
  return group < 256 ? hex[group]! : hex[group >> 8]! + paddedHex[group & 255]!;
}
