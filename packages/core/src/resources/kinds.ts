import { type Static, Type } from "typebox";
import { type Claim, claim } from "./claim.ts";
import { apiVersion, type Definition, group } from "./definition.ts";
import { type Discovery, discovery } from "./discovery.ts";
import { dnsLabel, objectName, oneOf, strict } from "./fields.ts";
import { type Forward, forward } from "./forward.ts";
import { type Pin, pin } from "./pin.ts";
import { type Pool, pool } from "./pool.ts";
import { parse } from "./problems.ts";
import { type Reservation, reservation } from "./reservation.ts";

/** Every kind of resource. A new one is added here. */
export const definitions = {
  Pool: pool,
  Reservation: reservation,
  Pin: pin,
  Claim: claim,
  Forward: forward,
  Discovery: discovery,
} as const;

export type Kind = keyof typeof definitions;
export type Resource = Pool | Reservation | Pin | Claim | Forward | Discovery;

const envelope = strict({
  apiVersion: oneOf([apiVersion], "The API version."),
  kind: oneOf(Object.keys(definitions) as Kind[], "The kind."),
  metadata: Type.Object({
    name: objectName("The name."),
    namespace: Type.Optional(dnsLabel("The namespace.")),
  }),
  spec: Type.Unknown(),
  status: Type.Optional(Type.Unknown()),
});

/** Validates a spec of `kind`, or throws one error that names each bad field under `root`. */
export function parseSpec<K extends Kind>(
  kind: K,
  input: unknown,
  root = "spec",
): Static<(typeof definitions)[K]["spec"]> {
  const definition = definitions[kind] as Definition;
  return parse(definition.spec, input, root, (spec) => definition.check(spec)) as never;
}

/** Validates a whole resource, as read from a file or a cluster. */
export function parseResource(input: unknown): Resource {
  const { kind, spec } = parse(envelope, input);
  parseSpec(kind, spec);
  return input as Resource;
}

/** Whether an object claims to be one of Berth's, at any version. */
export function isBerthObject(object: { apiVersion?: unknown }): boolean {
  return typeof object.apiVersion === "string" && object.apiVersion.startsWith(`${group}/`);
}
