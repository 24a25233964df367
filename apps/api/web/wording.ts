import type { PoolBody } from "@berth/core/wire";

const whole = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en");
const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** IPv6 counts are too long to read in full. */
export function amount(decimal: string): string {
  if (decimal.length <= 10) return whole.format(BigInt(decimal));
  const [digits, power] = Number(decimal).toExponential(1).split("e+");
  return `${digits}×10${power!.replaceAll(/\d/g, (digit) => superscripts[Number(digit)]!)}`;
}

/** What a pool counts in, as "1 port" or "256 addresses". */
export function counted(decimal: string, { type, prefixLength }: PoolBody, family?: string): string {
  const length: number | undefined = prefixLength?.[family === "IPv6" ? "ipv6" : "ipv4"];
  const [one, many] = type.endsWith("Port")
    ? ["port", "ports"]
    : length
      ? [`/${length} subnet`, `/${length} subnets`]
      : ["address", "addresses"];
  return `${amount(decimal)} ${decimal === "1" ? one : many}`;
}

export function fromNow(time: string): string {
  const seconds: number = (Date.parse(time) - Date.now()) / 1000;
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return relative.format(Math.max(0, Math.round(seconds / size)), unit);
}

export function qualified({ namespace, name }: { namespace?: string; name?: string }): string {
  return namespace ? `${namespace}/${name}` : `${name}`;
}
