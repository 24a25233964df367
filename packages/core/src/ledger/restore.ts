import { BerthError } from "../errors/index.ts";
import { canonical } from "../values/index.ts";
import { mayShare } from "./assembly.ts";
import type { Draft } from "./draft.ts";
import {
  type Allocation,
  claimKey,
  type ClaimRecord,
  type CoolingRecord,
  isClaimKind,
  kindOf,
  type LedgerRecord,
  recordKinds,
} from "./records.ts";
import { describeHolder } from "./refusals.ts";

export interface RestoreOrder {
  /** As `view.records()` gave them. */
  readonly records: readonly (readonly [string, LedgerRecord])[];
  readonly dryRun?: boolean;
}

export interface RestoreReport {
  /** If there are any, nothing was written. */
  readonly clashes: readonly string[];
  /** Claims that were added, or would be. */
  readonly restored: number;
  /** Claims that the ledger already had, with the same values. */
  readonly unchanged: number;
}

function isSound(key: string, record: LedgerRecord): boolean {
  const kind = kindOf(key);
  const isCanonical = ({ type, values }: Allocation): boolean =>
    values.every((value) => canonical(type, value) === value);
  try {
    if (!recordKinds.has(kind) || /[\t\n]/.test(key)) return false;
    if (kind === "Cooling") return isCanonical((record as CoolingRecord).allocation);
    if (!isClaimKind(kind)) return true;
    const claim = record as ClaimRecord;
    return claimKey(claim) === key && claim.allocations.every(isCanonical);
  } catch {
    return false;
  }
}

function valuesOf({ allocations }: ClaimRecord): string {
  return allocations.flatMap(({ values }) => values).join(", ");
}

/** What stands in a claim's way. Outside uses do not: on a rebuilt cluster they are the claims' own Services. */
function* clashesOf(
  { state }: Draft,
  key: string,
  claim: ClaimRecord,
  backup: Set<string>,
): Iterable<string> {
  for (const allocation of claim.allocations) {
    for (const value of allocation.values) {
      const holders = [
        ...state.holdings
          .over(allocation, value)
          .filter(([, { by, key: other }]) => by === "claim" && !backup.has(other))
          .filter(([, holding]) => !mayShare(claim.share, state.get<ClaimRecord>(holding.key)!.share))
          .map(([held, holding]) => state.holder(held, holding)),
        ...state.rules
          .holders(allocation.type, value)
          .filter(({ kind, name }) => !backup.has(`${kind}/${name}`))
          .filter(({ namespace, service }) => key !== `Service/${namespace}/${service}`),
      ];
      for (const holder of holders) yield `${key}: ${describeHolder(value, holder).open}`;
    }
  }
}

/** Adds a backup's claims. Its pools, reservations and pins are taken only by a ledger that has none. */
export function restore(draft: Draft, { records }: RestoreOrder): RestoreReport {
  const { state } = draft;
  const unsound = records.find(([key, record]) => !isSound(key, record));
  if (unsound)
    throw new BerthError("invalid", `The backup's record ${JSON.stringify(unsound[0])} is not valid.`);

  const backup = new Set<string>(records.map(([key]) => key));
  const isBlank: boolean = Object.values(state.configuration).every((list: unknown[]) => list.length === 0);
  const clashes: string[] = [];
  const additions: (readonly [string, LedgerRecord])[] = [];
  let [restored, unchanged] = [0, 0];
  for (const [key, record] of records) {
    const kind = kindOf(key);
    const present: LedgerRecord | undefined = state.get(key);
    if (!isClaimKind(kind)) {
      const wanted: boolean = kind === "Cooling" || kind === "Cursor" || (kind !== "Fence" && isBlank);
      if (wanted && present === undefined) additions.push([key, record]);
    } else if (present === undefined) {
      clashes.push(...clashesOf(draft, key, record as ClaimRecord, backup));
      // Its namespace may have been made again since, which must not end it.
      additions.push([key, { ...(record as ClaimRecord), revision: draft.sequence, incarnation: undefined }]);
      restored++;
    } else {
      const [here, there] = [valuesOf(present as ClaimRecord), valuesOf(record as ClaimRecord)];
      if (here === there) unchanged++;
      else clashes.push(`${key}: holds ${here} in the ledger and ${there} in the backup.`);
    }
  }
  if (clashes.length === 0) for (const [key, record] of additions) draft.put(key, record);
  return { clashes, restored, unchanged };
}
