import { Ledger, MemoryStore, type LedgerOptions, type Store } from "@berth/core/ledger";
import type { PoolSpec } from "@berth/core/resources";

/** A ledger on a clock of the test's own, with short ways to claim and release. */
export async function setting(
  pools: Record<string, PoolSpec>,
  options: LedgerOptions = {},
  store: Store = new MemoryStore(),
) {
  const clock = { now: Date.UTC(2030, 0, 1) };
  const open = async (more: LedgerOptions = {}) => {
    const ledger = await Ledger.open(store, { now: () => clock.now, ...more });
    const id = (path: string) => {
      const [name, namespace = "default"] = path.split("/").toReversed();
      return { namespace, name: name! };
    };
    return {
      ledger,
      claim: async (path: string, requests: any, order: any = {}) => {
        const { claim } = await ledger.claim({ ...id(path), requests: [requests].flat(), ...order });
        return claim.allocations.flatMap(({ values }) => values);
      },
      release: (path: string, order: any = {}) => ledger.release({ ...id(path), ...order }),
      get: (path: string) => ledger.get(id(path)),
      configure: (specs: Record<string, PoolSpec>, rest: any = {}) =>
        ledger.configure({ pools: Object.entries(specs).map(([name, spec]) => ({ name, spec })), ...rest }),
    };
  };
  const first = await open(options);
  await first.configure(pools);
  return { ...first, clock, store, open };
}

export const ports = (ranges: string, more: Partial<PoolSpec> = {}): PoolSpec => ({
  type: "Port",
  ranges: [ranges],
  ...more,
});
