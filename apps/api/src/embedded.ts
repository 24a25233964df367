import { BerthError } from "@berth/core/errors";
import { type Configuration, Ledger } from "@berth/core/ledger";
import { SqliteStore } from "@berth/sqlite";
import type { Logger } from "pino";
import { readConfiguration, starterPools } from "./config.ts";
import type { Backing, Flags } from "./context.ts";
import { withPcloudPool } from "./pcloud/pool.ts";

/** The ledger in a SQLite file, with pools from --config. */
export async function openEmbedded(flags: Flags, log: Logger): Promise<Backing> {
  const { config, data = "berth.db" } = flags;
  if (data === ":memory:" || data === "")
    throw new BerthError("invalid", "--data needs a file: claims are always kept on disk.");
  if (flags.tokenAudience !== undefined || flags.relayListen !== undefined)
    throw new BerthError("invalid", "--token-audience and --relay-listen need --store kubernetes.");
  const configuration: Configuration | undefined = withPcloudPool(
    config && (await readConfiguration(config)),
    flags,
  );
  const ledger: Ledger = await Ledger.open(SqliteStore.open(data), {
    onError: (err) => log.error({ err }, "ledger upkeep failed"),
  });
  return {
    ledger,
    // Only now, so that a second server which cannot listen leaves the first one's pools alone.
    async start() {
      if (configuration) await ledger.configure(configuration);
      else if (ledger.view.configuration.pools.length === 0) {
        await ledger.configure({ ...ledger.view.configuration, pools: starterPools });
      }
      log.info({ data, pools: ledger.view.configuration.pools.map(({ name }) => name) }, "ledger opened");
      ledger.maintain();
    },
    close: () => ledger.close(),
  };
}
