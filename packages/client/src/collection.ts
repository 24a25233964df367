import { BerthError } from "@berth/core/errors";
import type { Page } from "@berth/core/wire";
import { pathOf, type Transport } from "./transport.ts";

const pageSize = 5000;

/** The calls on claims, or on forwards. */
export class Collection<Spec, Body> {
  readonly #transport: Transport;
  readonly #plural: string;

  constructor(transport: Transport, plural: string) {
    this.#transport = transport;
    this.#plural = plural;
  }

  /** Makes it, or gives the same values again. */
  async put(namespace: string, name: string, spec: Spec, options: { dryRun?: boolean } = {}): Promise<Body> {
    return this.#transport.call("PUT", this.#path(namespace, name), options, spec);
  }

  /** Undefined if there is none. */
  async get(namespace: string, name: string): Promise<Body | undefined> {
    return this.#transport.call<Body>("GET", this.#path(namespace, name)).catch((error: unknown) => {
      if (error instanceof BerthError && error.code === "not-found") return undefined;
      throw error;
    });
  }

  /** Succeeds also if it is already gone. */
  async delete(namespace: string, name: string): Promise<void> {
    return this.#transport.call("DELETE", this.#path(namespace, name));
  }

  /** All that the caller may list, from every page. */
  async list(filter: { namespace?: string; pool?: string } = {}): Promise<Body[]> {
    const items: Body[] = [];
    let next: string | undefined;
    do {
      const query = { ...filter, limit: pageSize, continue: next };
      const page: Page<Body> = await this.#transport.call("GET", pathOf("v1", this.#plural), query);
      items.push(...page.items);
      next = page.continue;
    } while (next);
    return items;
  }

  #path(namespace: string, name: string): string {
    return pathOf("v1", "namespaces", namespace, this.#plural, name);
  }
}
