// Decides which version of each Pool, Reservation and Pin goes into the ledger.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@berth/core/errors";
import { findOverlaps, type Named, type Overlap } from "@berth/core/ledger";
import { type Metadata, parseSpec, type PoolSpec } from "@berth/core/resources";
import { isImplied } from "./implied.ts";

export type ConfiguredKind = "Pool" | "Reservation" | "Pin";

/** Why a resource's current spec is not in force. */
export interface Rejection {
  readonly reason: string;
  readonly message: string;
}

export interface Offer<Spec> {
  readonly metadata: Metadata;
  readonly spec: Spec;
}

export interface Acceptance<Spec> {
  readonly inForce: Named<Spec>[];
  /** By name. */
  readonly rejections: ReadonlyMap<string, Rejection>;
}

/** Changes with the spec, and with nothing else. */
export function versionOf({ metadata }: { readonly metadata: Metadata }): string {
  return `${metadata.uid} ${metadata.generation}`;
}

const problems = new WeakMap<object, Rejection | undefined>();

/** Remembered for each version of an object, so that one edit does not validate all the others again. */
export function problemOf(kind: ConfiguredKind, offer: Offer<unknown>): Rejection | undefined {
  if (kind === "Reservation" && isImplied(offer.metadata.name)) {
    return { reason: "Invalid", message: "metadata.name: names that end in .berth.dev are Berth's own." };
  }
  if (!problems.has(offer)) {
    try {
      parseSpec(kind, offer.spec);
      problems.set(offer, undefined);
    } catch (error) {
      problems.set(offer, { reason: "Invalid", message: messageOf(error) });
    }
  }
  return problems.get(offer);
}

/** Each offer's own spec, or, for a rejected one, the version accepted before if there is one. */
export function accept<Spec>(
  offers: readonly Offer<Spec>[],
  before: readonly Named<Spec>[],
  rejections: ReadonlyMap<string, Rejection>,
): Acceptance<Spec> {
  const earlier = new Map<string, Spec>(before.map(({ name, spec }) => [name, spec]));
  const inForce: Named<Spec>[] = offers.flatMap(({ metadata: { name }, spec }) => {
    if (!rejections.has(name)) return [{ name, spec }];
    return earlier.has(name) ? [{ name, spec: earlier.get(name)! }] : [];
  });
  return { inForce, rejections };
}

/**
 * Like `accept`, and also rejects pools until none overlap. A version that is in force beats any other; then a pool
 * that has one beats a new pool; then the older wins. Edits that fit only together, such as a swap, are all accepted.
 */
export function acceptPools(
  offers: readonly Offer<PoolSpec>[],
  before: readonly Named<PoolSpec>[],
  rejected: ReadonlyMap<string, Rejection>,
): Acceptance<PoolSpec> {
  const earlier = new Map<string, PoolSpec>(before.map(({ name, spec }) => [name, spec]));
  const rank = ({ metadata: { name, creationTimestamp } }: Offer<PoolSpec>): string =>
    `${earlier.has(name) ? 0 : 1} ${creationTimestamp} ${name}`;
  const ranked: Offer<PoolSpec>[] = offers.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
  const rejections = new Map<string, Rejection>(rejected);
  const inForce = (): Named<PoolSpec>[] => accept(ranked, before, rejections).inForce;

  for (;;) {
    const [standing, changed]: [Named<PoolSpec>[], Named<PoolSpec>[]] = [[], []];
    for (const pool of inForce())
      (isDeepStrictEqual(pool.spec, earlier.get(pool.name)) ? standing : changed).push(pool);
    const overlaps: Overlap[] = changed.length > 0 ? findOverlaps([...standing, ...changed]) : [];
    const losers: Overlap[] = overlaps.filter(({ pool }) => changed.some(({ name }) => name === pool));
    if (losers.length === 0) break;
    for (const { pool, message } of losers) rejections.set(pool, { reason: "Overlap", message });
  }

  // A pool may have lost only to a version that was then rejected itself.
  for (let admitted = true; admitted;) {
    admitted = false;
    for (const {
      metadata: { name },
      spec,
    } of ranked) {
      if (rejected.has(name) || !rejections.has(name)) continue;
      const [overlap] = inForce().flatMap((other) =>
        other.name === name ? [] : findOverlaps([other, { name, spec }]),
      );
      if (overlap) rejections.set(name, { reason: "Overlap", message: overlap.message });
      else admitted = rejections.delete(name);
    }
  }
  return { inForce: inForce(), rejections };
}
