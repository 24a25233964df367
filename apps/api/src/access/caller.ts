import { BerthError } from "@berth/core/errors";

export type Verb = "get" | "list" | "create" | "delete";
export type Resource = "claims" | "forwards";

/** Who sent a request, and what they may do. */
export interface Caller {
  /** Safe to log. */
  readonly name: string;
  /** Where it is at home: a service account's namespace, or the first that its token names. */
  readonly namespace?: string | undefined;
  /** An undefined `namespace` asks about all of them. Answers at once, without a promise, when it can. */
  may(verb: Verb, resource: Resource, namespace: string | undefined): boolean | Promise<boolean>;
}

declare module "fastify" {
  interface FastifyRequest {
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** The route needs no credentials, and has no `request.caller`. */
    public?: boolean;
  }
}

/** Throws `forbidden` unless the caller may. */
export async function demand(
  caller: Caller,
  verb: Verb,
  resource: Resource,
  namespace: string | undefined,
): Promise<void> {
  const answer: boolean | Promise<boolean> = caller.may(verb, resource, namespace);
  if (answer === true || (await answer)) return;
  const where: string = namespace === undefined ? "across all namespaces" : `in namespace "${namespace}"`;
  throw new BerthError(
    "forbidden",
    `"${caller.name}" may not ${verb} ${resource} ${where}. Use a namespace that the token covers, or ask for access.`,
  );
}
