import { Collection } from "./collection.ts";
import type { Finding } from "@berth/core/findings";
import type { ClaimSpec } from "@berth/core/resources";
import type { ClaimBody, HolderReport, Page, PoolBody } from "@berth/core/wire";
import { ForwardCollection } from "./forwards.ts";
import { type ClientOptions, pathOf, Transport } from "./transport.ts";

/** A typed client for Berth's HTTP API. Refusals are thrown as a BerthError with the server's `code`. */
export class BerthClient {
  readonly #transport: Transport;
  readonly claims: Collection<ClaimSpec, ClaimBody>;
  readonly forwards: ForwardCollection;

  constructor(options: ClientOptions = {}) {
    this.#transport = new Transport(options);
    this.claims = new Collection(this.#transport, "claims");
    this.forwards = new ForwardCollection(this.#transport);
  }

  async pools(): Promise<PoolBody[]> {
    return (await this.#transport.call<Page<PoolBody>>("GET", "/v1/pools")).items;
  }

  async pool(name: string): Promise<PoolBody> {
    return this.#transport.call("GET", pathOf("v1", "pools", name));
  }

  /** Who holds a port, an address or a subnet. */
  holders(value: number | string): Promise<HolderReport> {
    return this.#transport.call("GET", "/v1/holders", { value });
  }

  /** What is wrong, as far as the caller may see. Errors come first. */
  async findings(): Promise<Finding[]> {
    return (await this.#transport.call<Page<Finding>>("GET", "/v1/findings")).items;
  }

  /** Ends the connections that are kept open. An idle one does not keep a program running. */
  close(): void {
    this.#transport.close();
  }
}
