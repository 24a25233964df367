import type { ClaimId, ClaimOrder, Route } from "../ledger/index.ts";
import { type ForwardSpec, protocols as allProtocols } from "../resources/index.ts";
import { parseStreamPort } from "./stream-entry.ts";

/** The one spelling of where a forward leads, so that equal specs are repeats of each other. */
function routeOf({ protocols = ["TCP"], target, proxyProtocol = {} }: Route): Route {
  const { decode, encode } = proxyProtocol;
  return {
    protocols: allProtocols.filter((protocol) => protocols.includes(protocol)),
    target: { service: target.service, port: parseStreamPort(String(target.port)) ?? target.port },
    ...((decode || encode) && { proxyProtocol: { ...(decode && { decode }), ...(encode && { encode }) } }),
  };
}

/** The claim behind a forward. Forwards of one namespace may share a number if their protocols differ. */
export function forwardOrder({ namespace, name }: ClaimId, spec: ForwardSpec): ClaimOrder {
  const route: Route = routeOf(spec);
  return {
    kind: "Forward",
    namespace,
    name,
    requests: [{ pool: spec.pool, ...(spec.port !== undefined && { value: spec.port }) }],
    share: { key: namespace, slots: route.protocols! },
    route,
  };
}
