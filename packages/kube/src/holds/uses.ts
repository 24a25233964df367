import type { LedgerReader, OutsideUse } from "@berth/core/ledger";
import { isHold, nodePortUses } from "@berth/core/nodeports";
import type { Service } from "../objects/index.ts";
import type { Watch } from "../watch/index.ts";

/** Keeps the ledger told of every Service's node ports, so that no claim is given one. Holds are not uses. */
export function feedNodePortUses(
  watch: Watch<Service>,
  ledger: LedgerReader,
  holdNamespace: string,
  signal?: AbortSignal,
): void {
  watch.onChange((key, now, before) => {
    if (isHold((now ?? before)!, holdNamespace)) return;
    const uses = new Map<number, OutsideUse>();
    for (const { value, place } of now ? nodePortUses(now) : []) {
      if (!uses.has(value)) uses.set(value, { type: "NodePort", value, ...place });
    }
    if (uses.size > 0 || before) ledger.setUses(`NodePort/${key}`, [...uses.values()]);
  }, signal);
}
