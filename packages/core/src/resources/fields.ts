// The schema pieces that several resources share.
import {
  type Static,
  type TArray,
  type TEnum,
  type TInteger,
  type TObject,
  type TProperties,
  type TString,
  type TUnsafe,
  Type,
} from "typebox";
import { limits } from "./limits.ts";

const label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const labelPattern = `^${label}$`;
const namePattern = `^${label}(\\.${label})*$`;

/** What each pattern asks for, in words, for error messages. */
export const patternMeanings: Record<string, string> = {
  [labelPattern]: "lower-case letters, digits and '-', starting and ending with a letter or digit",
  [namePattern]: "lower-case letters, digits, '-' and '.', starting and ending with a letter or digit",
};

/** An object that refuses unknown fields. */
export function strict<P extends TProperties>(properties: P, description?: string): TObject<P> {
  return Type.Object(properties, { additionalProperties: false, ...(description && { description }) });
}

/** An RFC 1123 label: a namespace, a Service or a port name. */
export function dnsLabel(description: string): TString {
  return Type.String({ maxLength: 63, pattern: labelPattern, description });
}

/** An RFC 1123 subdomain: the name of most objects. */
export function objectName(description: string): TString {
  return Type.String({ maxLength: 253, pattern: namePattern, description });
}

export function port(description: string): TInteger {
  return Type.Integer({ minimum: 1, maximum: 65_535, description });
}

export function seconds(description: string): TInteger {
  return Type.Integer({ minimum: 1, maximum: limits.seconds, description });
}

export function oneOf<const V extends string[]>(values: readonly [...V], description: string): TEnum<V> {
  return Type.Enum(values, { type: "string", description });
}

export function intOrString(description?: string): TUnsafe<number | string> {
  return Type.Unsafe<number | string>({
    type: ["integer", "string"],
    maxLength: 128,
    ...(description && { description }),
  });
}

/** A list whose entries are each a value, first-last, or a CIDR. */
export function rangeList(description: string): TArray<TUnsafe<number | string>> {
  return Type.Array(intOrString(), { maxItems: limits.listEntries, description });
}

export const valueType = oneOf(["Port", "NodePort", "Address", "Subnet"], "The type of the values.");

export function evict(fallback: Evict): TEnum<["Never", "AutoAssigned", "Always"]> {
  return oneOf(
    ["Never", "AutoAssigned", "Always"],
    `Whose node port Berth may move. AutoAssigned: only one that no manifest asked for. Default ${fallback}.`,
  );
}

export type Evict = "Never" | "AutoAssigned" | "Always";

const condition = strict({
  type: Type.String(),
  status: oneOf(["True", "False", "Unknown"], "Whether the condition holds."),
  reason: Type.String(),
  message: Type.String(),
  observedGeneration: Type.Optional(Type.Integer()),
  lastTransitionTime: Type.String({ format: "date-time" }),
});

export type Condition = Static<typeof condition>;

/** The status fields of every resource. */
export const statusFields = {
  observedGeneration: Type.Optional(
    Type.Integer({ description: "The generation that this status describes." }),
  ),
  conditions: Type.Optional(Type.Array(condition, { description: "Holds the Ready condition." })),
};
