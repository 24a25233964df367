import { type Static, Type } from "typebox";
import { definitions } from "../resources/index.ts";

const { spec, status } = definitions.Pool;

export const poolBody = Type.Object({
  name: Type.String(),
  ...spec.properties,
  ...Type.Required(Type.Pick(status, ["size", "used", "reserved", "free"])).properties,
});

/** A pool's spec and usage. Counts are decimal strings, since they pass 2^53. */
export type PoolBody = Static<typeof poolBody>;

export const poolList = Type.Object({ items: Type.Array(poolBody) });
