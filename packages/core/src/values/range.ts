import { type Block, type Family, integerToKey, keyToInteger, widths } from "./block.ts";
import { formatAddress, formatSubnet } from "./format.ts";
import { parseAddress, parseSubnet, refusal, textOf } from "./parse.ts";
import { isPortType, parseValue, type Value, type ValueType } from "./value.ts";

/** Ports or addresses from `first` to `last`, both included. */
export interface Range {
  readonly family: Family | "Port";
  readonly first: bigint;
  readonly last: bigint;
}

/** Reads a value, first-last, or a CIDR. A CIDR is taken whole, with its network and broadcast addresses. */
export function parseRange(type: ValueType, input: number | string): Range {
  if (typeof input === "number") return rangeOf(type, input);
  const text: string = textOf(input, "a range");
  const ends: string[] = text.split("-");
  const endType: ValueType = isPortType(type) ? type : "Address";
  if (ends.length === 1) {
    if (isPortType(type)) return rangeOf(type, text);
    return rangeOfBlock(text.includes("/") ? parseSubnet(text) : parseAddress(text));
  }
  if (ends.length > 2 || ends.includes("")) throw refusal(text, "a range", "write it as first-last");
  const { family, first } = rangeOf(endType, ends[0]!);
  const { family: lastFamily, last } = rangeOf(endType, ends[1]!);
  if (family !== lastFamily)
    throw refusal(text, "a range", `it starts in ${family} and ends in ${lastFamily}`);
  if (first > last) throw refusal(text, "a range", "it ends before it starts, so swap its ends");
  return { family, first, last };
}

/** All that a value covers. */
export function rangeOf(type: ValueType, value: Value): Range {
  return rangeOfBlock(parseValue(type, value));
}

export function rangeOfBlock({ family, key, length }: Block): Range {
  const first: bigint = keyToInteger(key);
  return { family, first, last: first + (1n << BigInt(widths[family] - length)) - 1n };
}

/** The fewest blocks that make up a range, in order. */
export function blocksOf({ family, first, last }: Range): Block[] {
  const blocks: Block[] = [];
  for (let start = first; start <= last;) {
    const aligned: number = start === 0n ? widths[family] : log2(start & -start);
    const bits: number = Math.min(aligned, log2(last - start + 1n));
    blocks.push({ family, key: integerToKey(family, start), length: widths[family] - bits });
    start += 1n << BigInt(bits);
  }
  return blocks;
}

/** A single value, a CIDR where the range is exactly one, or first-last. */
export function formatRange({ family, first, last }: Range): string {
  if (family === "Port") return first === last ? `${first}` : `${first}-${last}`;
  const start: number[] = integerToKey(family, first);
  if (first === last) return formatAddress(start);
  const hosts: bigint = last - first;
  const isCidr: boolean = (hosts & (hosts + 1n)) === 0n && (first & hosts) === 0n;
  if (isCidr) return formatSubnet(start, widths[family] - log2(hosts + 1n));
  return `${formatAddress(start)}-${formatAddress(integerToKey(family, last))}`;
}

function log2(integer: bigint): number {
  return integer.toString(2).length - 1;
}
