// Decides whose each entry on a back end is. Only a record in the ledger makes an entry Berth's to change:
// a mark alone may come from another ledger, a lost one or a copied line, and such an entry counts as hand-written,
// unless it is provisional, and so was never acknowledged.
import type { BerthError } from "@berth/core/errors";
import { type ClaimRecord, type Route, taken } from "@berth/core/ledger";
import type { Changes, Entry, Mapping } from "./back-end.ts";

export const holderOf = ({ namespace, name }: Pick<ClaimRecord, "namespace" | "name">): string =>
  `${namespace}/${name}`;
export const portOf = ({ allocations }: ClaimRecord): number => allocations[0]!.values[0] as number;

export function mappingsOf(claim: ClaimRecord, route: Route | undefined = claim.route): Mapping[] {
  const { protocols = ["TCP"], target, proxyProtocol } = route!;
  const established: boolean = claim.state === "pending" ? claim.previous !== undefined : !claim.aborted;
  const [holder, port] = [holderOf(claim), portOf(claim)];
  return protocols.map((protocol) => ({
    holder,
    namespace: claim.namespace,
    port,
    protocol,
    target,
    proxyProtocol,
    established,
  }));
}

/** Without a mark, an entry is a forward's if it says the same: it was adopted, or a reset lost the mark. */
function serves(entry: Entry, claim: ClaimRecord): boolean {
  // A forward that was turned down wrote only marked entries. An equal one was there before it.
  if (claim.aborted) return false;
  return [claim.route, claim.previous?.route].some(
    (route) =>
      route &&
      mappingsOf(claim, route).some(
        (mapping) => mapping.protocol === entry.protocol && entry.serves(mapping),
      ),
  );
}

function group<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

export class Plan implements Changes {
  /** The entries that belong to no forward. */
  readonly foreign: Entry[] = [];
  /** Why a forward cannot be served, by holder. */
  readonly refusals = new Map<string, BerthError>();
  readonly withdrawn: Mapping[] = [];
  /** The forwards that this plan would publish. */
  readonly published: ClaimRecord[] = [];
  readonly #wanted: Mapping[] = [];
  readonly #unwanted = new Map<Entry, string>();

  /**
   * `claims` are all the back end's forwards; the earlier has an entry that two could have. Those that are not
   * `due` are in other hands, and their entries are left alone.
   */
  constructor(
    entries: readonly Entry[],
    claims: readonly ClaimRecord[],
    isDue: (claim: ClaimRecord) => boolean,
  ) {
    const claimsByPort = new Map<number, ClaimRecord[]>();
    for (const claim of claims) group(claimsByPort, portOf(claim), claim);
    const own = new Map<ClaimRecord, Entry[]>();
    const foreignByPort = new Map<number, Entry[]>();
    for (const entry of entries) {
      const owner: ClaimRecord | undefined = claimsByPort
        .get(entry.port)
        ?.find((claim) => entry.mark === holderOf(claim) || serves(entry, claim));
      if (owner) group(own, owner, entry);
      else if (entry.provisional) this.#unwanted.set(entry, "");
      else if (entry.place) {
        this.foreign.push(entry);
        group(foreignByPort, entry.port, entry);
      }
    }

    for (const claim of claims.filter(isDue)) {
      const mappings: Mapping[] = mappingsOf(claim);
      const kept: Mapping[] = claim.state === "removing" ? [] : mappings;
      const needs = (entry: Entry): boolean =>
        kept.some(({ protocol }) => protocol === (entry.protocol ?? protocol));
      for (const entry of own.get(claim) ?? []) if (!needs(entry)) this.#unwanted.set(entry, holderOf(claim));
      if (claim.state === "removing") {
        if (!claim.aborted) this.withdrawn.push(...mappings);
        continue;
      }
      const [{ port, established }] = mappings as [Mapping];
      const rival: Entry | undefined = foreignByPort
        .get(port)
        ?.find((entry) => needs(entry) || (!established && entry.namespace !== claim.namespace));
      if (rival) {
        const { field, ...object } = rival.place!;
        const holder = { ...object, by: "use", type: "Port", value: port, reason: field } as const;
        this.refusals.set(holderOf(claim), taken(port, claim.allocations[0]!.pool, holder));
      } else {
        this.#wanted.push(...mappings);
        this.published.push(claim);
      }
    }
  }

  get wanted(): Mapping[] {
    return this.#wanted.filter(({ holder }) => !this.refusals.has(holder));
  }

  get unwanted(): Set<Entry> {
    return new Set(
      [...this.#unwanted].flatMap(([entry, holder]) => (this.refusals.has(holder) ? [] : entry)),
    );
  }

  refuse({ holder }: Mapping, error: BerthError): void {
    this.refusals.set(holder, error);
  }
}
