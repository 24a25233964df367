import { InvalidArgumentError } from "commander";

/** The flags that every command takes, before or after its name. */
export interface GlobalFlags {
  readonly namespace?: string;
  readonly output?: string;
  readonly server?: string;
  readonly certificateAuthority?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** The parser of a flag that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export const secondsIn = { d: 86_400, h: 3600, m: 60, s: 1 } as const;

/** Seconds from "90s", "10m", "1h30m" or "7d". A bare number is seconds. */
export function parseDuration(text: string): number {
  const duration: string = text.toLowerCase().replaceAll(" ", "").replace(/^\d+$/, "$&s");
  if (!/^(\d+(\.\d+)?[dhms])+$/.test(duration))
    throw new InvalidArgumentError("Give a time such as 90s, 10m, 1h30m or 7d.");
  let seconds = 0;
  for (const [, amount, unit] of duration.matchAll(/([\d.]+)(\w)/g)) {
    seconds += Number(amount) * secondsIn[unit as keyof typeof secondsIn];
  }
  return Math.round(seconds);
}
