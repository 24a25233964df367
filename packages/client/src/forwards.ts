import type { ForwardReport, ForwardSpec } from "@berth/core/resources";
import { Collection } from "./collection.ts";
import { pathOf, type Transport } from "./transport.ts";

/** The calls on forwards. `put` and `delete` resolve once the back end has the change. */
export class ForwardCollection extends Collection<ForwardSpec, ForwardReport> {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    super(transport, "forwards");
    this.#transport = transport;
  }

  /** Frees the port even if the back end cannot be reached. It needs the right to delete in all namespaces. */
  async abandon(namespace: string, name: string): Promise<void> {
    return this.#transport.call("DELETE", pathOf("v1", "namespaces", namespace, "forwards", name), {
      force: true,
    });
  }
}
