/** Berth's promises, as docs/concepts.md numbers them. */
export const promises = {
  1: "No value has two holders",
  2: "An acknowledged claim is durable",
  3: "A claim is idempotent and all-or-nothing",
  4: "A rightful holder never moves",
  5: "Repair does the least",
  6: "Nothing is freed on a guess, and nothing leaks",
  7: "Berth being down breaks no Service",
  8: "A damaged ledger stops Berth",
  9: "Every refusal names the value, the cause and the way out",
  /** Not a promise of its own: whatever was asked for is done once the faults end. */
  0: "Berth recovers by itself",
} as const;

export interface Breach {
  readonly promise: keyof typeof promises;
  readonly message: string;
}

export function describeBreach({ promise, message }: Breach): string {
  return `${promises[promise]}: ${message}`;
}
