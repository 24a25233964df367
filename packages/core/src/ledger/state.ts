import type { PoolSpec } from "../resources/index.ts";
import type { Value, ValueType } from "../values/index.ts";
import { type Holding, Holdings, isTakenFrom } from "./holdings.ts";
import { OrderedSet } from "./ordered-set.ts";
import {
  type Allocation,
  type ClaimId,
  claimKey,
  type ClaimRecord,
  type CoolingRecord,
  isClaimKind,
  kindOf,
  type LedgerRecord,
  type Named,
} from "./records.ts";
import { Rules } from "./rules.ts";
import type { ClaimFilter, Holder, LedgerView, OutsideUse, Survey, Usage } from "./view.ts";

const stampLength = 16;
const holdersListed = 1000;

/** When a record is due to go, as text that sorts by time, followed by its key. */
function deadline(key: string, record: LedgerRecord | undefined): string | undefined {
  if (typeof record !== "object" || !("expiresAt" in record) || record.expiresAt === undefined)
    return undefined;
  if ("state" in record && record.state === "removing") return undefined;
  return String(record.expiresAt).padStart(stampLength, "0") + key;
}

function group<K, V>(groups: Map<K, Set<V>>, key: K, member: V, present: boolean): void {
  const members: Set<V> = groups.get(key) ?? new Set();
  if (present) groups.set(key, members.add(member));
  else if (members.delete(member) && members.size === 0) groups.delete(key);
}

/** The ledger's records in memory, with the indexes that deciding and reading need. */
export class State implements LedgerView {
  sequence = 0;
  useChanges = 0;
  readonly holdings = new Holdings();
  /** The keys of claims that are pending or removing. */
  readonly unsettled = new Set<string>();
  readonly #records = new Map<string, LedgerRecord>();
  readonly #settings = new Map<string, LedgerRecord>();
  readonly #deadlines = new OrderedSet();
  readonly #counts = new Map<string, number>();
  readonly #coolingByClaim = new Map<string, Set<string>>();
  readonly #usesBySource = new Map<string, readonly OutsideUse[]>();
  readonly #usesByNamespace = new Map<string | undefined, Set<OutsideUse>>();
  /** Made by the first listing, so that a ledger which nobody lists does not pay for it. */
  #order: OrderedSet | undefined;
  #rules: Rules | undefined;

  get<R extends LedgerRecord>(key: string): R | undefined {
    return this.#records.get(key) as R | undefined;
  }

  /** Sets or removes one record, and returns what was there. */
  put(key: string, after: LedgerRecord | undefined): LedgerRecord | undefined {
    const before: LedgerRecord | undefined = this.#records.get(key);
    if (after === undefined) this.#records.delete(key);
    else this.#records.set(key, after);

    const kind = kindOf(key);
    if (isClaimKind(kind)) {
      this.#indexClaim(key, before as ClaimRecord | undefined, after as ClaimRecord | undefined);
    } else if (kind === "Cooling") {
      if (before) this.#indexCooling(key, before as CoolingRecord, false);
      if (after) this.#indexCooling(key, after as CoolingRecord, true);
    } else if (kind === "Pool" || kind === "Reservation" || kind === "Pin") {
      if (after === undefined) this.#settings.delete(key);
      else this.#settings.set(key, after);
      this.#rules = undefined;
    }

    const [was, is] = [deadline(key, before), deadline(key, after)];
    if (was !== undefined) this.#deadlines.delete(was);
    if (is !== undefined) this.#deadlines.add(is);
    return before;
  }

  setUses(source: string, uses: readonly OutsideUse[]): void {
    if (uses.length > 0 || this.#usesBySource.has(source)) this.useChanges++;
    for (const use of this.#usesBySource.get(source) ?? []) {
      this.holdings.remove(use.value, use);
      group(this.#usesByNamespace, use.namespace, use, false);
    }
    for (const use of uses) {
      this.holdings.add(use.value, { by: "use", key: source, of: use });
      group(this.#usesByNamespace, use.namespace, use, true);
    }
    if (uses.length > 0) this.#usesBySource.set(source, [...uses]);
    else this.#usesBySource.delete(source);
  }

  /** The keys of the records whose time is up. */
  due(now: number): string[] {
    const keys: string[] = [];
    for (const entry of this.#deadlines.after("")) {
      if (Number(entry.slice(0, stampLength)) > now) break;
      keys.push(entry.slice(stampLength));
    }
    return keys;
  }

  /** The keys of the cooling values that the claim under `key` last held. */
  coolingFor(key: string): Iterable<string> {
    return this.#coolingByClaim.get(key) ?? [];
  }

  get rules(): Rules {
    const named = <Spec>(kind: string): Named<Spec>[] =>
      [...this.#settings.keys()]
        .filter((key) => kindOf(key) === kind)
        .toSorted()
        .map((key) => ({ name: key.slice(kind.length + 1), spec: this.#settings.get(key) as Spec }));
    return (this.#rules ??= new Rules(
      { pools: named("Pool"), reservations: named("Reservation"), pins: named("Pin") },
      this.holdings,
    ));
  }

  get configuration(): LedgerView["configuration"] {
    return this.rules.configuration;
  }

  pool(name: string): PoolSpec | undefined {
    return this.get<PoolSpec>(`Pool/${name}`);
  }

  usage(pool: string): Usage | undefined {
    return this.rules.pool(pool)?.picker.usage();
  }

  survey(name: string): Survey | undefined {
    const pool = this.rules.pool(name);
    if (!pool) return undefined;
    const scope = { type: pool.spec.type, backEnd: pool.spec.forward };
    const isUnclaimed = (value: Value): boolean =>
      !this.holdings.at(scope.type, value).some(({ by, of }) => by === "claim" && isTakenFrom(scope, of));
    const uses: OutsideUse[] = [...this.#usesBySource.values()]
      .flat()
      .filter((use) => isTakenFrom(scope, use));
    return {
      picker: pool.picker,
      space: this.holdings.space(scope),
      ...this.rules.setAside(scope.type),
      used: uses.map(({ value }) => value).filter(isUnclaimed),
      cooling: [...this.#coolingByClaim.values()]
        .flatMap((keys) => [...keys].map((key) => this.get<CoolingRecord>(key)!.allocation))
        .flatMap((allocation) => (isTakenFrom(scope, allocation) ? allocation.values : [])),
    };
  }

  heldBy(name: string, namespace: string): number {
    const claimed: number = this.#counts.get(`${name}/${namespace}`) ?? 0;
    const pool = this.rules.pool(name);
    if (!pool?.spec.exclusive) return claimed;
    const used = new Set<Value>();
    for (const { type, value } of this.#usesByNamespace.get(namespace) ?? []) {
      if (type !== pool.spec.type || pool.picker.verdict(value) !== "ok") continue;
      if (!this.holdings.at(type, value).some(({ by }) => by === "claim")) used.add(value);
    }
    return claimed + used.size;
  }

  claim(id: ClaimId): ClaimRecord | undefined {
    return this.get<ClaimRecord>(claimKey(id));
  }

  *claims({ kind, namespace, after }: ClaimFilter): Iterable<ClaimRecord> {
    if (!this.#order) {
      this.#order = new OrderedSet();
      for (const key of this.#records.keys()) if (isClaimKind(kindOf(key))) this.#order.add(key);
    }
    const prefix: string = namespace === undefined ? `${kind}/` : `${kind}/${namespace}/`;
    const start: string = after ? claimKey({ ...after, kind }) : prefix;
    for (const key of this.#order.after(start > prefix ? start : prefix)) {
      if (!key.startsWith(prefix)) return;
      yield this.get<ClaimRecord>(key)!;
    }
  }

  holders(type: ValueType, value: Value): Holder[] {
    return [
      ...this.holdings
        .over({ type }, value, holdersListed)
        .map(([held, holding]) => this.holder(held, holding)),
      ...this.rules.holders(type, value).map(({ service: _, ...holder }) => holder),
    ];
  }

  holder(value: Value, { by, key, of }: Holding): Holder {
    if (by === "use") {
      return {
        kind: of.kind,
        namespace: of.namespace,
        name: of.name,
        by,
        type: of.type,
        value,
        reason: of.field,
      };
    }
    const record = this.get<ClaimRecord | CoolingRecord>(key)!;
    const { kind, namespace, name } = "holder" in record ? record.holder : record;
    const holder: Holder = {
      kind,
      namespace: namespace || undefined,
      name,
      by,
      type: of.type,
      value,
      pool: of.pool,
    };
    if (by === "claim") return holder;
    return { ...holder, reason: `released, and free from ${new Date(record.expiresAt!).toISOString()}` };
  }

  records(): Iterable<readonly [string, LedgerRecord]> {
    return this.#records;
  }

  #indexClaim(key: string, before: ClaimRecord | undefined, after: ClaimRecord | undefined): void {
    const { namespace } = (after ?? before ?? { namespace: "" }) as ClaimId;
    before?.allocations.forEach((allocation, index) => {
      if (allocation === after?.allocations[index]) return;
      for (const value of allocation.values) {
        this.holdings.remove(value, allocation);
        this.#count(allocation, namespace, value, -1);
      }
    });
    after?.allocations.forEach((allocation, index) => {
      if (allocation === before?.allocations[index]) return;
      const holding: Holding = { by: "claim", key, of: allocation };
      for (const value of allocation.values) {
        this.#count(allocation, namespace, value, 1);
        this.holdings.add(value, holding);
      }
    });
    if (after && after.state !== "live") this.unsettled.add(key);
    else this.unsettled.delete(key);
    if (!after) this.#order?.delete(key);
    else if (!before) this.#order?.add(key);
  }

  /** A value that a namespace's claims share counts once. */
  #count({ pool, type }: Allocation, namespace: string, value: Value, step: number): void {
    for (const other of this.holdings.at(type, value)) {
      if (other.by === "claim" && other.of.pool === pool && other.key.split("/")[1] === namespace) return;
    }
    const key = `${pool}/${namespace}`;
    const count: number = (this.#counts.get(key) ?? 0) + step;
    if (count === 0) this.#counts.delete(key);
    else this.#counts.set(key, count);
  }

  #indexCooling(key: string, { holder, allocation }: CoolingRecord, present: boolean): void {
    for (const value of allocation.values) {
      if (present) this.holdings.add(value, { by: "cooling", key, of: allocation });
      else this.holdings.remove(value, allocation);
    }
    group(this.#coolingByClaim, claimKey(holder), key, present);
  }
}
