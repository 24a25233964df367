import { type Comparison, median } from "./row.ts";

/** Takes the measures in turn, round after round, so that a slow moment falls on all alike. Two rounds warm up. */
export function medians<const Measures extends readonly (() => number)[]>(
  rounds: number,
  measures: Measures,
): { [Index in keyof Measures]: number } {
  const samples: number[][] = Array.from({ length: rounds + 2 }, () =>
    measures.map((measure) => measure()),
  ).slice(2);
  return measures.map((_, index) => median(samples.map((round) => round[index]!))) as {
    [Index in keyof Measures]: number;
  };
}

/** Two costs in nanoseconds. Berth's may be at most `atMost` times the other. */
export function costBeside(
  work: string,
  berth: number,
  name: string,
  value: number,
  atMost?: number,
): Comparison {
  return {
    work,
    unit: "ns",
    berth,
    peer: { name, value },
    target: atMost === undefined ? undefined : { atMost },
  };
}
