// The relay carries a line of JSON for each batch and each answer. HTTP would cost more than deciding a small batch.
import { once } from "node:events";
import { type AddressInfo, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { createInterface } from "node:readline";
import { createServer, type Server, type TLSSocket } from "node:tls";
import { BerthError, messageOf } from "@berth/core/errors";
import type { Outcome, RelayedBatch } from "@berth/core/ledger";
import { parseListen } from "@berth/core/loopback";
import { sharedKeyTls } from "./key.ts";

/** The outcomes of the batch with this number, or why there are none. */
export interface Answer {
  readonly number: number;
  readonly outcomes?: Outcome[];
  readonly error?: string;
}

/** Longer than a client keeps an idle connection. */
const idleMs = 60_000;

export interface RelayServer {
  /** Where other replicas reach it. */
  readonly address: string;
  /** Answers the batches under way first. */
  close(): Promise<void>;
}

export interface RelayHandlers {
  readonly key: () => Buffer | undefined;
  readonly serve: (batch: RelayedBatch) => Promise<Outcome[]>;
  readonly onStranger: () => void;
}

/** For a server on every interface: this host's first address that others can reach. */
function reachable({ address, family }: AddressInfo): string {
  if (address !== "0.0.0.0" && address !== "::") return address;
  const own = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return (
    own.find((each) => !each.internal && !each.scopeid && (family === "IPv6" || each.family === "IPv4"))
      ?.address ?? "127.0.0.1"
  );
}

export async function listenForBatches(
  listen: string,
  { key, serve, onStranger }: RelayHandlers,
): Promise<RelayServer> {
  const sockets = new Set<TLSSocket>();
  const underWay = new Set<Promise<unknown>>();

  async function answer(line: string, socket: TLSSocket): Promise<void> {
    const batch = JSON.parse(line) as RelayedBatch;
    const result: Omit<Answer, "number"> = await serve(batch).then(
      (outcomes) => ({ outcomes }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    socket.write(`${JSON.stringify({ number: batch.number, ...result })}\n`);
  }

  const options = {
    ...sharedKeyTls,
    pskCallback: () => key() ?? null,
    handshakeTimeout: 5000,
    noDelay: true,
  };
  const server: Server = createServer(options, (socket) => {
    const drop = (): void => void socket.destroy();
    if (!server.listening) return drop();
    sockets.add(
      socket
        .setTimeout(idleMs, drop)
        .on("error", drop)
        .on("close", () => sockets.delete(socket)),
    );
    createInterface({ input: socket })
      .on("error", drop)
      .on("line", (line) => {
        if (!server.listening) return;
        const work: Promise<unknown> = answer(line, socket)
          .catch(drop)
          .finally(() => underWay.delete(work));
        underWay.add(work);
      });
  });
  server.on("tlsClientError", onStranger);
  await once(server.listen(parseListen(listen)), "listening").catch((cause: unknown) => {
    const message = `Cannot listen on ${listen}: ${messageOf(cause)}. Give --relay-listen another address.`;
    throw new BerthError("invalid", message, { cause });
  });
  const bound = server.address() as AddressInfo;
  const host: string = reachable(bound);
  return {
    address: `${isIPv6(host) ? `[${host}]` : host}:${bound.port}`,
    async close() {
      server.close();
      await Promise.all(underWay);
      for (const socket of sockets) socket.destroySoon();
    },
  };
}
