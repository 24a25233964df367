import { once } from "node:events";
import type { ClientRequest, IncomingMessage } from "node:http";
import { Agent, type AgentOptions, request } from "node:https";
import type { TLSSocket } from "node:tls";
import type { Outcome, RelayedBatch } from "@berth/core/ledger";
import { parseListen } from "@berth/core/loopback";
import { textOf } from "../connection/index.ts";
import { sharedKeyTls } from "./key.ts";
import { relayPath } from "./server.ts";

const answerMs = 2000;

/** Sends batches over kept-alive connections. */
export class RelayClient {
  readonly #agent: Agent;

  constructor(key: () => Buffer | undefined) {
    const options = {
      ...sharedKeyTls,
      keepAlive: true,
      noDelay: true,
      timeout: 30_000,
      maxCachedSessions: 0,
      pskCallback: () => ({ identity: "berth", psk: key() }),
      // The cipher has no certificates. Only a server that has the key can finish the handshake.
      checkServerIdentity: () => undefined,
    };
    this.#agent = new Agent(options as AgentOptions);
  }

  /** Calls `onSent` once the batch may have reached the other side. */
  async send(address: string, batch: RelayedBatch, onSent: () => void): Promise<Outcome[]> {
    const call: ClientRequest = request({
      ...parseListen(address),
      method: "POST",
      path: relayPath,
      agent: this.#agent,
    });
    const timer: NodeJS.Timeout = setTimeout(
      () => call.destroy(new Error("it did not answer in time")),
      answerMs,
    );
    call.on("socket", (socket) =>
      call.reusedSocket ? onSent() : (socket as TLSSocket).once("secureConnect", onSent),
    );
    // An error after the headers surfaces through the body.
    call.on("error", () => {});
    try {
      const [response] = (await once(call.end(JSON.stringify(batch)), "response")) as [IncomingMessage];
      const text: string = await textOf(response);
      if (response.statusCode !== 200) throw new Error(text);
      return JSON.parse(text) as Outcome[];
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#agent.destroy();
  }
}
