import { drainingRefusal, exhaustedRefusal, rangeRefusal } from "../allocator/index.ts";
import { limits, servesNamespace } from "../resources/index.ts";
import { rangeOf, RangeSet, type Value } from "../values/index.ts";
import type { Draft } from "./draft.ts";
import type { Holding } from "./holdings.ts";
import type { ClaimOrder } from "./orders.ts";
import {
  type Allocation,
  claimKey,
  type ClaimRecord,
  type CoolingRecord,
  type Request,
  type Share,
} from "./records.ts";
import {
  askedTwice,
  ledgerFull,
  namespaceNotAllowed,
  quotaExceeded,
  taken,
  unknownPool,
} from "./refusals.ts";
import { fits, normalise } from "./requests.ts";
import type { OpenPool } from "./rules.ts";

export function mayShare(a: Share | undefined, b: Share | undefined): boolean {
  return a !== undefined && a.key === b?.key && !a.slots.some((slot) => b.slots.includes(slot));
}

/**
 * Finds the values of one claim. They enter the draft as they are found, so that its requests cannot meet one
 * another: exact values first, then those that the name had before, then runs, then the rest.
 */
export class Assembly {
  readonly #draft: Draft;
  readonly #key: string;
  readonly #order: ClaimOrder;
  #claim: ClaimRecord;
  /** The values that the claim had before, and has not yet taken again. */
  #former: Map<Value, Allocation> | undefined;
  #formerShare: Share | undefined;
  /** The pools that gave something new. */
  readonly #drawnFrom: OpenPool[] = [];

  constructor(draft: Draft, key: string, order: ClaimOrder, blank: ClaimRecord) {
    this.#draft = draft;
    this.#key = key;
    this.#order = order;
    this.#claim = blank;
  }

  build(existing: ClaimRecord | undefined): ClaimRecord {
    const { state } = this.#draft;
    const requests: Request[] = [];
    const allocations: Allocation[] = [];
    for (const request of this.#order.requests) {
      const spec = state.rules.pool(request.pool)?.spec;
      const type =
        request.type ?? spec?.type ?? existing?.allocations.find(({ pool }) => pool === request.pool)?.type;
      if (!type) throw unknownPool(request.pool, state.configuration);
      requests.push(normalise(request, type, requests.length));
      allocations.push({ pool: request.pool, type, backEnd: spec?.forward, values: [] });
    }
    this.#claim = { ...this.#claim, requests, allocations };
    this.#formerShare = existing?.share;
    this.#former =
      existing && new Map(existing.allocations.flatMap((of) => of.values.map((value) => [value, of])));

    requests.forEach(({ value }, index) => value !== undefined && this.#takeExact(index, value));
    requests.forEach(({ value }, index) => value === undefined && this.#takeBack(index));
    requests.forEach(({ contiguous }, index) => contiguous && this.#pick(index));
    requests.forEach((_, index) => this.#pick(index));

    if (this.#drawnFrom.length > 0 && state.holdings.recorded > limits.valuesPerLedger) throw ledgerFull();
    const { kind, namespace } = this.#claim;
    for (const { name, spec } of kind === "Node" ? [] : this.#drawnFrom) {
      if (spec.quota === undefined) continue;
      const total: number = state.heldBy(name, namespace);
      if (total > spec.quota) throw quotaExceeded(name, namespace, spec.quota, total);
    }
    return this.#claim;
  }

  #takeExact(index: number, value: Value): void {
    const { mode, kind, namespace, name } = this.#order;
    const { state } = this.#draft;
    const former: Allocation | undefined = this.#former?.get(value);
    const allocation: Allocation = former ?? this.#claim.allocations[index]!;
    const { pool, type } = this.#claim.allocations[index]!;

    if (mode !== "adopt" && !former) {
      if (mode !== "assign") {
        const { picker } = this.#drawFrom(index);
        const verdict = picker.verdict(value);
        if (verdict === "outside" || verdict === "excluded") throw rangeRefusal(picker, value, pool);
      }
      const setAside = state.rules.holders(type, value);
      const isOwnPin: boolean =
        kind === "Service" && setAside.some((pin) => pin.namespace === namespace && pin.service === name);
      const holder = setAside.find(({ by }) => by === "reservation" || !isOwnPin);
      if (holder) throw taken(value, pool, holder);
    }
    for (const [held, holding] of state.holdings.over(allocation, value)) {
      if (holding.by === "claim" && holding.key === this.#key) throw askedTwice(value);
      if (holding.by === "cooling" && (mode === "adopt" || this.#isOwn(holding))) {
        this.#draft.put(holding.key, undefined);
      } else if (mode !== "adopt" && this.#blocks(holding, index, former !== undefined)) {
        throw taken(value, pool, state.holder(held, holding));
      }
    }
    this.#add(index, [value], former);
  }

  #isOwn({ key }: Holding): boolean {
    return claimKey(this.#draft.state.get<CoolingRecord>(key)!.holder) === this.#key;
  }

  #blocks(holding: Holding, index: number, isFormer: boolean): boolean {
    if (holding.by === "claim") {
      const { share } = this.#draft.state.get<ClaimRecord>(holding.key)!;
      // A holder that was adopted beside this claim does not drive it off; only its own change of terms does.
      return !mayShare(this.#order.share, share) && (!isFormer || mayShare(this.#formerShare, share));
    }
    if (isFormer || holding.by !== "use") return !isFormer;
    const { kind, namespace, name, sharedWith } = holding.of;
    if (sharedWith !== undefined && sharedWith === this.#order.share?.key) return false;
    const target: string | undefined = this.#claim.requests[index]!.for?.service;
    return !(kind === "Service" && namespace === this.#order.namespace && name === target);
  }

  /** Gives an automatic request the values that its name has, or had until lately. */
  #takeBack(index: number): void {
    const { state } = this.#draft;
    const request: Request = this.#claim.requests[index]!;
    const { count = 1, contiguous } = request;
    const { type } = this.#claim.allocations[index]!;
    const found: { value: Value; former?: Allocation; cooling?: string }[] = [];
    const consider = (value: Value, of: Allocation, cooling?: string): void => {
      if (found.length === count || of.pool !== request.pool || of.type !== type || !fits(request, value))
        return;
      if (cooling && state.rules.pool(of.pool)?.picker.verdict(value) !== "ok") return;
      const others = state.holdings.over(of, value).filter(([, { key }]) => key !== cooling);
      if (others.some(([, holding]) => this.#blocks(holding, index, !cooling))) return;
      found.push(cooling ? { value, cooling } : { value, former: of });
    };

    this.#former?.forEach((of, value) => consider(value, of));
    for (const key of state.coolingFor(this.#key)) {
      const { allocation } = state.get<CoolingRecord>(key)!;
      const [value] = allocation.values as [Value];
      if (this.#isUsual(request, value)) consider(value, allocation, key);
    }
    if (found.length === 0) return;
    const ranges = found.map(({ value }) => rangeOf(type, value));
    if (contiguous && (found.length < count || RangeSet.of(ranges).ranges.length > 1)) return;

    for (const { cooling } of found) {
      if (!cooling) continue;
      this.#drawFrom(index);
      this.#draft.put(cooling, undefined);
    }
    this.#add(
      index,
      found.map(({ value }) => value),
      found[0]!.former,
    );
  }

  /** Whether a value has the family and size that the pool would give a request which names neither. */
  #isUsual(request: Request, value: Value): boolean {
    const pool: OpenPool | undefined = this.#draft.state.rules.pool(request.pool);
    const family = request.family ?? pool?.picker.defaultFamily;
    const usual: number | undefined = pool?.spec.prefixLength?.[family === "IPv6" ? "ipv6" : "ipv4"];
    return fits({ ...request, family, prefixLength: request.prefixLength ?? usual }, value);
  }

  #pick(index: number): void {
    const { pool, count: wanted = 1, contiguous, family, prefixLength } = this.#claim.requests[index]!;
    const count: number = wanted - this.#claim.allocations[index]!.values.length;
    if (count === 0) return;
    const { picker, spec } = this.#drawFrom(index);
    const cursor = `Cursor/${pool}/${spec.type}/${family ?? picker.defaultFamily ?? ""}`;
    const request = { count, contiguous, family, prefixLength, after: this.#draft.state.get<Value>(cursor) };
    const values: Value[] | undefined = picker.pick(request);
    if (!values) throw exhaustedRefusal(picker, request, pool);
    this.#draft.put(cursor, values.at(-1));
    this.#add(index, values);
  }

  /** The request's pool, if it serves this claim. */
  #drawFrom(index: number): OpenPool {
    const { state } = this.#draft;
    const { kind, namespace, namespaceLabels } = this.#order;
    const { pool: name, type } = this.#claim.allocations[index]!;
    const pool: OpenPool | undefined = state.rules.pool(name);
    if (pool?.spec.type !== type) throw unknownPool(name, state.configuration);
    if (this.#drawnFrom.includes(pool)) return pool;
    if (kind !== "Node" && !servesNamespace(pool.spec, namespace, namespaceLabels)) {
      throw namespaceNotAllowed(name, namespace);
    }
    if (pool.spec.draining) throw drainingRefusal(name);
    this.#drawnFrom.push(pool);
    return pool;
  }

  #add(index: number, values: readonly Value[], former?: Allocation): void {
    const { pool, type, backEnd, values: earlier } = this.#claim.allocations[index]!;
    if (this.#former) for (const value of values) this.#former.delete(value);
    const allocation: Allocation = {
      pool,
      type,
      backEnd: former ? former.backEnd : backEnd,
      values: earlier.length > 0 ? [...earlier, ...values] : values,
    };
    this.#claim = { ...this.#claim, allocations: this.#claim.allocations.with(index, allocation) };
    this.#draft.put(this.#key, this.#claim);
  }
}
