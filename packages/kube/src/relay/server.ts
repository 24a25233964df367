import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { BerthError, messageOf } from "@berth/core/errors";
import type { Outcome, RelayedBatch } from "@berth/core/ledger";
import { parseListen } from "@berth/core/loopback";
import { textOf } from "../connection/index.ts";
import { sharedKeyTls } from "./key.ts";

/** The path carries the protocol's version. */
export const relayPath = "/v1/batches";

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
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      if (request.url !== relayPath) throw new Error("This replica speaks another version of the relay.");
      response.end(JSON.stringify(await serve(JSON.parse(await textOf(request)) as RelayedBatch)));
    } catch (error) {
      response.writeHead(503).end(messageOf(error));
    }
    if (!server.listening) request.socket.end();
  }

  const options = {
    ...sharedKeyTls,
    pskCallback: () => key() ?? null,
    handshakeTimeout: 5000,
    keepAliveTimeout: 60_000,
  };
  const server: Server = createServer(options, (request, response) => void answer(request, response));
  server.on("tlsClientError", onStranger);
  await once(server.listen(parseListen(listen)), "listening").catch((cause: unknown) => {
    const message = `Cannot listen on ${listen}: ${messageOf(cause)}. Give --relay-listen another address.`;
    throw new BerthError("invalid", message, { cause });
  });
  const bound = server.address() as AddressInfo;
  const host: string = reachable(bound);
  return {
    address: `${isIPv6(host) ? `[${host}]` : host}:${bound.port}`,
    close: () => new Promise((resolve) => server.close(() => resolve())),
  };
}
