/** One figure of Berth's beside the peer or floor that was measured in the same run. */
export interface Comparison {
  readonly work: string;
  readonly unit: string;
  readonly berth: number;
  /** Left out where the target is a plain bound on Berth's own figure. */
  readonly peer?: { readonly name: string; readonly value: number };
  /** A bound on berth / peer, or on Berth's figure where there is no peer. Left out: reported only. */
  readonly target?: { readonly atLeast: number } | { readonly atMost: number };
}

/** A benchmark that can be run alone, by name. It starts and stops all that it needs. */
export type Row = () => Promise<Comparison[]>;

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** How many milliseconds `work` takes. */
export async function elapsed(work: () => unknown): Promise<number> {
  const start: number = performance.now();
  await work();
  return performance.now() - start;
}
