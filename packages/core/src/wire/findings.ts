import { Type } from "typebox";
import { findingCodes } from "../findings/index.ts";
import { intOrString, oneOf } from "../resources/index.ts";

const { Optional } = Type;

const holder = Type.Object({
  kind: Type.String({ description: "Such as Claim, Service, Pool, Reservation or Pin." }),
  namespace: Optional(Type.String()),
  name: Type.String(),
  field: Optional(Type.String({ description: "The field that has the value." })),
});

const finding = Type.Object({
  code: oneOf(Object.keys(findingCodes), "What kind of disagreement it is. Codes are stable."),
  severity: oneOf(["error", "warning"], "An error fails or will fail; a warning may."),
  message: Type.String({ description: "The value and the cause, for people." }),
  value: Optional(intOrString("The value in question.")),
  holders: Type.Array(holder, { description: "Everyone involved whom the caller may see." }),
  wayOut: Type.String({ description: "What to do about it." }),
});

export const findingList = Type.Object({ items: Type.Array(finding, { description: "Errors first." }) });
