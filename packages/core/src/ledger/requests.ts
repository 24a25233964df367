import { BerthError, messageOf } from "../errors/index.ts";
import { canonical, familyOf, type Value, type ValueType } from "../values/index.ts";
import type { Request } from "./records.ts";

function refuse(index: number, field: string, cause: string): never {
  throw new BerthError("invalid", `requests[${index}].${field}: ${cause.replace(/\.$/, "")}.`);
}

/** Whether a value has the family and size that a request asks for. */
export function fits({ family, prefixLength }: Request, value: Value): boolean {
  return (
    (family === undefined || family === familyOf(value)) &&
    (prefixLength === undefined || String(value).endsWith(`/${prefixLength}`))
  );
}

/** Checks a request against its type of value, and writes it in one way only, so that repeats compare equal. */
export function normalise(request: Request, type: ValueType, index: number): Request {
  const { pool, count = 1, contiguous, value, family, prefixLength, for: target } = request;
  const normal: { -readonly [Field in keyof Request]: Request[Field] } = { pool };
  if (count > 1) normal.count = count;
  if (count > 1 && contiguous) normal.contiguous = true;
  if (family !== undefined) {
    if (type === "Port" || type === "NodePort")
      refuse(index, "family", `pool ${pool} has ports, which have none`);
    normal.family = family;
  }
  if (prefixLength !== undefined) {
    if (type !== "Subnet")
      refuse(index, "prefixLength", `is for Subnet pools, and pool ${pool} is of type ${type}`);
    normal.prefixLength = prefixLength;
  }
  if (target !== undefined) {
    if (type !== "NodePort")
      refuse(index, "for", `is for NodePort pools, and pool ${pool} is of type ${type}`);
    normal.for = { service: target.service, ...(target.port !== undefined && { port: target.port }) };
  }
  if (value !== undefined) {
    try {
      normal.value = canonical(type, value);
    } catch (error) {
      refuse(index, "value", messageOf(error));
    }
    if (!fits(normal, normal.value))
      refuse(index, "value", `${value} has another family or prefix length than asked`);
  }
  if (request.type !== undefined) normal.type = type;
  return normal;
}
