import { BerthError } from "../errors/index.ts";
import { type Family, rangeOf, RangeSet, type Value } from "../values/index.ts";
import { prefixLengthOf } from "./layout.ts";
import type { Picker, PickOptions } from "./picker.ts";

/** The refusal of a value whose verdict is "outside" or "excluded". `pool` is the pool's name, if it has one. */
export function rangeRefusal(picker: Picker, value: Value, pool?: string): BerthError {
  const { ranges, edges, usable } = picker.layout;
  const range = rangeOf(picker.spec.type, value);
  const others: string = usable.isEmpty ? "Use another pool" : `Ask for a value in ${brief(usable)}`;
  let message: string;
  if (!ranges.contains(range)) {
    message = `${value} is ${ranges.overlaps(range) ? "partly " : ""}outside ${nameOf(pool)}. ${others}, or add it to the pool's ranges.`;
  } else if (edges.contains(range)) {
    const role: string = range.family === "IPv4" ? "network or broadcast" : "subnet-router anycast";
    message = `${value} is the ${role} address of a CIDR in ${nameOf(pool)}. ${others}, or write that CIDR as first-last to give it out too.`;
  } else {
    message = `${value} is ${usable.overlaps(range) ? "partly " : ""}excluded from ${nameOf(pool)}. ${others}, or change the pool's exclude list.`;
  }
  return new BerthError("out-of-range", message, { value, pool });
}

/** The refusal of a pick that returned nothing. */
export function exhaustedRefusal(picker: Picker, options: PickOptions, pool?: string): BerthError {
  const { spec, families, layout } = picker;
  const { count = 1, contiguous } = options;
  const family: Family | undefined = options.family ?? picker.defaultFamily;
  const refuse = (rest: string): BerthError =>
    new BerthError("exhausted", `${nameOf(pool, "The")} ${rest}.`, { pool });
  if (layout.ranges.isEmpty) return refuse("has no ranges. Add one, or use another pool");
  if (family && !families.includes(family)) {
    return refuse(`has no ${family} ranges. Add one, or ask for ${families[0]}`);
  }

  const length: number | undefined = options.prefixLength ?? prefixLengthOf(spec, family ?? "Port");
  const [one, many] = {
    Port: ["port", "ports"],
    NodePort: ["node port", "node ports"],
    Address: [`${family} address`, `${family} addresses`],
    Subnet: [`${family} /${length} subnet`, `${family} /${length} subnets`],
  }[spec.type];
  let lack = `no free ${one}`;
  if (count > 1) lack = contiguous ? `no run of ${count} free ${many}` : `fewer than ${count} free ${many}`;
  const automatic: RangeSet = RangeSet.of(
    layout.automatic.ranges.filter((range) => range.family === (family ?? "Port")),
  );
  const ways: string[] = ["Release some"];
  if (count > 1) ways.push(contiguous ? "ask for fewer or without contiguous" : "ask for fewer");
  if (spec.type === "Subnet") ways.push("ask for a longer prefix");
  if (!layout.usable.subtract(layout.automatic).isEmpty)
    ways.push("ask for an exact value outside autoRanges");
  const where: string = automatic.isEmpty ? "" : ` in ${brief(automatic)}`;
  return refuse(`has ${lack}${where}. ${ways.join(", ")}, or widen the pool`);
}

/** The refusal of anything new from a draining pool. */
export function drainingRefusal(pool?: string): BerthError {
  const message = `${nameOf(pool, "The")} is draining: it keeps its holders and serves nobody new. Use another pool, or set draining to false.`;
  return new BerthError("draining", message, { pool });
}

function nameOf(pool: string | undefined, article: "the" | "The" = "the"): string {
  return pool === undefined ? `${article} pool` : `${article} pool ${pool}`;
}

/** A pool may have thousands of ranges, and a message must stay readable. */
function brief({ ranges }: RangeSet): string {
  const shown: string = RangeSet.of(ranges.slice(0, 4)).toString();
  return ranges.length > 4 ? `${shown} and ${ranges.length - 4} more` : shown;
}
