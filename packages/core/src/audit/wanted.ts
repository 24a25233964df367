import type { Allocation, ClaimRecord, LedgerView } from "../ledger/index.ts";
import type { Claim, Forward } from "../resources/index.ts";
import { canonical, type Value } from "../values/index.ts";
import type { Seen } from "./seen.ts";

/** Values that a Claim or a Forward has by its status, or else asks for by name. */
interface Wanted {
  readonly pool: string;
  readonly field: string;
  readonly values: readonly Value[];
}

export function wantedBy(resource: Claim | Forward): Wanted[] {
  if (resource.kind === "Forward") {
    const port: number | undefined = resource.spec.port ?? resource.status?.port;
    return [{ pool: resource.spec.pool, field: "spec.port", values: port ? [port] : [] }];
  }
  return resource.spec.requests.map(({ pool, value }, index) => ({
    pool,
    field: `spec.requests[${index}].value`,
    values: value === undefined ? (resource.status?.allocations?.[index]?.values ?? []) : [value],
  }));
}

/** The record that a ledger would make for a resource, as far as can be told. An Error if a value cannot be read. */
export function recordFor({ object, place }: Seen<Claim | Forward>, view: LedgerView): ClaimRecord | Error {
  let allocations: Allocation[];
  try {
    allocations = wantedBy(object).map(({ pool, values }) => {
      const spec = view.pool(pool);
      if (!spec) return { pool, type: "Port", values: [] };
      return {
        pool,
        type: spec.type,
        backEnd: spec.forward,
        values: values.map((value) => canonical(spec.type, value)),
      };
    });
  } catch (error) {
    return error as Error;
  }
  const requests = object.kind === "Claim" ? object.spec.requests : [{ pool: object.spec.pool }];
  const { namespace = "", name } = place;
  return {
    kind: object.kind,
    namespace,
    name,
    requests,
    allocations,
    state: "live",
    revision: 0,
    createdAt: 0,
  };
}
