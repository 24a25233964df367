import { BerthError } from "@berth/core/errors";
import type { Holder, LedgerReader } from "@berth/core/ledger";
import { nodePortUses } from "@berth/core/nodeports";
import type { Connection } from "@berth/kube/connection";
import { services } from "@berth/kube/objects";
import { pause } from "@berth/kube/queue";

const patienceMs: readonly number[] = [20, 100, 400];

async function stillUses(connection: Connection, { namespace, name, value }: Holder): Promise<boolean> {
  const service = await connection.get(services, { namespace, name }, { timeoutMs: 3000 });
  return service !== undefined && [...nodePortUses(service)].some((use) => use.value === value);
}

/** Services' ports are known from a watch, which lags. A refusal that blames one stands only if a fresh read agrees. */
export async function claimDespiteLag<T>(
  connection: Connection,
  ledger: LedgerReader,
  claim: () => Promise<T>,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await claim();
    } catch (error) {
      if (!(error instanceof BerthError) || error.code !== "taken") throw error;
      const { value, pool = "" } = error.details;
      if (typeof value !== "number" || ledger.view.pool(pool)?.type !== "NodePort") throw error;
      for (const holder of (await ledger.refresh()).holders("NodePort", value)) {
        if (holder.by !== "use" || (await stillUses(connection, holder))) throw error;
      }
      if (tries === patienceMs.length) {
        const message = `Node port ${value} has been given up, and Berth's view of the cluster is still catching up. Try again.`;
        throw new BerthError("unavailable", message, { value, pool, retryAfterSeconds: 1 });
      }
      await pause(patienceMs[tries]!);
    }
  }
}
