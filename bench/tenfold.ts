import type { Comparison } from "./row.ts";

/** Milliseconds, by the work that took them. */
export type Times = Record<string, number>;

/** Takes `measure` at `size` and at ten times that, which may cost up to 15 times as much. */
export async function tenfold(
  things: string,
  size: number,
  measure: (size: number) => Promise<Times>,
): Promise<Comparison[]> {
  const [small, large] = [await measure(size), await measure(10 * size)];
  return Object.keys(small).map((work) => ({
    work: `${work}, ${(10 * size).toLocaleString("en")} ${things}`,
    unit: "ms",
    berth: large[work]!,
    peer: { name: `${size.toLocaleString("en")} ${things}`, value: small[work]! },
    target: { atMost: 15 },
  }));
}
