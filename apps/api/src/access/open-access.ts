// With no credentials configured, anyone on this machine may call, but no web page that they merely visit.
import type { IncomingHttpHeaders } from "node:http";
import { BerthError } from "@berth/core/errors";
import { isLoopback } from "@berth/core/loopback";
import type { Caller } from "./caller.ts";

export const localCaller: Caller = { name: "local", may: () => true };

const wayOut = "Without --tokens, Berth answers only on localhost, and only its own web page.";

/** The refusal for a request that came by a rebound DNS name, or from another site's page. */
export function refuseForeign({ host = "", origin }: IncomingHttpHeaders): BerthError | undefined {
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    return new BerthError("forbidden", `The Host "${host}" is not this machine. ${wayOut}`);
  }
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
    return new BerthError("forbidden", `The Origin "${origin}" is another site. ${wayOut}`);
  }
  return undefined;
}
