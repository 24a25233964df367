import { type Static, Type } from "typebox";
import { type ErrorCode, errorCodes } from "../errors/index.ts";
import { intOrString, oneOf } from "../resources/index.ts";

export const problemBody = Type.Object({
  type: Type.String({ description: "urn:berth:problem: and the code." }),
  title: Type.String(),
  status: Type.Integer(),
  code: oneOf(Object.keys(errorCodes) as ErrorCode[], "Stable: branch on this."),
  detail: Type.String({ description: "The value, the cause and the way out." }),
  value: Type.Optional(intOrString("The value that was refused.")),
  pool: Type.Optional(Type.String()),
});

/** An RFC 9457 problem document. */
export type ProblemBody = Static<typeof problemBody>;
