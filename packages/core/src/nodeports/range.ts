import { parseRange, type RangeSet } from "../values/index.ts";

/** The API server's `--service-node-port-range`, both ends included. */
export interface PortRange {
  readonly first: number;
  readonly last: number;
}

export const defaultNodePortRange: PortRange = { first: 30_000, last: 32_767 };

export function parseNodePortRange(text: string): PortRange {
  const { first, last } = parseRange("NodePort", text);
  return { first: Number(first), last: Number(last) };
}

export function inRange({ first, last }: PortRange, port: number): boolean {
  return first <= port && port <= last;
}

export function portsIn({ first, last }: PortRange): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

export function portsOf({ ranges }: RangeSet): number[] {
  return ranges.flatMap(({ first, last }) => portsIn({ first: Number(first), last: Number(last) }));
}
