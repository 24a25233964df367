import { type Static, Type } from "typebox";
import { intOrString, oneOf, valueType } from "../resources/index.ts";

const { Optional } = Type;

const holder = Type.Object({
  kind: Type.String({
    description: "Claim, Forward, Reservation, Pin, Service, Node, or another object's kind.",
  }),
  namespace: Optional(Type.String()),
  name: Optional(Type.String({ description: "Left out, like the namespace, if the caller may not see it." })),
  by: oneOf(["claim", "use", "reservation", "pin", "cooling"], "How it has the value."),
  type: valueType,
  value: intOrString("What it has. A subnet may contain, or lie within, the value asked about."),
  pool: Optional(Type.String()),
  reason: Optional(Type.String()),
});

export const holderReport = Type.Object({
  value: intOrString("The value, in canonical form."),
  pools: Type.Array(Type.String(), { description: "The pools whose ranges have the value." }),
  items: Type.Array(holder, { description: "Its holders. Empty if it is free." }),
});

/** Who holds a value, and why. */
export type HolderReport = Static<typeof holderReport>;
