import { hash } from "node:crypto";
import type { Caller } from "./caller.ts";

/** Finds whose token this is. Undefined: nobody's that it knows. */
export type Authenticator = (token: string) => Caller | undefined | Promise<Caller | undefined>;

const authorization = /^(bearer|basic) +(\S+)$/i;

/** The token in an Authorization header: a bearer token, or the password of Basic, whatever the user name. */
export function tokenOf(header: string | undefined): string | undefined {
  const [, scheme, credentials] = authorization.exec(header ?? "") ?? [];
  if (!credentials || scheme!.toLowerCase() === "bearer") return credentials;
  const pair: string = Buffer.from(credentials, "base64").toString();
  return pair.slice(pair.indexOf(":") + 1) || undefined;
}

/** What a token is looked up by. The time that takes says nothing about the token itself. */
export function digestOf(token: string): string {
  return hash("sha256", token, "base64");
}
