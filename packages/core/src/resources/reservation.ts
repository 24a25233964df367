import { type Static, Type } from "typebox";
import { RangeSet } from "../values/index.ts";
import type { Definition, ResourceOf } from "./definition.ts";
import { evict, oneOf, rangeList, statusFields, strict, valueType } from "./fields.ts";
import { checkRanges } from "./pool.ts";
import { presets } from "./presets.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

const spec = strict({
  type: valueType,
  values: Optional(rangeList("What nobody may have, in any pool of the type. Node ports need no pool.")),
  preset: Optional(
    oneOf(["kubernetes", "kops", "metropolis"], "Well-known ports, beside or instead of `values`."),
  ),
  reason: Optional(Type.String({ maxLength: 1024, description: "Shown to whoever is refused." })),
  evict: Optional(evict("Never")),
});

const status = strict(statusFields);

export type ReservationSpec = Static<typeof spec>;
export type Reservation = ResourceOf<"Reservation", ReservationSpec, Static<typeof status>>;

/** All that a reservation covers: its values and its preset's. */
export function reservedValues({ type, values = [], preset }: ReservationSpec): RangeSet {
  return RangeSet.parse(type, preset ? [...values, ...Object.keys(presets[preset])] : values);
}

function* check({ type, values = [], preset }: ReservationSpec): Iterable<Problem> {
  if (values.length === 0 && !preset) yield { field: "values", cause: "give values, a preset or both" };
  if (preset && type !== "Port" && type !== "NodePort") {
    yield { field: "preset", cause: "presets are ports, so the type must be Port or NodePort" };
  }
  yield* checkRanges("values", type, values);
}

export const reservation: Definition<typeof spec, typeof status> = {
  plural: "reservations",
  namespaced: false,
  description: "Values that nobody may have.",
  spec,
  status,
  check,
  columns: [
    { name: "Type", jsonPath: ".spec.type" },
    { name: "Values", jsonPath: ".spec.values" },
    { name: "Preset", jsonPath: ".spec.preset" },
  ],
};
