import { InvalidArgumentError } from "commander";

const secondsIn = { d: 86_400, h: 3600, m: 60, s: 1 } as const;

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

/** The two largest units of a time: "9m58s", "2d3h". */
export function formatDuration(seconds: number): string {
  let rest: number = Math.max(0, Math.round(seconds));
  const parts: string[] = Object.entries(secondsIn).map(([unit, size]) => {
    const amount: number = Math.floor(rest / size);
    rest %= size;
    return amount > 0 ? `${amount}${unit}` : "";
  });
  const first: number = parts.findIndex(Boolean);
  return first < 0 ? "0s" : parts.slice(first, first + 2).join("");
}
