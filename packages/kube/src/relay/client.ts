import { once } from "node:events";
import { createInterface } from "node:readline";
import { connect, type TLSSocket } from "node:tls";
import type { Outcome, RelayedBatch } from "@berth/core/ledger";
import { parseListen } from "@berth/core/loopback";
import { sharedKeyTls } from "./key.ts";
import type { Answer } from "./server.ts";

const answerMs = 2000;
const idleMs = 30_000;

/** One connection to a writer. When it ends, every batch under way fails. */
class Link {
  readonly address: string;
  readonly socket: TLSSocket;
  readonly #secure: Promise<unknown>;
  readonly #waiting = new Map<number, (answer: Omit<Answer, "number">) => void>();

  constructor(address: string, key: () => Buffer | undefined) {
    const socket: TLSSocket = connect({
      ...parseListen(address),
      ...sharedKeyTls,
      pskCallback: () => ({ identity: "berth", psk: key()! }),
      // The cipher has no certificates. Only a server that has the key can finish the handshake.
      checkServerIdentity: () => undefined,
    });
    this.address = address;
    this.socket = socket.setNoDelay().setTimeout(idleMs, () => socket.destroy());
    this.#secure = once(socket, "secureConnect");
    let error = "it closed the connection";
    createInterface({ input: socket })
      .on("line", (line) => {
        const answer = JSON.parse(line) as Answer;
        this.#waiting.get(answer.number)?.(answer);
      })
      .on("error", ({ message }: Error) => (error = message));
    socket.on("error", () => {}).on("close", () => this.#waiting.forEach((tell) => tell({ error })));
  }

  async send(batch: RelayedBatch, onSent: () => void): Promise<Outcome[]> {
    const timer: NodeJS.Timeout = setTimeout(
      () => this.socket.destroy(new Error("it did not answer in time")),
      answerMs,
    );
    try {
      const { outcomes, error } = await new Promise<Omit<Answer, "number">>((resolve, reject) => {
        this.#waiting.set(batch.number, resolve);
        this.#secure.then(() => {
          onSent();
          this.socket.write(`${JSON.stringify(batch)}\n`);
        }, reject);
      });
      if (!outcomes) throw new Error(error);
      return outcomes;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(batch.number);
    }
  }
}

/** Sends batches over a connection that it keeps open. */
export class RelayClient {
  readonly #key: () => Buffer | undefined;
  #link: Link | undefined;

  constructor(key: () => Buffer | undefined) {
    this.#key = key;
  }

  /** Calls `onSent` once the batch may have reached the other side. */
  send(address: string, batch: RelayedBatch, onSent: () => void): Promise<Outcome[]> {
    if (this.#link?.address !== address || !this.#link.socket.writable) {
      this.close();
      this.#link = new Link(address, this.#key);
    }
    return this.#link.send(batch, onSent);
  }

  close(): void {
    this.#link?.socket.destroy();
  }
}
