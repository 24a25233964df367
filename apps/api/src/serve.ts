import { BerthError, messageOf } from "@berth/core/errors";
import { isLoopback, parseListen } from "@berth/core/loopback";
import closeWithGrace from "close-with-grace";
import pino, { type Logger } from "pino";
import { loadAccess } from "./access/index.ts";
import type { Backing, Flags } from "./context.ts";
import { greeting } from "./greeting.ts";
import { createServer } from "./server.ts";

const shutdownMs = 20_000;

async function openBacking(flags: Flags, log: Logger): Promise<Backing> {
  if (flags.store === "kubernetes") {
    const { openCluster } = await import("./cluster/index.ts");
    return openCluster(flags, log);
  }
  const { openEmbedded } = await import("./embedded.ts");
  return openEmbedded(flags, log);
}

/** Serves until a signal comes, then finishes the requests under way. */
export async function serve(flags: Flags): Promise<void> {
  const { host, port } = parseListen(flags.listen);
  const log: Logger = pino(
    { level: flags.logLevel },
    pino.destination({ dest: 2, sync: false, minLength: 8192, periodicFlush: 100 }),
  );
  const backing: Backing = await openBacking(flags, log);
  const access = await loadAccess(flags, host, backing.reviewer);
  const app = await createServer({ backing, ledger: backing.ledger, flags }, { access, log });

  const url: string = await app.listen({ host: access.address, port }).catch((cause: unknown) => {
    const message = `Cannot listen on ${flags.listen}: ${messageOf(cause)}. Give --listen another address.`;
    throw new BerthError("unavailable", message, { cause });
  });
  closeWithGrace({ delay: shutdownMs, logger: log }, async ({ signal, err }) => {
    log[err ? "error" : "info"]({ signal, err }, "shutting down");
    await app.close();
    await backing.close();
  });
  await backing.start?.(url);
  log.info({ url }, "listening");
  log.flush();
  if (!access.tls && !isLoopback(access.address)) {
    log.warn(
      "tokens cross the network unencrypted; give --tls-cert-file, unless something else encrypts them",
    );
  }
  if (!access.tokens && !access.reviewer) process.stdout.write(greeting(url, backing.ledger.view));
}
