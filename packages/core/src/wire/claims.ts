import { type Static, type TObject, type TSchema, Type } from "typebox";
import type { ClaimRecord } from "../ledger/index.ts";
import { allocations, dnsLabel, limits, objectName, strict } from "../resources/index.ts";

const { Optional } = Type;

export const claimBody = Type.Object({
  namespace: Type.String(),
  name: Type.String(),
  allocations,
  expiresAt: Optional(Type.String({ description: "When the values are released, in RFC 3339 form." })),
});

/** A claim as the API shows it. */
export type ClaimBody = Static<typeof claimBody>;

export function presentClaim({ namespace, name, allocations: held, expiresAt }: ClaimRecord): ClaimBody {
  return {
    namespace,
    name,
    allocations: held.map(({ pool, values }) => ({ pool, values: [...values] })),
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
  };
}

export const listQuery = strict({
  namespace: Optional(dnsLabel("Only this namespace. Default: all that the caller may list.")),
  pool: Optional(objectName("Only those with values from this pool.")),
  limit: Optional(
    Type.Integer({
      minimum: 1,
      maximum: limits.claimsPerPage,
      description: "The most items on a page. Default 500.",
    }),
  ),
  continue: Optional(Type.String({ maxLength: 1024, description: "The `continue` of the page before." })),
});

export type ListQuery = Static<typeof listQuery>;

export interface Page<Item> {
  items: Item[];
  /** Present when there is more. */
  continue?: string;
}

export function pageOf(item: TSchema): TObject {
  return Type.Object({
    items: Type.Array(item),
    continue: Optional(Type.String({ description: "Present when there is more." })),
  });
}

export const claimPage: TObject = pageOf(claimBody);
