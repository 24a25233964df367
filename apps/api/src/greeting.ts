import type { LedgerView } from "@berth/core/ledger";

/** What a person who has just started the server needs: its address, and a call to try. */
export function greeting(url: string, { configuration: { pools } }: LedgerView): string {
  const pool: string | undefined = (pools.find(({ spec }) => spec.type === "Port") ?? pools[0])?.name;
  if (!pool) return `Berth is listening on ${url}\n`;
  return `
Berth is listening on ${url} with pools: ${pools.map(({ name }) => name).join(", ")}. Try:

  curl -X PUT ${url}/v1/namespaces/default/claims/web -d '{"requests":[{"pool":"${pool}"}]}'

`;
}
