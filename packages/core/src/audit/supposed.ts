import { type ClaimRecord, claimKey, type LedgerView, type OutsideUse } from "../ledger/index.ts";
import { State } from "../ledger/state.ts";
import type { BackEndSpec } from "../resources/index.ts";
import { objectKey, roles } from "../uses/index.ts";
import type { ValueType } from "../values/index.ts";
import type { Audited } from "./audited.ts";
import type { SeenUse } from "./seen.ts";
import { recordFor } from "./wanted.ts";

/** A copy of the ledger, as it would be if it knew every resource and use that was seen. */
export function supposeLedger(audited: Omit<Audited, "view">): LedgerView {
  const { ledger, inventory, newClaims, nodePorts, addresses, podCidrs, ingressPorts, listeners } = audited;
  const state = new State();
  for (const [key, record] of ledger?.records() ?? []) state.put(key, record);
  for (const { object, place } of inventory.resources.values()) {
    if (object.kind === "Pool" || object.kind === "Reservation" || object.kind === "Pin") {
      state.put(`${object.kind}/${place.name}`, object.spec);
    }
  }
  for (const seen of newClaims) {
    const record: ClaimRecord | Error = recordFor(seen, state);
    if (!(record instanceof Error)) state.put(claimKey(record), record);
  }

  const pooled = new Set<ValueType>(state.configuration.pools.map(({ spec }) => spec.type));
  const uses: OutsideUse[] = [];
  const add = ({ role, value, place }: SeenUse, backEnd?: BackEndSpec): void => {
    if (pooled.has(roles[role].type)) uses.push({ ...place, type: roles[role].type, value, backEnd });
  };
  for (const [port, [use]] of nodePorts) if (port >= 1 && port <= 65_535) add(use!);
  for (const use of [...addresses.outside, ...addresses.nodes, ...podCidrs]) add(use);
  for (const {
    spec: { forward },
  } of state.configuration.pools) {
    const { ingressNginx: nginx, gateway } = forward ?? {};
    for (const use of nginx ? ingressPorts : []) {
      const { namespace, name } = use.place;
      if (namespace === nginx!.namespace && [nginx!.tcpConfigMap, nginx!.udpConfigMap].includes(name))
        add(use, forward);
    }
    for (const use of gateway ? listeners : []) {
      if (objectKey(use.gateway) === objectKey({ kind: "Gateway", ...gateway! })) add(use, forward);
    }
  }
  state.setUses("audit", uses);
  return state;
}
